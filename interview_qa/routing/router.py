"""Hand each question to the handler of its category."""

import asyncio
import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from interview_qa.categorizer import Categorizer
from interview_qa.errors import RouterError
from interview_qa.prediction import Prediction
from interview_qa.routing.calling import Call, Handler, call_all, call_all_async
from interview_qa.routing.calling import HandlerFailure as HandlerFailure

SomeHandler = TypeVar("SomeHandler", bound=Handler)


class Replies(dict[str | None, Any]):
    """Behind a multi-label model, the reply for each category that applies, likeliest first.

    Where none applies or the model abstains, it holds the fallback's reply under None.
    """


class Router:
    """Sends each question to its category's handler. Any handler may be async.

    The fallback gets abstentions, and categories with no handler. A handler that takes over
    `timeout` seconds fails with `TimeoutError`.
    """

    def __init__(
        self,
        categorizer: Categorizer,
        fallback: Handler | None = None,
        *,
        timeout: float | None = None,
    ) -> None:
        if isinstance(categorizer, str | os.PathLike):
            raise RouterError("A router takes a categorizer: Router(Categorizer.load(model)).")
        if not (fallback is None or callable(fallback)):
            raise RouterError(f"A fallback is a function of a prediction, but got {fallback!r}.")
        if not (timeout is None or 0 < timeout < math.inf):
            raise RouterError(f"`timeout` is a number of seconds above 0, but got {timeout}.")
        self.categorizer, self.fallback, self.timeout = categorizer, fallback, timeout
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
        return self._copy(categorizer, self.timeout)

    def with_timeout(self, timeout: float | None) -> "Router":
        """The same handlers with another time limit, in seconds."""
        return self._copy(self.categorizer, timeout)

    def check(self) -> None:
        """Raise unless every category has somewhere to go. Routing does this first."""
        if self.fallback is None and len(self._handlers) < len(self.categorizer.categories):
            missing = [name for name in self.categorizer.categories if name not in self._handlers]
            raise RouterError(f"No handler for: {', '.join(missing)}. Add them, or a fallback.")

    def route(self, question: str, *, asked_by: str | None = None) -> Any:
        """What the handler returns, or raises. Behind a multi-label model, a dict by category."""
        self.check()
        return _unwrapped(self.dispatch([self.categorizer.classify(question, asked_by=asked_by)]))

    def route_many(self, questions: Iterable[object], **context: Any) -> list[Any]:
        """What each handler returns, in order, or a `HandlerFailure` where one failed.

        `asked_by` and `groups` are those of `Categorizer.classify_many`.
        """
        self.check()
        return self.dispatch(self.categorizer.predictions(questions, **context))

    async def route_async(self, question: str, *, asked_by: str | None = None) -> Any:
        """As `route`, with an async handler on the running loop and a plain one in a thread."""
        self.check()
        prediction = await asyncio.to_thread(self.categorizer.classify, question, asked_by=asked_by)
        return _unwrapped(await self.dispatch_async([prediction]))

    async def route_many_async(self, questions: Iterable[object], **context: Any) -> list[Any]:
        """As `route_many`, with async handlers on the running loop and plain ones in a thread."""
        self.check()
        predictions = await asyncio.to_thread(self.categorizer.predictions, questions, **context)
        return await self.dispatch_async(predictions)

    def dispatch(self, predictions: Sequence[Prediction]) -> list[Any]:
        """As `route_many`, for questions that are already classified."""
        replies = call_all(self._calls(predictions), self.timeout)
        return self._by_question(predictions, replies)

    async def dispatch_async(self, predictions: Sequence[Prediction]) -> list[Any]:
        """As `dispatch`, with async handlers on the running loop and plain ones in a thread."""
        replies = await call_all_async(self._calls(predictions), self.timeout)
        return self._by_question(predictions, replies)

    def _calls(self, predictions: Sequence[Prediction]) -> list[Call]:
        """A handler finds its own category in `category`, though that be not the likeliest."""
        fallback = self.fallback or _no_fallback
        return [
            (
                self._handlers.get(name or "", fallback),
                prediction
                if name in (None, prediction.category)
                else replace(prediction, category=name),
            )
            for prediction in predictions
            for name in _applying(prediction)
        ]

    def _by_question(self, predictions: Sequence[Prediction], replies: list[Any]) -> list[Any]:
        if not self.categorizer.multi_label:
            return replies
        rest = iter(replies)
        return [Replies(zip(_applying(one), rest, strict=False)) for one in predictions]

    def _copy(self, categorizer: Categorizer, timeout: float | None) -> "Router":
        router = Router(categorizer, self.fallback, timeout=timeout)
        for category, handler in self._handlers.items():
            router.handler(category)(handler)
        return router

    def _refuse_unknown(self, categories: Sequence[str]) -> None:
        known = self.categorizer.categories
        if unknown := [category for category in categories if category not in known]:
            raise RouterError(
                f"The model has no category {unknown[0]!r}. It has: {', '.join(known)}."
            )


def _applying(prediction: Prediction) -> Sequence[str | None]:
    return (prediction.abstain_reason is None and prediction.categories) or [None]


def _unwrapped(replies: list[Any]) -> Any:
    (reply,) = replies
    for each in reply.values() if isinstance(reply, Replies) else [reply]:
        if isinstance(each, HandlerFailure):
            raise each.error
    return reply


def _no_fallback(prediction: Prediction) -> None:
    reason = prediction.abstain_reason or "no category applies"
    raise RouterError(f"The model abstained ({reason}), and there is no fallback.")
