import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from interview_qa import Categorizer
from tests.conftest import ROOT
from tests.routing.test_router import BOTH

COMMAND = [sys.executable, "-m", "interview_qa"]
CASES = ROOT / "tests" / "cases"
AGE, START = "How old are you?", "When can you start?"

posix = pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout or a pseudo-terminal")


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))


@pytest.mark.parametrize("arguments", [[AGE], ["-i", "in.txt"], ["-"], ["-i", "-"], []])
def test_every_way_of_asking_gives_the_librarys_answer(cli, built_in, arguments):
    Path("in.txt").write_text(AGE)
    expected = built_in.classify(AGE)
    assert lines(cli("classify", *arguments, "--json", input=AGE)) == [expected.to_dict()]
    (row,) = rows(cli("classify", *arguments, input=AGE))
    assert (row["predicted_category"], float(row["confidence"])) == (
        "sensitive",
        expected.confidence,
    )


def test_typed_questions_may_go_to_a_file(cli, built_in):
    assert "Wrote 1 row to out.jsonl" in cli("classify", AGE, "-o", "out.jsonl").stderr
    assert json.loads(Path("out.jsonl").read_text()) == built_in.classify(AGE).to_dict()


def test_top_adds_the_next_likeliest(cli, built_in):
    (record,) = lines(cli("classify", START, "--json", "--top", 2))
    assert record["category_2"] == list(built_in.top_categories(START))[1]


@pytest.mark.parametrize("inputs", [["a.md", "-i", "b.md"], ["a.md", "b.md"], ["*.md"], ["."]])
def test_several_files_are_all_read(cli, inputs):
    Path("a.md").write_text(f"- {AGE}\n")
    Path("b.md").write_text(f"- {START}\n")
    found = rows(cli("classify", "-i", *inputs))
    assert [(row["source"], row["question"]) for row in found] == [("a.md", AGE), ("b.md", START)]


def test_a_repeated_sheet_option_reads_both(cli):
    with pd.ExcelWriter("in.xlsx") as book:
        for name in "ABC":
            pd.DataFrame({"question": [AGE]}).to_excel(book, sheet_name=name, index=False)
    found = lines(cli("classify", "-i", "in.xlsx", "--sheet", "A", "--sheet", "C", "--json"))
    assert [record["sheet"] for record in found] == ["A", "C"]


def test_a_note_on_every_batch_is_said_once(cli):
    for name in "ab":
        Path(f"{name}.csv").write_text(f"question,confidence\n{AGE},high\n")
    assert cli("classify", "-i", "*.csv").stderr.count("confidence.1") == 1


def test_a_guess_is_said_in_one_line(cli):
    (line,) = cli("classify", "-i", CASES / "numbered.csv").stderr.splitlines()
    assert "column 2" in line
    assert "3 rows" in line


def test_a_transcript_is_accounted_for(cli):
    result = cli("classify", "-i", CASES / "call.vtt")
    said, hint = result.stderr.splitlines()
    assert f"found {len(rows(result))} questions" in said
    assert re.search(r"Speaker 1 interviewing; passed over \d+ passages", said)
    assert hint.startswith("--show-passed-over")


def test_what_was_passed_over_can_be_shown(cli):
    assert (
        "thanks for joining"
        in cli("classify", "-i", CASES / "call.vtt", "--show-passed-over").stderr.lower()
    )


def test_a_transcript_uses_its_speakers_unless_told_not_to(cli, built_in):
    def confidences(*options):
        return [record["confidence"] for record in lines(cli(*command, *options))]

    command = ["classify", "-i", CASES / "call.vtt", "--json"]
    found = lines(cli(*command))
    alone = built_in.classify_many([record["question"] for record in found])["confidence"].tolist()
    assert confidences("--no-context") == alone != confidences()
    assert found[-1]["predicted_category"] == "for_employer"


@pytest.mark.parametrize(
    ("options", "context"),
    [
        (["--asked-by", "candidate"], {"asked_by": "candidate"}),
        (["--group-by", "source"], {"groups": 1}),
    ],
)
def test_typed_questions_take_context(cli, built_in, options, context):
    questions = ["How do you test code?", "What is the team like?", "How do you deploy?"]
    expected = built_in.predictions(questions, **context)
    assert expected != built_in.predictions(questions)
    assert lines(cli("classify", *questions, *options, "--json")) == [p.to_dict() for p in expected]


@pytest.mark.parametrize("arguments", [[BOTH], []])
def test_a_multi_label_model_prints_every_label(several, cli, arguments):
    (row,) = rows(cli("classify", *arguments, "-m", several.save("several"), input=BOTH))
    assert sorted(json.loads(row["predicted_categories"])) == ["billing", "delivery"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-i", "missing.csv"], "missing.csv: there is no such file"),
        (["-i", "other.csv"], "--question-column"),
        (["other.csv"], "use -i other.csv"),
        ([AGE, "-i", "other.csv"], "either questions or -i"),
        ([AGE, "-m", "other.csv"], "not an interview-qa model"),
        ([AGE, "-m", "a", "--model", "b"], "--model takes one value"),
        ([AGE, "-o", "out.doc"], "Cannot tell the format"),
        ([AGE, "--asked-by", "me"], "interviewer"),
        ([AGE, "--group-by", "topic"], "no column 'topic'"),
        ([AGE, "--scheduler", "x"], "one folder"),
        (["a" * 10_001], "the limit is 10,000"),
    ],
)
def test_bad_input_gives_one_plain_message(cli, arguments, message):
    Path("other.csv").write_text("foo,bar\n1,2\n")
    result = cli("classify", *arguments, status=2)
    (line,) = result.stderr.splitlines()
    assert (result.stdout, line[:7]) == ("", "Error: ")
    assert message in line


@posix
def test_standard_output_by_name_is_appended_to():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        subprocess.run([*COMMAND, "classify", AGE, "-o", "/dev/stdout"], stdout=log, check=True)
    earlier, _, row = Path("log").read_text("utf-8").splitlines()
    assert (earlier, row.split("\t")[:2]) == ("earlier", [AGE, "sensitive"])


@posix
def test_results_are_not_appended_to_their_input():
    Path("in.txt").write_text(AGE)
    with Path("in.txt").open("a") as file:
        done = subprocess.run([*COMMAND, "classify", "-i", "in.txt"], stdout=file)
    assert (done.returncode, Path("in.txt").read_text()) == (2, AGE)


@pytest.mark.parametrize(("options", "expected"), [([], 7), (["--threads", 2], 2)])
def test_every_core_is_used_unless_told_otherwise(cli, monkeypatch, options, expected):
    used, classify_many = [], Categorizer.classify_many

    def watched(self, questions, *, threads, **others):
        used.append(threads)
        return classify_many(self, questions, threads=threads, **others)

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(7), raising=False)
    monkeypatch.setattr(Categorizer, "classify_many", watched)
    cli("classify", *options, input=AGE)
    assert used == [expected]
