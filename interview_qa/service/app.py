"""The endpoints. The service stores nothing and logs no question."""

import json
from collections.abc import Callable
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import anyio
from fastapi import FastAPI, HTTPException, Request, Response
from starlette.routing import Route

from corpora.options import ReadOptions
from featurizers.engine.kernels import expect_work
from interview_qa.errors import USER_ERRORS
from interview_qa.routing.replies import reply_record
from interview_qa.routing.router import Router
from interview_qa.service import schemas
from interview_qa.service.access import AccessControl
from interview_qa.service.bodies import MAX_QUESTIONS, parse, read_body, too_many_questions
from interview_qa.service.review import review

Result = TypeVar("Result")
Endpoint = Callable[..., Any]

_SMALL_BODY = 1000  # bytes; quicker to answer at once than to hand to a thread
_MAX_EXPLAINED = 100
_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    **{f"/{name}": (name, "text/javascript") for name in ("api.js", "page.js", "review.js")},
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(router: Router, *, token: str | None = None) -> FastAPI:
    """Without a token, the app answers only to loopback host names."""
    router.check()
    categorizer = router.categorizer
    expect_work()
    categorizer.explain("Warm up, so (e.g.) no first request waits for spaCy or the compiler.")
    is_fast = categorizer.record.preset == "fast"
    workers = anyio.CapacityLimiter(2)  # more would only take turns from the event loop

    # The usual documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="interview-qa",
        version=metadata.version("interview-qa"),
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(AccessControl, token=token, open_paths=[*_PAGE, "/health"])

    async def in_thread(work: Callable[[], Result]) -> Result:
        try:
            return await anyio.to_thread.run_sync(work, limiter=workers)
        except USER_ERRORS as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from error

    def post(
        path: str, answer: type, body: dict[str, Any] = schemas.QUESTIONS_BODY
    ) -> Callable[[Endpoint], Endpoint]:
        return app.post(path, response_model=answer, responses=schemas.PROBLEMS, openapi_extra=body)

    @post("/classify", schemas.Predictions)
    async def classify(request: Request) -> Response:
        """A prediction for each question, in order."""
        body = await read_body(request, is_json=True)

        def work() -> Response:
            predictions = categorizer.predictions(_questions(body))
            return _json({"predictions": [prediction.to_dict() for prediction in predictions]})

        return work() if is_fast and len(body) < _SMALL_BODY else await in_thread(work)

    # FastAPI's route describes it, but takes as long as the work. A bare one answers first.
    app.router.routes.insert(
        0, Route("/classify", classify, methods=["POST"], include_in_schema=False)
    )

    @post("/route", schemas.Replies)
    async def route(request: Request) -> Response:
        """Each question's prediction, and its handler's reply or error."""
        body = await read_body(request, is_json=True)
        predictions = await in_thread(lambda: categorizer.predictions(_questions(body)))
        replies = await router.dispatch_async(predictions)
        return await in_thread(
            lambda: _json({"replies": list(map(reply_record, predictions, replies))})
        )

    @post("/explain", schemas.Explanations)
    async def explain(request: Request) -> Response:
        """The features behind each prediction, for up to 100 questions."""
        body = await read_body(request, is_json=True)

        def work() -> Response:
            if len(questions := _questions(body)) > _MAX_EXPLAINED:
                raise HTTPException(
                    413, f"At most {_MAX_EXPLAINED} questions are explained at once."
                )
            return _json(
                {"explanations": [e.to_dict() for e in categorizer.explain_many(questions)]}
            )

        return await in_thread(work)

    @post("/review", schemas.Review, schemas.FILE_BODY)
    async def review_file(
        request: Request,
        name: str = "upload",
        question_column: str | None = None,
        category_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Response:
        """The rows of a file in any format that the command reads, each with its prediction."""
        body = await read_body(request, is_json=False)
        options = ReadOptions(
            question_column=question_column,
            category_column=category_column,
            sheet=sheet,
            encoding=encoding,
        )
        return await in_thread(lambda: _json(review(categorizer, body, name, options)))

    @app.get("/model", responses=schemas.PROBLEMS)
    async def model() -> schemas.ModelInformation:
        return schemas.ModelInformation(
            categories=list(categorizer.categories),
            language=categorizer.language,
            threshold=categorizer.threshold,
            record=asdict(categorizer.record),
        )

    @app.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok")

    for path in _PAGE:
        app.add_route(path, _page_file(*_PAGE[path]), include_in_schema=False)
    return app


def _questions(body: bytes) -> list[str | None]:
    questions = parse(body, schemas.Questions).questions
    if len(questions) > MAX_QUESTIONS:
        raise too_many_questions()
    return questions


def _json(data: object) -> Response:
    return Response(json.dumps(data), media_type="application/json")


def _page_file(name: str, media_type: str) -> Callable[[Request], Response]:
    content = (Path(__file__).with_name("page") / name).read_bytes()
    return lambda request: Response(content, headers=_PAGE_HEADERS, media_type=media_type)
