import asyncio

import pytest

from interview_qa import HandlerFailure, Router, RouterError

BOTH = "Where is my parcel? Why was I charged twice this month?"  # delivery and billing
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


def test_a_router_refuses_what_is_no_categorizer_or_no_function(built_in):
    with pytest.raises(RouterError, match=r"Categorizer\.load"):
        Router("interview")
    with pytest.raises(RouterError, match="function"):
        Router(built_in, fallback="Sorry.")


def test_every_applying_categorys_handler_runs(several):
    router = Router(several, fallback=lambda prediction: f"fallback for {prediction.category}")
    router.handler("billing")(lambda prediction: asyncio.sleep(0, "refund"))
    expected = {"billing": "refund", "delivery": "fallback for delivery"}
    assert router.route(BOTH) == asyncio.run(router.route_async(BOTH)) == expected


def test_the_fallback_runs_once_where_no_label_applies(several):
    router = Router(several, fallback=lambda prediction: prediction.abstain_reason)
    assert router.route_many(["???", BOTH])[0] == {None: "no_words"}


def test_one_labels_failure_does_not_stop_the_others_handler(several):
    calls = []
    router = Router(several, fallback=lambda prediction: calls.append(prediction.category) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        router.route(BOTH)
    assert sorted(calls) == ["billing", "delivery"]


def test_who_asks_reaches_the_model(built_in):
    router, question = Router(built_in, lambda prediction: prediction), "How do you test code?"
    expected = built_in.classify(question, asked_by="candidate")
    assert expected != built_in.classify(question)
    assert router.route(question, asked_by="candidate") == expected
    assert router.route_many([question], asked_by="candidate") == [expected]
