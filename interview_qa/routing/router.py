"""Hand each question to the handler of its category."""

import asyncio
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from interview_qa.categorizer import Categorizer
from interview_qa.errors import RouterError
from interview_qa.prediction import Prediction

Handler = Callable[[Prediction], Any]
SomeHandler = TypeVar("SomeHandler", bound=Handler)

_AWAITED_AT_ONCE = 32


@dataclass(frozen=True)
class HandlerFailure:
    """In the results of `route_many`, stands where a handler raised."""

    prediction: Prediction
    error: Exception

    def __str__(self) -> str:
        return f"{type(self.error).__name__}: {self.error}"


class Router:
    """The fallback gets abstentions, and categories with no handler. Any handler may be async."""

    def __init__(self, categorizer: Categorizer, fallback: Handler | None = None) -> None:
        if isinstance(categorizer, str | os.PathLike):
            raise RouterError("A router takes a categorizer: Router(Categorizer.load(model)).")
        if not (fallback is None or callable(fallback)):
            raise RouterError(f"A fallback is a function of a prediction, but got {fallback!r}.")
        self.categorizer, self.fallback = categorizer, fallback
        self._handlers: dict[str, Handler] = {}

    def handler(self, *categories: str) -> Callable[[SomeHandler], SomeHandler]:
        """A decorator that makes a function the handler of these categories."""
        if not categories or not all(isinstance(category, str) for category in categories):
            raise RouterError('Name the categories to handle: @router.handler("coding").')
        self._refuse_unknown(categories)

        def register(function: SomeHandler) -> SomeHandler:
            if taken := [category for category in categories if category in self._handlers]:
                raise RouterError(f"The category {taken[0]!r} already has a handler.")
            self._handlers |= dict.fromkeys(categories, function)
            return function

        return register

    def with_categorizer(self, categorizer: Categorizer) -> "Router":
        """The same handlers behind another model."""
        router = Router(categorizer, self.fallback)
        for category, handler in self._handlers.items():
            router.handler(category)(handler)
        return router

    def check(self) -> None:
        """Raise unless every category has somewhere to go. Routing does this first."""
        if self.fallback is None and len(self._handlers) < len(self.categorizer.categories):
            missing = [name for name in self.categorizer.categories if name not in self._handlers]
            raise RouterError(f"No handler for: {', '.join(missing)}. Add them, or a fallback.")

    def route(self, question: str) -> Any:
        """What the handler returns, or raises."""
        self.check()
        return _unwrapped(self.dispatch([self.categorizer.classify(question)]))

    def route_many(self, questions: Iterable[object]) -> list[Any]:
        """What each handler returns, in order, or a `HandlerFailure` where one raised."""
        self.check()
        return self.dispatch(self.categorizer.predictions(questions))

    async def route_async(self, question: str) -> Any:
        self.check()
        prediction = await asyncio.to_thread(self.categorizer.classify, question)
        return _unwrapped(await self.dispatch_async([prediction]))

    async def route_many_async(self, questions: Iterable[object]) -> list[Any]:
        self.check()
        predictions = await asyncio.to_thread(self.categorizer.predictions, questions)
        return await self.dispatch_async(predictions)

    def dispatch(self, predictions: Sequence[Prediction]) -> list[Any]:
        """As `route_many`, for questions that are already classified."""
        replies = self._call_handlers(predictions)
        if not any(map(inspect.isawaitable, replies)):
            return replies
        # In a thread of its own, since the caller's may have a loop already, as in a notebook.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, _awaited(predictions, replies)).result()

    async def dispatch_async(self, predictions: Sequence[Prediction]) -> list[Any]:
        return await _awaited(
            predictions, await asyncio.to_thread(self._call_handlers, predictions)
        )

    def _call_handlers(self, predictions: Sequence[Prediction]) -> list[Any]:
        replies = []
        for prediction in predictions:
            answered = prediction.abstain_reason is None
            handler = self._handlers.get(prediction.category or "") if answered else None
            try:
                replies.append((handler or self.fallback or _no_fallback)(prediction))
            except Exception as error:
                replies.append(HandlerFailure(prediction, error))
        return replies

    def _refuse_unknown(self, categories: Sequence[str]) -> None:
        known = self.categorizer.categories
        if unknown := [category for category in categories if category not in known]:
            raise RouterError(
                f"The model has no category {unknown[0]!r}. It has: {', '.join(known)}."
            )


async def _awaited(predictions: Sequence[Prediction], replies: list[Any]) -> list[Any]:
    pending = (position for position, reply in enumerate(replies) if inspect.isawaitable(reply))

    async def work() -> None:
        for position in pending:
            try:
                replies[position] = await replies[position]
            except Exception as error:
                replies[position] = HandlerFailure(predictions[position], error)

    await asyncio.gather(*(work() for _ in range(min(_AWAITED_AT_ONCE, len(replies)))))
    return replies


def _unwrapped(replies: list[Any]) -> Any:
    (reply,) = replies
    if isinstance(reply, HandlerFailure):
        raise reply.error
    return reply


def _no_fallback(prediction: Prediction) -> None:
    raise RouterError(
        f"The model abstained ({prediction.abstain_reason}), and there is no fallback."
    )
