from contextlib import closing
from pathlib import Path

import pytest

from corpora.errors import CorpusError
from corpora.options import ReadOptions
from interview_qa.errors import InputError
from interview_qa.service.review.export import Labels
from interview_qa.service.review.sitting import Sitting, StaleError

BANK = Path("bank.csv")


@pytest.fixture(autouse=True)
def bank(in_scratch_folder):
    BANK.write_text("question,label,other\nWhy us?,a,How so?\nWhy now?,,Who else?\n")


def sitting(*paths, **options):
    return closing(Sitting(paths or [BANK], ReadOptions(**options)))


def decide(opened, decisions):
    opened.decide(Labels(list(decisions.items()), edition=opened.edition))


def test_the_reviewers_label_wins_over_the_files():
    with sitting() as opened:
        assert opened.labels() == [("a",), None]
        decide(opened, {0: (), 1: ("b",)})
        assert opened.labels() == [(), ("b",)]


def test_each_file_keeps_its_own_decisions():
    other = Path("other.txt")
    other.write_text("Why here?\n")
    with sitting(BANK, other, BANK) as opened:
        decide(opened, {2: ("c",)})
    with sitting(other, BANK) as opened:
        assert opened.decisions() == {0: ("c",)}


def test_labels_follow_an_edited_file_and_those_left_over_are_told_of():
    with sitting() as opened:
        decide(opened, {0: ("b",), 1: ("c",)})
    BANK.write_text("question,label\nWhat is new?,\nWhy not?,\nWhy us?,a\n")
    with sitting() as opened:
        assert opened.decisions() == {2: ("b",)}
        assert "labels for 1 question not among" in opened.files[0].notes[-1]


def test_the_way_that_a_file_was_read_is_kept_until_it_is_overridden():
    with sitting() as opened:
        opened.read_again(0, ReadOptions(question_column="other"))
    with sitting() as opened:
        assert opened.files[0].questions == ["How so?", "Who else?"]
    with sitting(question_column="question") as opened:
        assert opened.files[0].questions == ["Why us?", "Why now?"]


def test_a_kept_way_of_reading_that_no_longer_fits_gives_way():
    with sitting(category_column="other"):
        pass
    BANK.write_text("question\nWhy us?\n")
    with sitting() as opened:
        assert opened.files[0].questions == ["Why us?"]
        assert "no column 'other'" in opened.files[0].notes[-1]


def test_labels_for_another_edition_are_refused():
    with sitting() as opened:
        stale = Labels([(0, ("b",))], edition=opened.edition)
        opened.read_again(0, ReadOptions(question_column="other"))
        with pytest.raises(StaleError):
            opened.decide(stale)
        assert opened.decisions() == {}


@pytest.mark.parametrize("name", ["missing.csv", ".", "-"])
def test_what_cannot_be_read_gets_no_store(name):
    with pytest.raises((CorpusError, InputError)):
        sitting(Path(name))
    assert list(Path().iterdir()) == [BANK]
