import csv
import json
import os
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import interview_qa
from interview_qa import Categorizer
from tests.conftest import EXAMPLES

COMMAND = [sys.executable, "-m", "interview_qa"]
HELPDESK, TEST = EXAMPLES / "helpdesk.csv", EXAMPLES / "helpdesk-test.csv"
AGE = "How old are you?"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_every_way_of_asking_gives_the_librarys_answer(cli, built_in):
    expected = built_in.classify(AGE).to_dict()
    Path("in.txt").write_text(AGE)
    assert lines(cli("classify", AGE, "--json")) == [expected]
    assert lines(cli("classify", "-i", "in.txt", "--json")) == [expected]
    assert lines(cli("classify", "-", "--json", input=AGE)) == [expected]
    cli("classify", AGE, "-o", "out.jsonl")
    assert json.loads(Path("out.jsonl").read_text()) == expected
    for result in (cli("classify", AGE), cli("classify", input=AGE)):
        (row,) = csv.DictReader(result.stdout.splitlines(), delimiter="\t")
        assert (row["predicted_category"], float(row["confidence"])) == (
            "sensitive",
            expected["confidence"],
        )
    assert (
        lines(cli("classify", AGE, "--json", "--top", 2))[0]["category_2"]
        == list(built_in.top_categories(AGE))[1]
    )


def test_route_with_guidance_answers_and_handlers(cli):
    assert "not legal advice" in cli("route", AGE).stdout
    (reply,) = lines(
        cli("route", "Notice period?", "--answers", EXAMPLES / "answers.csv", "--json")
    )
    assert reply["reply"]["matched_question"] == "What is your notice period?"
    replies = lines(
        cli(
            "route", AGE, "When can you start?", "--handlers", f"{EXAMPLES}/bot.py:router", "--json"
        )
    )
    assert [reply["reply"].split()[0] for reply in replies] == ["Flagged", "Check"]


def test_a_failing_handler_is_reported_for_its_question(cli):
    Path("fragile.py").write_text(
        "from interview_qa import *\n"
        "router = Router(Categorizer.load(), lambda p: 6 // len(p.question))"
    )
    replies = lines(cli("route", "", "ab", "--handlers", "fragile:router", "--json", status=1))
    assert [(r["reply"], (r["error"] or "")[:4]) for r in replies] == [(None, "Zero"), (3, "")]


def test_train_evaluate_compare_and_check(cli):
    assert cli("train", HELPDESK).stdout.splitlines()[1].startswith("returns\t")
    cli("train", HELPDESK, EXAMPLES / "more-returns.csv", "-o", "better")
    cli("train", HELPDESK)
    assert sorted(path.stem for path in Path("classifier_models").iterdir()) == [
        "better",
        "helpdesk",
        "helpdesk-2",
    ]
    failed = cli("evaluate", TEST, "-m", "helpdesk", "--min-recall", 0.7, status=1)
    assert "Recall is below 70.0% for: returns" in failed.stderr
    (report,) = lines(
        cli("evaluate", TEST, "-m", "better", "--against", "helpdesk", "--json", "--html", "r.html")
    )
    assert report["comparison"]["categories"]["returns"]["fixed"] >= 2
    assert report["categories"]["returns"].keys() >= {"precision", "recall", "fbeta", "support"}
    assert "Confusion matrix" in Path("r.html").read_text("utf-8")
    assert "trained on 53 of these 53" in cli("evaluate", HELPDESK, "-m", "better").stderr
    assert lines(cli("evaluate", HELPDESK, "--folds", 5, "--json"))[0]["questions"] == 53


def test_adding_to_the_built_in_corpus(cli):
    cli("train", "interview", HELPDESK, "-o", "both")
    predictions = Categorizer.load("both").predictions([AGE, "Has the courier got my parcel?"])
    assert [(p.category, p.abstain_reason) for p in predictions] == [
        ("sensitive", None),
        ("delivery", None),
    ]


def test_audit_and_train_name_rows_as_the_file_numbers_them(cli):
    Path("in.csv").write_text(
        "Bank\n\nquestion,label\nWhy us?,a\nwhy us ?,b\nHow?,a\nHOW?,a\nWhen?,\nWho?,b\n"
    )
    result = cli("audit", "in.csv", "--json")
    (found,) = lines(result)
    assert found["conflicts"] == [{"question": "Why us?", "categories": ["a", "b"], "rows": [4, 5]}]
    assert found["duplicates"][0]["rows"] == [6, 7]
    assert [tiny["questions"] for tiny in found["tiny_categories"]] == [2, 2]
    assert "row 8" in result.stderr
    assert "row 8" in cli("train", "in.csv").stderr
    assert "Why us?\ta, b\t4, 5" in cli("audit", "in.csv").stdout


