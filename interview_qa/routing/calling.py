"""Call handlers so that one that fails, exits or hangs costs only its own reply."""

import asyncio
import contextvars
import functools
import inspect
import os
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from interview_qa.prediction import Prediction

Handler = Callable[[Prediction], Any]
Call = tuple[Handler, Prediction]

_AWAITED_AT_ONCE = 32


@dataclass(frozen=True)
class HandlerFailure:
    """In the results of `route_many`, stands where a handler raised, exited or ran out of time."""

    prediction: Prediction
    error: BaseException

    def __str__(self) -> str:
        try:
            detail = str(self.error)
        except Exception:
            detail = ""
        return type(self.error).__name__ + (f": {detail}" if detail else "")


def attempt(handler: Handler, prediction: Prediction) -> Any:
    """The handler's reply, or a `HandlerFailure`. Only Ctrl-C gets past."""
    try:
        return handler(prediction)
    except BaseException as error:
        return _failure(prediction, error)


def call_all(calls: Sequence[Call], timeout: float | None) -> list[Any]:
    """Each call's reply. Without a time limit, plain handlers run in the caller's thread."""
    if timeout is None:
        replies = [attempt(*call) for call in calls]
        if not any(map(inspect.isawaitable, replies)):
            return replies
        work = _await_all(calls, replies, None)
    else:
        work = call_all_async(calls, timeout)
    thread = threading.current_thread()
    loop = _LoopThread.shared(os.getpid(), thread if isinstance(thread, _LoopThread) else None).loop
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return future.result()
    finally:
        future.cancel()


async def call_all_async(calls: Sequence[Call], timeout: float | None) -> list[Any]:
    """Plain handlers run one after another in a thread, and async ones on the running loop."""
    replies: list[Any] = []
    while len(replies) < len(calls):
        replies += await _Worker(calls[len(replies) :]).replies_within(timeout)
    return await _await_all(calls, replies, timeout)


class _Worker(threading.Thread):
    """Python cannot stop a thread. So this one is in no pool, and the process does not wait."""

    def __init__(self, calls: Sequence[Call]) -> None:
        super().__init__(daemon=True)
        self._calls, self._variables = calls, contextvars.copy_context()
        self._replies: list[Any] = []
        self._since, self._dismissed = time.monotonic(), False
        self._turn, self._finished = threading.Lock(), Future[None]()

    def run(self) -> None:
        for call in self._calls:
            reply = self._variables.run(attempt, *call)
            with self._turn:
                if self._dismissed:
                    return
                self._replies.append(reply)
                self._since = time.monotonic()
        self._finished.set_result(None)

    async def replies_within(self, timeout: float | None) -> list[Any]:
        """The replies up to the first call that takes too long, whose failure ends the list."""
        finished = asyncio.wrap_future(self._finished)
        self.start()
        try:
            while True:
                left = None if timeout is None else self._since + timeout - time.monotonic()
                await asyncio.wait([finished], timeout=left)
                with self._turn:
                    if len(self._replies) == len(self._calls):
                        return self._replies
                    if timeout is not None and time.monotonic() - self._since >= timeout:
                        self._dismissed = True
                        return [*self._replies, _late(self._calls[len(self._replies)], timeout)]
        finally:
            self._dismissed = True


class _LoopThread(threading.Thread):
    """The caller's thread may have a loop already, as in a notebook, so async handlers run here."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        super().__init__(target=self.loop.run_forever, daemon=True)
        self.start()

    @staticmethod
    @functools.cache
    def shared(process: int, inside: "_LoopThread | None") -> "_LoopThread":
        """One that lasts, as handlers' connections do; another for a handler that itself routes."""
        return _LoopThread()


async def _await_all(calls: Sequence[Call], replies: list[Any], timeout: float | None) -> list[Any]:
    waiting = [position for position, reply in enumerate(replies) if inspect.isawaitable(reply)]
    pending = iter(waiting)

    async def work() -> None:
        for position in pending:
            task = asyncio.create_task(_attempt_async(replies[position], calls[position][1]))
            try:
                # Unlike wait_for, this does not wait for a handler that ignores being cancelled.
                done, _ = await asyncio.wait([task], timeout=timeout)
            finally:
                task.cancel()
            replies[position] = task.result() if done else _late(calls[position], timeout)

    await asyncio.gather(*(work() for _ in waiting[:_AWAITED_AT_ONCE]))
    return replies


async def _attempt_async(reply: Awaitable[Any], prediction: Prediction) -> Any:
    try:
        return await reply
    except BaseException as error:
        return _failure(prediction, error)


def _failure(prediction: Prediction, error: BaseException) -> HandlerFailure:
    on_main_thread = threading.current_thread() is threading.main_thread()
    if isinstance(error, KeyboardInterrupt) and on_main_thread:
        raise error
    return HandlerFailure(prediction, error)


def _late(call: Call, timeout: float | None) -> HandlerFailure:
    return HandlerFailure(call[1], TimeoutError(f"The handler took over {timeout:g} seconds."))
