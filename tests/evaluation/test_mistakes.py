import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa.evaluation.mistakes import marked


@pytest.mark.parametrize(
    ("question", "misleading", "expected"),
    [
        ("Don’t you?", ["n't"], ["n’t"]),
        ("What's this? I don't.", ["'s", "do"], ["'s", "do"]),
        ("Can a cannon scan?", ["can"], ["Can"]),
        ("Ｗhy the oﬃce cafe\u0301?", ["why", "office", "café"], ["Ｗhy", "oﬃce", "cafe\u0301"]),
        ("Why?", ["?"], []),
    ],
)
def test_words_are_marked_as_they_were_typed(small, question, misleading, expected):
    assert marked(question, misleading, small.word_rarities(question))[1::2] == expected


@given(st.text(max_size=30))
def test_marking_loses_and_adds_nothing(small, question):
    words = small.word_rarities(question)
    assert "".join(marked(question, words, words)) == question
