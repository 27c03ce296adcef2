"""What the service and the review server both are: a guarded app that serves the page."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.routing import APIRoute

from interview_qa.errors import USER_ERRORS
from interview_qa.look import STYLESHEET
from interview_qa.service import schemas
from interview_qa.service.access import AccessControl
from interview_qa.service.bodies import MAX_BYTES, Bodies, Endpoint, json_response

_PAGE = Path(__file__).with_name("page")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Site(FastAPI):
    """Without a token, it answers only to loopback host names and to its own pages."""

    def __init__(self, token: str | None) -> None:
        super().__init__(
            title="interview-qa",
            version=metadata.version("interview-qa"),
            docs_url=None,  # the usual documentation pages load scripts from elsewhere
            redoc_url=None,
            exception_handlers=dict.fromkeys(USER_ERRORS, _refuse),
            lifespan=self._running,
        )
        self.at_stop = ExitStack()
        self._bodies = Bodies()
        self._files = {f"/{path.name}": path for path in [*_PAGE.iterdir(), STYLESHEET]}
        self._files["/"] = self._files.pop("/index.html")
        self.add_middleware(AccessControl, token=token, open_paths={*self._files, "/health"})

    def add_post(
        self,
        path: str,
        endpoint: Endpoint,
        answer: type | None = None,
        takes: dict[str, Any] | None = None,
        *,
        most: int = MAX_BYTES,
    ) -> None:
        """Add an endpoint that gets the request and its whole body, of at `most` so many bytes.

        With what it `takes` and its `answer`, it is described in /openapi.json.
        """

        async def respond(request: Request) -> Response:
            try:
                return await self._bodies.pass_on(request, endpoint, most)
            except asyncio.CancelledError:
                raise HTTPException(503, "The service is stopping.") from None

        self.router.add_api_route(
            path,
            respond,
            methods=["POST"],
            name=endpoint.__name__,
            description=endpoint.__doc__,
            response_model=answer,
            responses=schemas.PROBLEMS,
            openapi_extra=takes,
            include_in_schema=takes is not None,
            route_class_override=_Direct,
        )

    def add_page(self, mode: Literal["service", "sitting"]) -> None:
        """Add the page in one of its modes. Call it last, since routes are tried in order."""

        @self.get("/health")
        async def health() -> schemas.Health:
            return schemas.Health(status="ok")

        for address, path in self._files.items():
            content = path.read_bytes().replace(b'data-mode=""', b'data-mode="%s"' % mode.encode())
            self.add_route(address, _file(content, path.suffix), include_in_schema=False)

    @asynccontextmanager
    async def _running(self, app: FastAPI) -> AsyncIterator[None]:
        with self.at_stop:
            yield


class _Direct(APIRoute):
    """Spares an endpoint that reads its own request FastAPI's search for parameters."""

    def get_route_handler(self) -> Any:
        return self.endpoint


async def _refuse(request: Request, error: Exception) -> Response:
    return json_response({"detail": str(error)}, 422)


def _file(content: bytes, suffix: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=_MEDIA_TYPES.get(suffix))

    return send
