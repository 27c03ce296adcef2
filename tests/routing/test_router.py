import asyncio

import pytest

from interview_qa import (
    Answer,
    AnswerBank,
    Guidance,
    HandlerFailure,
    Router,
    RouterError,
    answering_router,
    guidance_router,
)
from interview_qa.routing.guidance import GUIDANCE
from tests.conftest import EXAMPLES

STORY, AGE, CODE = (
    "Tell me about a time you failed.",
    "How old are you?",
    "Write a function to sort a list.",
)


@pytest.fixture
def router(built_in):
    router = Router(built_in, fallback=lambda prediction: f"fallback: {prediction.abstain_reason}")
    router.handler("behavioral", "situational")(lambda prediction: prediction.question.upper())

    @router.handler("sensitive")
    async def later(prediction):
        await asyncio.sleep(0)
        return 1 / len(prediction.question.removeprefix(AGE))

    @router.handler("coding")
    def broken(prediction):
        raise KeyError("no editor")

    return router


def test_each_question_goes_to_its_handler_or_the_fallback(router):
    assert router.route(STORY) == STORY.upper()
    assert router.route(AGE + "??") == 0.5
    assert router.route("What is your notice period?") == "fallback: None"
    assert router.route("xqzv plorb") == "fallback: unfamiliar"


def test_a_failing_handler_loses_no_other_result(router):
    with pytest.raises(KeyError):
        router.route(CODE)
    questions = [CODE, STORY, AGE, AGE + "?", None]
    for replies in (router.route_many(questions), asyncio.run(router.route_many_async(questions))):
        kinds = [
            type(reply.error) if isinstance(reply, HandlerFailure) else reply for reply in replies
        ]
        assert kinds == [KeyError, STORY.upper(), ZeroDivisionError, 1, "fallback: no_words"]


def test_async_handlers_overlap_and_work_inside_a_running_loop(built_in):
    async def main():
        barrier = asyncio.Barrier(3)
        router = Router(built_in, fallback=lambda prediction: asyncio.wait_for(barrier.wait(), 5))
        assert sorted(await router.route_many_async([AGE] * 3)) == [0, 1, 2]
        router = Router(built_in, fallback=lambda prediction: asyncio.sleep(0, "done"))
        assert router.route(AGE) == await router.route_async(AGE) == "done"

    asyncio.run(main())


def test_handlers_are_checked_before_anything_is_routed(built_in):
    router, calls = Router(built_in), []
    with pytest.raises(RouterError, match="no category 'behavioural'"):
        router.handler("behavioural")
    router.handler("behavioral")(calls.append)
    with pytest.raises(RouterError, match="already has"):
        router.handler("behavioral")(print)
    with pytest.raises(RouterError, match="No handler for: background"):
        router.route_many([STORY])
    router.handler(*set(built_in.categories) - {"behavioral"})(calls.append)
    with pytest.raises(RouterError, match="abstained"):
        router.route("xqzv plorb")
    assert calls == []


def test_the_built_in_guidance(built_in):
    assert set(GUIDANCE) == set(built_in.categories)
    assert "not legal advice" in str(guidance_router(built_in).route(AGE))
    assert guidance_router(built_in).route("xqzv plorb") not in GUIDANCE.values()


@pytest.fixture(scope="module")
def answering(built_in):
    return answering_router(AnswerBank.read(built_in, EXAMPLES / "answers.csv"))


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
        *(
            "What is your greatest strength?",
            "Are you willing to travel?",
            "What is your current salary?",
        ),
        *(
            "Why do you not want to work here?",
            "Why do you want to leave?",
            "What is a period?",
            "",
            AGE,
        ),
    ],
)
def test_without_a_close_match_the_reply_is_guidance(answering, question):
    assert isinstance(answering.route(question), Guidance)


def test_the_predicted_category_is_preferred(built_in):
    bank = AnswerBank(built_in, [AGE, AGE], ["wrong", "right"], ["technical", "Sensitive"])
    assert answering_router(bank).route(AGE) == Answer("right", AGE, 1.0)


@pytest.mark.parametrize(
    ("stored", "asked", "same"),
    [
        ("Do you prefer Python over Java?", "Do you prefer Java over Python?", False),
        ("Has your manager praised you?", "Have you praised your manager?", False),
        ("Are you authorized to work in the US?", "Are you authorized to work in Canada?", False),
        ("Where do you see yourself in 5 years?", "Where do you see yourself in 20 years?", False),
        ("Can you start before March?", "Can you start after March?", False),
        ("Do you have a security clearance?", "Have you lost a security clearance?", False),
        ("Where do you see yourself in 5 years?", "In 5 years, where do you see yourself?", True),
        ("Why do you want this job?", "Why do you want this role?", True),
        ("Compare TCP and UDP.", "Compare UDP and TCP.", True),
        ("Can you work weekends?", "Are you able to work on weekends?", True),
    ],
)
def test_shared_words_are_no_match_if_the_sense_differs(built_in, stored, asked, same):
    reply = answering_router(AnswerBank(built_in, [stored], ["Yes."])).route(asked)
    assert isinstance(reply, Answer) == same


def test_a_router_refuses_what_is_no_categorizer_or_no_function(built_in):
    with pytest.raises(RouterError, match=r"Categorizer\.load"):
        Router("interview")
    with pytest.raises(RouterError, match="function"):
        Router(built_in, fallback="Sorry.")