def test_explain(cli):
    assert "word=old" in cli("explain", AGE).stdout
    assert len(lines(cli("explain", "--category", "coding", "--top", 3, "--json"))[0]) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classify", "-i", "missing.csv"], "missing.csv: there is no such file"),
        (["classify", "-i", "other.csv"], "no question column"),
        (["classify", "other.csv"], "use -i other.csv"),
        (["classify", AGE, "-m", "other.csv"], "not an interview-qa model"),
        (["classify", AGE, "-o", "out.doc"], "Cannot tell the format"),
        (["classify", "a" * 10_001], "the limit is 10,000"),
        (["train", EXAMPLES / "questions.txt"], "no category column"),
        (["train", HELPDESK, "--language", "zz"], "no such language"),
        (["train", HELPDESK, "-o", "other.csv/model"], "Cannot write"),
        (["evaluate", HELPDESK], "--folds 5"),
        (["evaluate", "other.csv", "--html", "other.csv"], "also the input"),
        (["route", AGE, "--handlers", "nowhere:router"], "No module named 'nowhere'"),
        (["route", AGE, "--answers", HELPDESK], "no answer column"),
        (["explain", "--category", "nope"], "no category 'nope'"),
        (["serve", "--host", "0.0.0.0"], "INTERVIEW_QA_TOKEN"),
    ],
)
def test_bad_input_gives_one_plain_message(cli, arguments, message):
    Path("other.csv").write_text("foo,bar\n1,2\n")
    result = cli(*arguments, status=2)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ")
    assert message in line


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("arguments", [["classify"], ["route"], ["classify", "--json"]])
def test_text_stays_text_on_a_terminal(arguments):
    Path("in.txt").write_text("[bold]Why[/] \x1b]0;title\x07 \x9b2J :smile: us?", "utf-8")
    ours, theirs = os.openpty()
    subprocess.run(
        [*COMMAND, *arguments, "-i", "in.txt"],
        stdout=theirs,
        check=True,
        env=os.environ | {"COLUMNS": "150"},
    )
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert "[bold]Why[/]" in shown
    assert ":smile:" in shown
    assert "\x1b]" not in shown
    assert "\x9b" not in shown


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_or_a_closed_pipe_ends_quietly(status):
    Path("in.txt").write_text(f"{AGE}\n" * 100_000)
    with subprocess.Popen(
        [*COMMAND, "classify", "-i", "in.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        if status == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        errors = [line for line in process.stderr if not line.startswith(b"Compiling")]
    assert (errors, process.returncode) == ([], status)


def test_importing_and_help_load_nothing_heavy(python):
    code = """
import sys
from interview_qa.cli import app
app(["--help"], standalone_mode=False)
assert not {"spacy", "numba", "pandas", "numpy"} & set(sys.modules)
"""
    assert "classify" in python(code)


def test_every_export_exists():
    assert {"Categorizer", "Router", "read_corpus", "MultiClassPerceptron"} <= set(
        interview_qa.__all__
    )
    assert all(getattr(interview_qa, name).__name__ == name for name in interview_qa._HOMES)


def test_conflicts_are_named_within_a_file_and_between_files(cli):
    Path("a.csv").write_text("question,label\nWhy us?,a\nWhen?,b\nwhy us ?,b\n")
    Path("b.csv").write_text("question,label\nWhen?,a\n")
    assert "different labels: rows 2, 4" in cli("train", "a.csv").stderr
    (found,) = lines(cli("audit", "a.csv", "b.csv", "--json"))
    assert [conflict["rows"] for conflict in found["conflicts"]] == [
        ["a.csv:2", "a.csv:4"],
        ["a.csv:3", "b.csv:2"],
    ]


def test_swapped_columns_are_refused(cli):
    swapped = ["--question-column", "category", "--category-column", "question"]
    assert "swapped" in cli("train", HELPDESK, *swapped, status=2).stderr


def test_what_a_handler_prints_stays_out_of_the_results(cli):
    Path("chatty.py").write_text(
        "from interview_qa import *\nprint('loading')\nrouter = Router(Categorizer.load(), print)\n"
    )
    result = cli("route", AGE, "--handlers", "chatty:router", "--json")
    assert [reply["question"] for reply in lines(result)] == [AGE]
    assert "loading" in result.stderr


def test_the_page_shows_the_comparison(cli):
    cli("train", HELPDESK, "-o", "old")
    cli("train", HELPDESK, EXAMPLES / "more-returns.csv", "-o", "new")
    cli("evaluate", TEST, "-m", "new", "--against", "old", "--html", "page.html")
    assert "<b>fixed</b>" in Path("page.html").read_text("utf-8")


def test_the_version(cli):
    assert cli("--version").stdout == f"interview-qa {metadata.version('interview-qa')}\n"


def test_a_file_that_a_handler_leaves_open_is_flushed():
    Path("logger.py").write_text(
        "from interview_qa import *\nlog = open('log.txt', 'w')\n"
        "router = Router(Categorizer.load(), lambda prediction: log.write(prediction.question))\n"
    )
    subprocess.run([*COMMAND, "route", AGE, "--handlers", "logger:router"], check=True)
    assert Path("log.txt").read_text() == AGE
