"""Call functions in a process of their own, where they neither slow nor outgrow the server."""

import os
import pickle
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import psutil

Args = ParamSpec("Args")
Result = TypeVar("Result")


class OverLimitError(Exception):
    """The work took too long or too much memory, or its process ended."""


class Apart:
    """Calls take turns in one process, which starts at need and keeps its state between them.

    Unlike a multiprocessing pool, it can be stopped mid-call, it ends with a killed parent, and
    it does not run the main module of a program that embeds the service.
    """

    def __init__(self, *, seconds: float = float("inf"), memory: float = float("inf")) -> None:
        self._seconds, self._memory = seconds, memory
        self._process: subprocess.Popen[bytes] | None = None
        self._turn, self._is_closed = threading.Lock(), False

    def call(
        self, function: Callable[Args, Result], *args: Args.args, **kwargs: Args.kwargs
    ) -> Result:
        """What the function returns or raises. It and its arguments must pickle."""
        with self._turn, ThreadPoolExecutor(1) as pool:
            process = self._running()
            answer = pool.submit(_exchange, process, (function, args, kwargs))
            try:
                self._watch(process, answer)
                outcome: Result | Exception = answer.result()
            except (OSError, EOFError, pickle.UnpicklingError, psutil.Error) as error:
                self._end()
                raise OverLimitError("its process ended") from error
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        """End the process and any call in progress, and start no other."""
        self._is_closed = True
        self._end()

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _running(self) -> "subprocess.Popen[bytes]":
        if (process := self._process) is None or process.poll() is not None:
            self._end()
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a library's complaint could quote the user's file
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # signals to the server's group are not for it
            )
        if self._is_closed:  # checked last, since it may have been closed meanwhile
            self._end()
            raise OverLimitError("the server is stopping")
        return process

    def _watch(self, process: "subprocess.Popen[bytes]", answer: "Future[Any]") -> None:
        deadline = time.monotonic() + self._seconds
        while not wait([answer], 0.05).done:
            if time.monotonic() > deadline:
                excess = f"it takes over {self._seconds:g} seconds"
            elif psutil.Process(process.pid).memory_info().rss > self._memory:
                excess = f"it takes over {self._memory / 1e6:,.0f} MB of memory"
            else:
                continue
            self._end()
            raise OverLimitError(excess)


def _exchange(process: Any, call: object) -> Any:
    pickle.dump(call, process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)  # from our own process, never from a user


def _answer_calls() -> None:
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout.buffer, sys.stderr

    def answer(function: Callable[..., object], args: Any, kwargs: Any) -> None:
        try:
            outcome = pickle.dumps(function(*args, **kwargs))
        except Exception as error:
            outcome = pickle.dumps(error)
        answers.write(outcome)
        answers.flush()

    # This thread only listens, so it learns at once when the parent is gone.
    pool = ThreadPoolExecutor(1)
    try:
        while True:
            pool.submit(answer, *pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _answer_calls()
