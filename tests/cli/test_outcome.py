import os
import signal
import subprocess
import warnings
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from corpora.options import ReadOptions
from interview_qa import DataWarning, InputError
from interview_qa.cli import options as o
from interview_qa.cli.outcome import PlainCommand
from tests.cli.test_classify import AGE, COMMAND


def run(*arguments):
    @o.reads_files(labels=True)
    def command(model: o.Model = None, json: o.Json = False, *, reading: ReadOptions):
        print(reading.sheets, reading.interviewers, reading.label_separator)
        if model:
            warnings.warn("See `model`.", DataWarning, stacklevel=1)
            raise InputError("Set `question_column`, not `other`.")

    app = typer.Typer()
    app.command(cls=PlainCommand)(command)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_arguments_in_messages_become_the_commands_flags():
    assert (
        run("-m", "x").stderr == "Note: See --model.\nError: Set --question-column, not `other`.\n"
    )


def test_the_reading_options_arrive_as_one_argument():
    result = run("--sheet=a", "--sheet=b", "--interviewer=Chair", "--label-separator=;")
    assert result.stdout == "['a', 'b'] ['Chair'] ;\n"


def test_a_repeated_option_of_one_value_is_refused():
    result = run("--encoding=a", "--encoding=b")
    assert (result.exit_code, result.stderr) == (
        2,
        "Error: --encoding takes one value, but got 2.\n",
    )


def test_a_repeated_flag_is_harmless():
    assert run("--json", "--json").exit_code == 0


def test_windows_does_not_expand_what_is_typed(monkeypatch, capsys):
    import interview_qa.cli

    class Windows:
        name = "nt"

        def __getattr__(self, attribute):
            return getattr(os, attribute)

    monkeypatch.setattr(typer.core, "os", Windows())
    monkeypatch.setattr(os.path, "expandvars", lambda text: text.replace("%TEMP%", "C:"))
    monkeypatch.setattr("sys.argv", ["interview-qa", "classify", "What does %TEMP% mean?"])
    with pytest.raises(SystemExit):
        interview_qa.cli.main()
    assert "What does %TEMP% mean?" in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_or_a_closed_pipe_ends_quietly(status):
    Path("in.csv").write_text("question\n" + f"{AGE}\n" * 5000)
    with subprocess.Popen(
        [*COMMAND, "classify", "-i", "in.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if status == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        errors = [line for line in process.stderr if not line.startswith(b"Compiling")]
    assert (errors, process.returncode) == ([], status)
