import asyncio
import sys
import threading

import pytest

from interview_qa import HandlerFailure, Router, RouterError


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def router(built_in, release):
    async def cancelled():
        task = asyncio.ensure_future(asyncio.sleep(9))
        task.cancel()
        await task

    async def leave():
        sys.exit(3)

    async def stubborn():
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            await asyncio.sleep(0.2)

    ways = {
        "ok": lambda: "ok",
        "exit": sys.exit,
        "async exit": leave,
        "cancel": cancelled,
        "hang": release.wait,
        "await": lambda: asyncio.sleep(60),
        "stubborn": stubborn,
    }
    return Router(built_in, lambda prediction: ways[prediction.question]())


@pytest.fixture(params=["plain", "async"])
def route(request):
    def kinds(router, questions):
        if request.param == "plain":
            replies = router.route_many(questions)
        else:
            replies = asyncio.run(router.route_many_async(questions))
        return [type(r.error) if isinstance(r, HandlerFailure) else r for r in replies]

    return kinds


@pytest.mark.parametrize(
    ("question", "error"),
    [("exit", SystemExit), ("async exit", SystemExit), ("cancel", asyncio.CancelledError)],
)
def test_a_handler_that_exits_or_is_cancelled_fails_alone(router, route, question, error):
    assert route(router, ["ok", question, "ok"]) == ["ok", error, "ok"]


@pytest.mark.parametrize("question", ["hang", "await", "stubborn"])
def test_a_handler_that_runs_out_of_time_fails_alone(router, route, question):
    assert route(router.with_timeout(0.15), ["ok", question, "ok"]) == ["ok", TimeoutError, "ok"]


def test_hung_handlers_do_not_starve_later_questions(router):
    async def main():
        hung = [asyncio.create_task(router.route_async("hang")) for _ in range(50)]
        await asyncio.sleep(0.1)
        assert await asyncio.wait_for(router.route_async("ok"), 20) == "ok"
        assert not any(task.done() for task in hung)

    asyncio.run(main())


def test_a_hung_handler_does_not_keep_the_process_alive(python):
    code = """
import time
from interview_qa.routing.calling import call_all
print(*call_all([(lambda prediction: time.sleep(3600), None)], 0.01))
"""
    assert python(code) == "TimeoutError: The handler took over 0.01 seconds.\n"


def test_no_further_handler_starts_once_the_caller_is_cancelled(built_in, release):
    threads = []

    def handle(prediction):
        threads.append(threading.current_thread())
        release.wait()

    async def main():
        task = asyncio.create_task(Router(built_in, handle).route_many_async(["a", "b"]))
        while not threads:
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    release.set()
    threads[0].join()
    assert len(threads) == 1


def test_ctrl_c_stops_the_batch(built_in):
    def interrupted(prediction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Router(built_in, interrupted).route_many(["a"])


def test_plain_handlers_run_in_the_callers_thread(built_in):
    assert Router(built_in, lambda _: threading.get_ident()).route("a") == threading.get_ident()


def test_async_handlers_keep_one_loop_between_calls(built_in):
    async def loop(prediction):
        return asyncio.get_running_loop()

    assert Router(built_in, loop).route("a") is Router(built_in, loop).route("b")


def test_an_async_handler_may_route(built_in):
    async def outer(prediction):
        return Router(built_in, lambda _: asyncio.sleep(0, "inner")).route("a")

    assert Router(built_in, outer).route("a") == "inner"


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_time_limit_is_above_zero(router, timeout):
    with pytest.raises(RouterError, match="`timeout`"):
        router.with_timeout(timeout)
