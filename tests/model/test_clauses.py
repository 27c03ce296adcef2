import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa.model.clauses import find_parts
from interview_qa.model.sentence_check import parts_of


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Why us? ", []),
        ("Is 3.5 or-less, really", ["Is 3.5 or-less"]),
        ("Why here, AND how old?", ["Why here", "how old?"]),
        ("Good.\xa0Why - and when?", ["Good.", "Why - and when?", "Why"]),
        ('Say "no." Then?Why\r\nnot', ['Say "no.', "Then?", "Why", "not"]),
        ("为什么\uff1f多大", ["为什么\uff1f", "多大"]),
        ("Sand and a band", ["Sand", "a band"]),
        ("Why us and are you wed, or not?", ["Why us", "are you wed", "are you wed, or not?"]),
    ],
)
def test_a_question_breaks_into_sentences_and_clauses(question, parts):
    assert parts_of(question, "en") == parts


def test_joining_words_are_the_languages_own():
    assert parts_of("Wo und wann and wie", "de") == ["Wo", "wann and wie"]


@given(st.lists(st.lists(st.sampled_from([*".?, \n-)\0", "and", "x"])).map("".join), max_size=4))
def test_parts_are_the_same_in_a_batch(questions):
    parts = find_parts(questions, "en")
    found = set(zip(parts.rows.tolist(), parts.texts(), strict=True)) if parts else set()
    assert found == {(row, p) for row, q in enumerate(questions) for p in parts_of(q, "en")}
