import csv
import json
import subprocess
from pathlib import Path

import pytest

from interview_qa.cli.route import build_router
from tests.cli.test_classify import AGE, CASES, COMMAND, START, lines
from tests.conftest import EXAMPLES
from tests.routing.test_router import BOTH

HANDLERS = ["--handlers", f"{CASES / 'handlers.py'}:router", "--json"]


def write_router(fallback, before=""):
    code = (
        f"from interview_qa import *\n{before}\nrouter = Router(Categorizer.load(), {fallback})\n"
    )
    Path("mine.py").write_text(code)


def test_the_built_in_handlers_give_guidance(cli):
    (row,) = csv.DictReader(cli("route", AGE).stdout.splitlines(), delimiter="\t")
    assert list(row) == [
        "question",
        "predicted_category",
        "confidence",
        "abstain_reason",
        "reply",
        "error",
    ]
    assert "legal advice" in row["reply"]


def test_a_bank_gives_its_answer(cli):
    (record,) = lines(
        cli("route", "Notice period?", "--answers", EXAMPLES / "answers.csv", "--json")
    )
    assert record["reply"]["matched_question"] == "What is your notice period?"


def test_your_own_handlers_run(cli):
    records = lines(cli("route", AGE, START, "--handlers", f"{EXAMPLES}/bot.py:router", "--json"))
    assert [record["reply"].split()[0] for record in records] == ["Flagged", "Check"]


def test_several_files_are_all_routed(cli):
    for name in "ab":
        Path(f"{name}.txt").write_text(AGE)
    printed = cli("route", "-i", "a.txt", "-i", "b.txt").stdout.splitlines()
    assert [line.split("\t")[0] for line in printed] == ["source", "a.txt", "b.txt"]


def test_a_multi_label_model_gets_a_reply_for_each_label(several, cli):
    (record,) = lines(cli("route", BOTH, "-m", several.save("several"), "--json"))
    assert sorted(record["reply"]) == ["billing", "delivery"]


@pytest.mark.parametrize("question", ["raise", "exit", "cancel", "badstr"])
def test_a_handler_that_misbehaves_is_an_error_on_its_row(cli, question):
    records = lines(cli("route", "one", question, "two", *HANDLERS, status=1))
    assert [record["reply"] for record in records] == ["ok", None, "ok"]
    assert [bool(record["error"]) for record in records] == [False, True, False]


def test_hung_handlers_time_out_and_the_command_ends():
    command = [*COMMAND, "route", "hang", "await", "fine", "--timeout", "0.3", *HANDLERS]
    done = subprocess.run(command, capture_output=True, timeout=240)
    errors = [json.loads(line)["error"] for line in done.stdout.splitlines()]
    assert errors == ["TimeoutError: The handler took over 0.3 seconds."] * 2 + [None]
    assert done.returncode == 1


def test_what_a_handler_prints_stays_out_of_the_results(cli):
    write_router("print", before="print('loading')")
    result = cli("route", AGE, "--handlers", "mine:router", "--json")
    assert [record["question"] for record in lines(result)] == [AGE]
    assert "loading" in result.stderr


def test_a_file_that_a_handler_leaves_open_is_flushed():
    write_router("lambda prediction: log.write(prediction.question)", "log = open('log.txt', 'w')")
    subprocess.run([*COMMAND, "route", AGE, "--handlers", "mine:router"], check=True)
    assert Path("log.txt").read_text() == AGE


@pytest.mark.parametrize("reference", ["mine.py:router", "mine:router"])
def test_the_handlers_module_is_run_afresh(reference):
    for reply in (1, 22):
        write_router(f"lambda prediction: {reply}")
        assert build_router(None, None, None, reference).route(AGE) == reply


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--handlers", "nowhere:router"], "No module named 'nowhere'"),
        (["--handlers", "mine.py:router"], "SystemExit"),
        (["--answers", EXAMPLES / "helpdesk.csv"], "no answer column"),
        (["--timeout", "0"], "--timeout is a number of seconds"),
    ],
)
def test_bad_input_gives_one_plain_message(cli, options, message):
    write_router("print", before="raise SystemExit")
    (line,) = cli("route", AGE, *options, status=2).stderr.splitlines()
    assert message in line
