import io
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from interview_qa.cli import app
from tests.routing.test_router import BOTH


@pytest.fixture
def shown(monkeypatch):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    def run(*arguments):
        monkeypatch.setenv("COLUMNS", "150")
        with redirect_stdout(Terminal(io.BytesIO(), "utf-8")) as terminal:
            app(list(map(str, arguments)), standalone_mode=False)
        return terminal.buffer.getvalue().decode()

    return run


@pytest.mark.parametrize("arguments", [["classify"], ["route"], ["classify", "--json"]])
def test_text_stays_text_on_a_terminal(shown, arguments):
    Path("in.csv").write_text("question\n[bold]Why[/] \x1b]0;title\x07 \x9b2J :smile: us?", "utf-8")
    text = shown(*arguments, "-i", "in.csv")
    found = [part in text for part in ("[bold]Why[/]", ":smile:", "\x1b]", "\x9b")]
    assert found == [True, True, False, False]


@pytest.mark.parametrize("command", ["classify", "route"])
def test_a_terminal_shows_each_rows_file_and_labels(several, shown, command):
    for name in "ab":
        Path(f"{name}.csv").write_text(f"question\n{BOTH}\n")
    text = shown(command, "-i", "a.csv", "-i", "b.csv", "-m", several.save("several"))
    assert "b.csv" in text
    assert ", ".join(several.classify(BOTH).categories) in text


def test_a_terminal_shows_only_the_first_rows(shown, monkeypatch, capsys):
    monkeypatch.setitem(vars(sys.modules["interview_qa.cli.classify"]), "_MOST_ON_TERMINAL", 2)
    Path("in.csv").write_text("question\nOne?\nTwo?\nThree?\n")
    text = shown("classify", "-i", "in.csv", "--top", 2)
    assert ["Two?" in text, "Three?" in text, "next likeliest" in text] == [True, False, True]
    assert "first 2 of 3" in capsys.readouterr().err
