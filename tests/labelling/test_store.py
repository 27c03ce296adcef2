import csv
import random
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa.errors import InputError
from interview_qa.labelling.store import LabelStore, marks_of

BANK = Path("bank.csv")
STORE = Path("bank.csv.review.sqlite")


@pytest.fixture(autouse=True)
def bank(in_scratch_folder):
    BANK.touch()


def marks(rows):
    return marks_of([row[0] for row in rows], [row[1:] for row in rows])


def decide(rows, decisions):
    with closing(LabelStore(BANK)) as store:
        store.save({marks(rows)[position]: labels for position, labels in decisions.items()})


def recalled(rows):
    with closing(LabelStore(BANK)) as store:
        return store.recall(marks(rows))


def test_labels_and_left_out_rows_come_back():
    rows = [("Why us?",), ("Why now?",), ("Who\0?",)]
    decide(rows, {0: (), 2: ("Führung", "a, b")})
    assert recalled(rows) == ([(), None, ("Führung", "a, b")], 0)


def test_a_decision_can_be_taken_back():
    decide([("Why?",)], {0: ("a",)})
    decide([("Why?",)], {0: None})
    assert recalled([("Why?",)]) == ([None], 0)


def test_rows_that_are_alike_in_every_cell_keep_their_own_decisions():
    decide([("Why?",)] * 3, {1: ("a",), 2: ()})
    assert recalled([("Why?",)] * 3)[0] == [None, ("a",), ()]


@given(st.lists(st.sampled_from(["Why?", "How?", "Who?"]), max_size=12), st.booleans())
def test_decisions_follow_their_rows_through_sorting_and_a_new_column(questions, add_column):
    STORE.unlink(missing_ok=True)
    rows = [(question, "team", f"id{n}") for n, question in enumerate(questions)]
    decide(rows, {n: (row[2],) for n, row in enumerate(rows) if n % 2})
    shuffled = random.Random(0).sample(rows, len(rows))
    edited = [(row[0], "new", *row[1:]) if add_column else row for row in shuffled]
    expected = [(row[2],) if rows.index(row) % 2 else None for row in shuffled]
    assert recalled(edited) == (expected, 0)


def test_a_change_of_case_spacing_or_notes_keeps_the_label():
    decide([("why  us?", "")], {0: ("a",)})
    assert recalled([("New?", ""), ("Why us?", "a note")]) == ([None, ("a",)], 0)


def test_a_reworded_question_is_undecided_and_its_label_is_kept():
    decide([("Why us?", "1")], {0: ("a",)})
    assert recalled([("How old are you?", "1")]) == ([None], 1)
    assert recalled([("Why us?", "1")]) == ([("a",)], 0)


def test_a_copy_does_not_inherit_the_decision_on_a_deleted_row():
    decide([("Why?", "1"), ("Why?", "2")], {0: ()})
    assert recalled([("Why?", "2")])[0] == [None]


@pytest.mark.parametrize("later", [("b",), None])
def test_the_later_decision_wins_after_an_edit(later):
    decide([("Why?", "old note")], {0: ("a",)})
    decide([("Why?", "new note")], {0: later})
    assert recalled([("Why?", "new note")])[0] == recalled([("Why?", "old note")])[0] == [later]


def test_a_store_of_version_1_opens_whole():
    shutil.copytree(Path(__file__).with_name("store_1"), ".", dirs_exist_ok=True)
    with BANK.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert recalled(rows) == ([("motivation",), (), ("Führung", "teamwork"), None, None], 1)
    with closing(LabelStore(BANK)) as store:
        assert store.reading() == {"question_column": "1"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 2", "Upgrade"), ("PRAGMA application_id = 7", "another program")],
)
def test_a_newer_or_foreign_database_is_refused_and_untouched(change, cause):
    decide([], {})
    with closing(sqlite3.connect(STORE)) as database:
        database.execute(change)
    before = STORE.read_bytes()
    with pytest.raises(InputError, match=cause):
        LabelStore(BANK)
    assert STORE.read_bytes() == before


def test_a_damaged_store_is_refused_and_untouched():
    STORE.write_text("notes " * 100)
    with pytest.raises(InputError, match="not a database"):
        LabelStore(BANK)
    assert STORE.read_text() == "notes " * 100


def test_a_second_review_of_the_file_is_refused():
    decide([], {})
    with closing(LabelStore(BANK)), pytest.raises(InputError, match="another review"):
        LabelStore(BANK)


def test_the_store_of_a_private_file_is_private():
    BANK.chmod(0o400)
    decide([], {})
    assert stat.S_IMODE(STORE.stat().st_mode) == 0o600
