"""Read a request's body within the limits, and say plainly what is wrong with it."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
from fastapi import HTTPException, Request, Response

MAX_BYTES = 10_000_000
MAX_QUESTIONS = 10_000
MAX_HELD_BYTES = 100_000_000  # by all the requests of one worker together
UPLOAD_SECONDS = 60
SILENT_SECONDS = 10

Shape = TypeVar("Shape")
Endpoint = Callable[[Request, bytes], Awaitable[Response]]

_ALWAYS_ADMITTED = 65_536  # bytes; the server has buffered as much before it asks


class Bodies:
    """Keeps count of the bytes that the requests in progress hold."""

    def __init__(self) -> None:
        self._held = 0

    async def pass_on(self, request: Request, endpoint: Endpoint, most: int) -> Response:
        """The endpoint's answer to the whole body. Reading stops as soon as a limit is passed."""
        if int(request.headers.get("content-length", 0)) > most:
            raise _too_large(most)
        deadline = time.monotonic() + UPLOAD_SECONDS
        size, chunks, more = 0, [], True
        try:
            while more:
                chunk, more = await _next_chunk(request, deadline)
                size += len(chunk)
                self._held += len(chunk)
                chunks.append(chunk)
                if size > most:
                    raise _too_large(most)
                if self._held > MAX_HELD_BYTES and size > _ALWAYS_ADMITTED:
                    busy = "Too many large requests are in progress. Try again shortly."
                    raise HTTPException(503, busy, {"Retry-After": "1"})
            body = b"".join(chunks)
            chunks.clear()
            return await endpoint(request, body)
        finally:
            self._held -= size


async def _next_chunk(request: Request, deadline: float) -> tuple[bytes, bool]:
    """Some of the body, and whether more is to come."""
    try:
        async with asyncio.timeout(min(deadline - time.monotonic(), SILENT_SECONDS)):
            message = await request.receive()
    except TimeoutError:
        slow = "The request's body took too long to arrive."
        raise HTTPException(408, slow, {"Connection": "close"}) from None
    if message["type"] == "http.disconnect":
        raise HTTPException(400, "The request ended early.")
    return message.get("body", b""), message.get("more_body", False)


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"A request's body is at most {most:,} bytes.")


def parse(body: bytes, shape: type[Shape]) -> Shape:
    """A JSON body as that shape, or a refusal that says where it differs."""
    try:
        # Python's parser takes half a surrogate pair, which a browser can send and msgspec refuses.
        return msgspec.convert(json.loads(body), shape)
    except msgspec.ValidationError as error:
        raise HTTPException(422, str(error)) from error
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not valid JSON: {error}") from error


def json_response(data: object, status: int = 200) -> Response:
    """In ASCII, so that any text can be sent."""
    return Response(json.dumps(data), status, media_type="application/json")
