from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import InputError, find_duplicates

WEAKNESS, STRENGTH = "What is your greatest weakness?", "What is your greatest strength?"


def test_groups_are_numbered_as_they_appear_and_keep_the_index(either):
    questions = [WEAKNESS, STRENGTH, "Tell me about your weaknesses.", STRENGTH.upper(), "Why us?"]
    groups = find_duplicates(pd.Series(questions, [9, 7, 7, 3, 1]), encoder=either)
    assert list(groups.items()) == [(9, 0), (7, 1), (7, 0), (3, 1), (1, 2)]


def test_by_default_it_goes_by_meaning():
    questions = ["Why did you leave your last job?", "What made you quit your previous job?"]
    assert find_duplicates(questions).tolist() == [0, 0]
    assert find_duplicates(questions, encoder=None).tolist() == [0, 1]


def test_rows_without_words_are_no_duplicates(either):
    assert find_duplicates(["", None, "??", "", WEAKNESS], encoder=either).tolist() == [*range(5)]


def test_no_questions_give_no_groups(either):
    assert find_duplicates([], encoder=either).empty


def test_a_vague_question_does_not_join_two_that_differ(either):
    questions = ["Need a visa?", "Do you need a visa?", "Do I need a visa?"]
    assert find_duplicates(questions, encoder=either).tolist() == [0, 0, 1]


def test_small_changes_do_not_chain():
    words = "red green blue black white brown pink grey gold silver orange purple teal".split()
    questions = [f"Do you sell {' '.join(words[:n])} paint?" for n in range(7, 14)]
    assert all(find_duplicates(pair, encoder=None).nunique() == 1 for pair in pairwise(questions))
    groups = find_duplicates(questions, encoder=None)
    assert groups[0] == groups[1] != groups[6]


def test_a_group_may_have_any_size():
    small = "a an the this that some any".split()
    questions = [f"What is {a} index of {b} table?" for a in small for b in small]
    assert find_duplicates(questions, encoder=None).nunique() == 1


def test_very_long_questions_are_duplicates_only_as_copies():
    opening = "Why " * 3000
    questions = [opening + "stay?", opening + "go?", opening + "GO"]
    assert find_duplicates(questions, encoder=None).tolist() == [0, 1, 1]


def test_one_string_is_refused():
    with pytest.raises(InputError, match="one string"):
        find_duplicates(WEAKNESS)


@given(st.lists(st.text(), max_size=6))
def test_repeating_a_bank_adds_no_group_with_words(questions):
    questions = [f"Why {question}" for question in questions]
    once = find_duplicates(questions, encoder=None).tolist()
    assert find_duplicates(questions * 2, encoder=None).tolist() == once * 2
