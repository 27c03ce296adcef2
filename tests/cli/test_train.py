from pathlib import Path

import pytest

from interview_qa import Categorizer
from tests.conftest import EXAMPLES

HELPDESK = EXAMPLES / "helpdesk.csv"


def test_the_worst_recall_comes_first(cli):
    assert cli("train", HELPDESK).stdout.splitlines()[1].startswith("returns\t")


def test_a_model_is_named_after_its_corpus_and_never_replaced_unasked(cli):
    cli("train", HELPDESK)
    assert "-m helpdesk-2" in cli("train", HELPDESK).stderr
    assert {path.stem for path in Path("classifier_models").iterdir()} == {"helpdesk", "helpdesk-2"}


def test_it_says_what_the_target_precision_covers(cli):
    assert "does not cover traffic that fits no category" in cli("train", HELPDESK).stderr


def test_raising_recall_shows_what_it_was_before(cli):
    header, *rows = cli("train", HELPDESK, "--min-recall", "returns=0.8").stdout.splitlines()
    cells = next(row for row in rows if row.startswith("returns")).split("\t")
    assert header.endswith("before --min-recall")
    assert float(cells[-1][:-1]) < 80 <= float(cells[1][:-1])


def test_a_separator_makes_a_multi_label_model(cli, pairs):
    rows = [f'"{question}",{"|".join(labels)}' for question, labels in zip(*pairs, strict=True)]
    Path("pairs.csv").write_text("\n".join(["question,labels", *rows]))
    cli("train", "pairs.csv", "--label-separator", "|")
    assert Categorizer.load("pairs").multi_label


def test_rows_are_named_as_the_file_numbers_them(cli):
    Path("in.csv").write_text("Bank\n\nquestion,label\nWhy us?,a\nHow?,a\nWhen?,\nWho?,b\n")
    assert "row 6" in cli("train", "in.csv").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([EXAMPLES / "questions.txt"], "no category column"),
        ([HELPDESK, "--language", "zz"], "no such language"),
        ([HELPDESK, "-o", HELPDESK / "model"], "Cannot write"),
        ([HELPDESK, "--min-recall", "0.9"], "--min-recall takes a category and a share"),
        ([HELPDESK, "--question-column", "category", "--category-column", "question"], "swapped"),
        ([], "--describe"),
    ],
)
def test_bad_input_gives_one_plain_message(cli, arguments, message):
    assert message in cli("train", *arguments, status=2).stderr
