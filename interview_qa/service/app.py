"""The service's endpoints. It stores nothing and logs no question."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from fastapi import FastAPI, HTTPException, Request, Response

from featurizers.engine.kernels import expect_work
from interview_qa.categorizer import Categorizer
from interview_qa.prediction import Prediction
from interview_qa.routing.replies import reply_record
from interview_qa.routing.router import Router
from interview_qa.service import schemas
from interview_qa.service.bodies import MAX_QUESTIONS, json_response, parse
from interview_qa.service.metrics import Metrics
from interview_qa.service.review.dropped import DroppedFiles
from interview_qa.service.site import Site

Result = TypeVar("Result")

HANDLER_SECONDS = 30

_SMALL_BODY = 1000  # bytes; quicker to answer at once than to hand to a thread
_MAX_EXPLAINED = 100


def create_app(router: Router, *, token: str | None = None) -> FastAPI:
    """The service as an ASGI app. Without a token, it answers only to loopback host names.

    Handlers get the router's `timeout`, or 30 seconds if it has none.
    """
    return Service(router, token=token).app


class Service:
    """Each request is answered wholly by the router that was current when it arrived."""

    def __init__(self, router: Router, *, token: str | None) -> None:
        self.take_up(router)
        self.metrics = Metrics()
        self.app = app = Site(token)
        app.add_middleware(self.metrics.timing)
        self._threads = anyio.CapacityLimiter(2)  # more would only take turns from the event loop
        for endpoint, answer in [
            (self.classify, schemas.Predictions),
            (self.route, schemas.Replies),
            (self.explain, schemas.Explanations),
        ]:
            app.add_post(f"/{endpoint.__name__}", endpoint, answer, schemas.QUESTIONS_BODY)
        DroppedFiles(lambda: self._current.categorizer).add_to(app)
        app.get("/model", responses=schemas.PROBLEMS)(self.model)
        app.get("/metrics", responses=schemas.PROBLEMS | schemas.TEXT, response_class=Response)(
            self.metrics.response
        )
        app.add_page("service")

    def take_up(self, router: Router) -> None:
        """Answer further requests with this router, once it has shown that it works."""
        router.check()
        expect_work()
        router.categorizer.explain("Warm up, so (e.g.) no request waits for spaCy or the compiler.")
        self._current = router.with_timeout(router.timeout or HANDLER_SECONDS)

    async def classify(self, request: Request, body: bytes) -> Response:
        """A prediction for each question, in order."""
        categorizer = self._current.categorizer

        def work() -> Response:
            predictions = self._predictions(categorizer, body)
            return json_response({"predictions": [each.to_dict() for each in predictions]})

        is_quick = len(body) < _SMALL_BODY and categorizer.record.preset == "fast"
        return work() if is_quick else await self._in_thread(work)

    async def route(self, request: Request, body: bytes) -> Response:
        """Each question's prediction, and its handler's reply or error."""
        router = self._current
        predictions = await self._in_thread(lambda: self._predictions(router.categorizer, body))
        replies = await router.dispatch_async(predictions)
        return await self._in_thread(
            lambda: json_response({"replies": list(map(reply_record, predictions, replies))})
        )

    async def explain(self, request: Request, body: bytes) -> Response:
        """The features behind each prediction, for up to 100 questions."""
        categorizer = self._current.categorizer

        def work() -> Response:
            explanations = categorizer.explain_many(**_arguments(body, _MAX_EXPLAINED))
            return json_response({"explanations": [each.to_dict() for each in explanations]})

        return await self._in_thread(work)

    async def model(self) -> schemas.ModelInformation:
        """The model's categories, and the record of its training."""
        return schemas.ModelInformation.of(self._current.categorizer)

    def _predictions(self, categorizer: Categorizer, body: bytes) -> list[Prediction]:
        predictions = categorizer.predictions(**_arguments(body, MAX_QUESTIONS))
        self.metrics.count(predictions)
        return predictions

    async def _in_thread(self, work: Callable[[], Result]) -> Result:
        return await anyio.to_thread.run_sync(work, limiter=self._threads)


def _arguments(body: bytes, most: int) -> dict[str, Any]:
    asked = parse(body, schemas.Questions)
    if len(asked.questions) > most:
        raise HTTPException(413, f"This request holds at most {most:,} questions.")
    return {"questions": asked.questions, "asked_by": asked.asked_by, "groups": asked.groups}
