"""The review command's endpoints. They serve only its page, and change only by POST."""

from collections.abc import Callable

import anyio
from fastapi import FastAPI, Request, Response

from interview_qa.categorizer import Categorizer
from interview_qa.service import schemas
from interview_qa.service.bodies import MAX_HELD_BYTES, json_response, parse
from interview_qa.service.review.background import Background
from interview_qa.service.review.export import Labels, download, export
from interview_qa.service.review.files import options_of
from interview_qa.service.review.sitting import Sitting, StaleError
from interview_qa.service.site import Site


def review_app(sitting: Sitting, start: Categorizer, *, token: str | None = None) -> FastAPI:
    """The app for one sitting, guarded as the service is. `start` makes the first suggestions."""
    app, background = Site(token), Background(sitting, start)
    app.at_stop.callback(background.close)
    app.add_exception_handler(StaleError, lambda _, e: json_response({"detail": str(e)}, 409))

    def post(path: str) -> Callable[[Callable[[Request, bytes], Response]], None]:
        def add(work: Callable[[Request, bytes], Response]) -> None:
            async def in_thread(request: Request, body: bytes) -> Response:
                return await anyio.to_thread.run_sync(work, request, body)

            app.add_post(path, in_thread, most=MAX_HELD_BYTES)

        return add

    @post("/review/decisions")
    def decide(request: Request, body: bytes) -> Response:
        return json_response({"revision": sitting.decide(parse(body, Labels))})

    @post("/review/reading")
    def read_again(request: Request, body: bytes) -> Response:
        sitting.read_again(parse(body, int), options_of(request.query_params))
        return json_response({})

    @post("/review/export")
    def export_rows(request: Request, body: bytes) -> Response:
        labels = parse(body, Labels)
        with sitting.lock:
            sitting.check(labels)
            files = sitting.files
        return download(*export(files, labels))

    @post("/review/model")
    def save_model(request: Request, body: bytes) -> Response:
        return json_response({"path": str(background.save_model())})

    @app.get("/model")
    def model() -> Response:
        return json_response(schemas.ModelInformation.of(start).model_dump())

    @app.get("/review/files")
    def files() -> Response:
        with sitting.lock:
            edition, files = sitting.edition, sitting.files
        return json_response({"edition": edition, "files": [file.describe() for file in files]})

    @app.get("/review/decisions")
    def decisions() -> Response:
        with sitting.lock:
            state = {"edition": sitting.edition, "revision": sitting.revision}
            return json_response(state | {"decisions": list(sitting.decisions().items())})

    @app.get("/review/progress")
    async def progress() -> Response:
        return json_response(
            {
                "edition": sitting.edition,
                "revision": sitting.revision,
                "lesson": background.lesson,
                "learning": background.is_behind,
                "problem": background.problem,
            }
        )

    @app.get("/review/opinions")
    async def opinions() -> Response:
        return Response(background.opinions, media_type="application/json")

    app.add_page("sitting")
    return app
