import json
import subprocess
import sys
from pathlib import Path

import pytest

from interview_qa import Categorizer, read_corpus
from tests.conftest import EXAMPLES
from tests.evaluation.conftest import quietly

HELPDESK, TEST = EXAMPLES / "helpdesk.csv", EXAMPLES / "helpdesk-test.csv"
GUIDE = """# Account
- How do I reset my password?
- Can I change my card?
- Why can I not log in?
# Billing
- Where is my invoice?
- Can I change my name?
- Why was I charged twice?
"""


@pytest.fixture(autouse=True)
def model(in_scratch_folder, small):
    return small.save("small")


@pytest.fixture
def figures(cli):
    return lambda *arguments: json.loads(cli("evaluate", *arguments, "--json").stdout)


def test_the_worst_category_comes_first_and_fails_the_check(cli):
    result = cli("evaluate", TEST, "-m", "small", "--min-recall", 0.7, status=1)
    assert result.stdout.splitlines()[1].startswith("returns\t")
    assert "Recall is below 70.0% for: returns" in result.stderr


def test_cross_validation_measures_every_row(figures):
    assert figures(HELPDESK, "--folds", 2)["questions"] == 53


def test_a_comparison_says_which_model_knew_the_questions(cli):
    test = read_corpus(TEST)
    quietly(Categorizer.train, test["question"], test["category"]).save("old")
    result = cli("evaluate", TEST, "-m", "small", "--against", "old", "--html", "r.html")
    for text in (result.stderr, Path("r.html").read_text("utf-8")):
        assert "The earlier model was trained on 16 of these 16" in text
        assert "The model was trained" not in text
    assert "Accuracy from 100.0% to" in result.stdout


def test_the_page_notes_a_models_labels_and_the_threshold(cli, page):
    rows = read_corpus(TEST).assign(labelled_by=["model"] * 3 + ["person"] * 13)
    rows.to_csv("reviewed.csv", index=False)
    cli("evaluate", "reviewed.csv", "-m", "small", "--threshold", 0.75, "--html", "r.html")
    page.set_content(Path("r.html").read_text("utf-8"))
    assert "on 13 questions" in page.inner_text(".headline")
    notes = page.locator(".note").all_inner_texts()
    assert "Measured with --threshold 0.75." in notes
    assert any("3 " in note and "model" in note for note in notes)


def test_several_labels_go_through_folds_and_a_comparison(cli):
    rows = read_corpus(HELPDESK)
    rows.loc[rows["question"].str.contains("my"), "category"] += ";mine"
    rows.to_csv("two.csv", index=False)
    reading = "two.csv", "--label-separator", ";"
    assert "Micro F1 " in cli("evaluate", *reading, "--folds", 2).stdout
    cli("train", *reading)
    shown = cli("evaluate", *reading, "-m", "two", "--against", "small").stdout
    assert "Micro F1 from" in shown and "\tmine\t" in shown


def test_groups_come_from_a_column(figures, small):
    rows = read_corpus(TEST).assign(desk=list("ab" * 8))
    rows.to_csv("desks.csv", index=False)
    surest = small.classify_many(rows["question"], groups=rows["desk"])["confidence"].max()
    report = figures("desks.csv", "-m", "small", "--group-by", "desk")
    assert report["coverage"][0]["threshold"] == surest


def test_who_asks_rules_categories_out(figures):
    Path("in.csv").write_text("question,category\nWhat is your notice period?,logistics\n")
    assert [
        figures("in.csv", "--asked-by", who)["accuracy"] for who in ("interviewer", "candidate")
    ] == [1, 0]


def test_a_documents_headings_never_reach_the_model(figures):
    Path("guide.md").write_text(GUIDE)
    read_corpus("guide.md")[["question", "category"]].to_csv("rows.csv", index=False)
    assert figures("guide.md", "-m", "small") == figures("rows.csv", "-m", "small")


@pytest.mark.parametrize(("source", "column"), [("guide.md", "section"), (TEST, "category")])
def test_the_labels_are_refused_as_groups(cli, source, column):
    Path("guide.md").write_text(GUIDE)
    result = cli("evaluate", source, "-m", "small", "--group-by", column, status=2)
    assert "being measured" in result.stderr


def test_a_model_of_other_categories_points_to_folds(cli):
    assert "--folds 5" in cli("evaluate", HELPDESK, status=2).stderr


@pytest.mark.parametrize("target", ["classifier_models/small.safetensors", "in.csv"])
def test_the_page_replaces_neither_the_model_nor_the_input(cli, target):
    Path("in.csv").write_bytes(TEST.read_bytes())
    before = Path(target).read_bytes()
    cli("evaluate", "in.csv", "-m", "small", "--html", target, status=2)
    assert Path(target).read_bytes() == before


@pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="needs /dev/stdout")
def test_the_page_on_standard_output_is_appended_to_a_log():
    Path("log").write_text("earlier\n")
    command = ["evaluate", str(TEST), "-m", "small", "--html", "/dev/stdout"]
    with Path("log").open("a") as log:
        subprocess.run([sys.executable, "-m", "interview_qa", *command], stdout=log, check=True)
    assert Path("log").read_text("utf-8").startswith("earlier\n<!doctype html>")
