import pytest

from interview_qa import Categorizer
from interview_qa.model.one_question import predict_one

QUESTIONS = [
    "Where is my parcel?",
    "Tell me about a time you led a team. Are you pregnant?",
    "Thoughts on kubernetes?",
    "Call 555 867 5309",
    "xqzv plorb",
    "???",
    "",
    "a\0b \ud800",
]


@pytest.fixture(scope="module")
def accurate():
    return Categorizer.load("interview-accurate")


@pytest.mark.parametrize("name", ["small", "built_in", "several", "accurate"])
def test_one_question_gets_what_it_gets_in_a_batch(request, name):
    model = request.getfixturevalue(name)
    assert [predict_one(model._model, q) for q in QUESTIONS] == model.predictions(QUESTIONS)
