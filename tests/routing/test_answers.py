from pathlib import Path

import pandas as pd
import pytest

from interview_qa import (
    Answer,
    AnswerBank,
    Categorizer,
    DataWarning,
    Guidance,
    InputError,
    answering_router,
)
from tests.conftest import EXAMPLES, ROOT

AGE = "How old are you?"
CASES = ROOT / "tests" / "cases" / "answers.csv"


@pytest.fixture(scope="module", params=["interview", "interview-accurate"])
def model(request):
    return Categorizer.load(request.param)


@pytest.fixture(scope="module")
def answering(model):
    return answering_router(AnswerBank.read(model, EXAMPLES / "answers.csv"))


@pytest.mark.parametrize(
    ("question", "matched"),
    [
        ("how long is your notice period", "What is your notice period?"),
        ("What salary do you expect?", "What are your salary expectations?"),
        ("Tell me about your biggest weaknesses.", "What is your greatest weakness?"),
        ("Why would you like to work here?", "Why do you want to work here?"),
        ("Would you be willing to relocate?", "Are you willing to relocate?"),
    ],
)
def test_a_rewording_finds_its_answer(answering, question, matched):
    assert answering.route(question).matched_question == matched


@pytest.mark.parametrize(
    "question",
    [
        "What is your greatest strength?",
        "Are you willing to travel?",
        "What is your current salary?",
        "Why do you not want to work here?",
        "Why do you want to leave?",
        "What is a period?",
        "",
        None,
        AGE,
    ],
)
def test_without_a_close_match_the_reply_is_guidance(answering, question):
    assert isinstance(answering.route(question), Guidance)


def test_a_changed_wh_word_speaker_or_operator_gets_no_answer(model):
    bank = AnswerBank.read(model, CASES)
    asked = model.predictions(["When did you leave your job?", "Do I have a visa?", "What is 2*3?"])
    assert list(map(bank.find, asked)) == [None] * 3


def test_the_command_finds_the_notice_period(cli):
    result = cli("route", "How much notice do you have to give?", "--answers", CASES)
    assert "Four weeks" in result.stdout


def test_a_model_with_an_encoder_matches_by_meaning(model):
    bank = AnswerBank(model, ["What is your current salary?"], ["Enough."])
    assert bool(bank.find(model.classify("What are you currently paid?"))) == bool(model.encoder)


def test_the_predicted_category_is_preferred(built_in):
    bank = AnswerBank(
        built_in, [AGE] * 3, ["wrong", "right", "no"], ["coding", ["Sensitive"], None]
    )
    assert answering_router(bank).route(AGE) == Answer("right", AGE, 1.0)


def test_the_very_same_question_is_preferred(built_in):
    questions = ["Describe a queue.", "What is a queue?"]
    bank = answering_router(AnswerBank(built_in, questions, ["first", "second"]))
    assert list(map(str, bank.route_many(questions))) == ["first", "second"]


def test_rows_without_an_answer_are_named_and_left_out(built_in):
    questions = pd.Series([AGE, "Why us?", "?"], [4, 5, 6])
    with pytest.warns(DataWarning, match="rows 4, 6"):
        bank = AnswerBank(built_in, questions, [" ", "Because.", "Yes."])
    assert bank.find(built_in.classify(AGE)) is None


@pytest.mark.parametrize(("answers", "message"), [([""], "No row"), ([], "equally many")])
def test_a_bank_needs_answers(built_in, answers, message):
    with pytest.raises(InputError, match=message):
        AnswerBank(built_in, [AGE], answers)


def test_a_guide_with_answers_beneath_its_questions_is_a_bank(built_in):
    Path("guide.md").write_text(
        "# Terms\n\n## What is your notice period?\n\nFour weeks.\n\n"
        "## When can you start?\n\nIn June, after my exams.\n"
    )
    bank = AnswerBank.read(built_in, "guide.md")
    assert (
        str(bank.find(built_in.classify("How soon can you start?"))) == "In June, after my exams."
    )
