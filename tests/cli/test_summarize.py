import json
import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT

CALL = ROOT / "tests" / "cases" / "call.vtt"


@pytest.fixture
def folder():
    Path("calls").mkdir()
    shutil.copy(CALL, "calls/z.vtt")
    return Path("calls")


def test_the_terminal_gets_gaps_and_each_sensitive_question(cli):
    shown = cli("summarize", CALL).stdout
    assert shown.startswith("4 questions in 1 file; 2 of 11 categories covered; 1 sensitive;")
    assert "Never asked: background, " in shown
    assert "family: call.vtt, 0:2" in shown and "Instead: " in shown


@pytest.mark.parametrize(
    ("name", "start"), [("s.html", b"<!"), ("s.XLSX", b"PK"), ("s.json", b"{")]
)
def test_the_name_chooses_the_format(cli, name, start):
    assert cli("summarize", CALL, "-o", name).stdout == ""
    assert Path(name).read_bytes().startswith(start)


def test_an_unknown_format_is_refused_before_any_reading(cli):
    assert ".html, .xlsx or .json" in cli("summarize", "absent", "-o", "s.pdf", status=2).stderr


def test_an_unreadable_file_is_named_everywhere_and_loses_nothing(cli, folder):
    (folder / "a.docx").write_bytes(b"PK\x03\x04 cut short")
    result = cli("summarize", folder, "--json", "-o", "s.html", status=1)
    summary = json.loads(result.stdout)
    assert (len(summary["questions"]), list(summary["unread"])) == (4, [str(folder / "a.docx")])
    assert "a.docx" in result.stderr and "a.docx" in Path("s.html").read_text("utf-8")


def test_an_empty_folder_loses_nothing(cli):
    Path("empty").mkdir()
    result = cli("summarize", "empty", CALL, status=1)
    assert result.stdout.startswith("4 questions") and "Left out empty" in result.stderr


def test_nothing_readable_is_an_error_and_writes_nothing(cli):
    assert "absent.vtt" in cli("summarize", "absent.vtt", "-o", "s.html", status=2).stderr
    assert not Path("s.html").exists()


def test_a_file_that_is_named_twice_counts_once(cli, folder):
    assert cli("summarize", folder, folder / "z.vtt").stdout.startswith("4 questions in 1 file")


def test_an_input_is_never_replaced(cli):
    Path("guide.html").write_text("<ul><li>Why us?<li>Why now?</ul>")
    assert "also the input" in cli("summarize", "guide.html", "-o", "guide.html", status=2).stderr
