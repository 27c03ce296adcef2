"""Read a request's body within the limits, and say plainly what is wrong with it."""

import json
from typing import TypeVar

import msgspec
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

MAX_BYTES = 10_000_000
MAX_QUESTIONS = 10_000

Shape = TypeVar("Shape")

_KEYS_ALLOWED = 8


def too_many_questions() -> HTTPException:
    return HTTPException(413, f"A request holds at most {MAX_QUESTIONS:,} questions.")


async def read_body(request: Request, *, is_json: bool) -> bytes:
    """Stops reading as soon as a limit is passed."""
    too_large = f"A request's body is at most {MAX_BYTES:,} bytes."
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise HTTPException(413, too_large)
    body, quotes, escape = bytearray(), 0, b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BYTES:
                raise HTTPException(413, too_large)
            if is_json:  # each string has two quotes that are not escaped
                plain = (escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
                quotes, escape = quotes + plain.count(b'"'), b"\\" * plain.endswith(b"\\")
                if quotes > 2 * (MAX_QUESTIONS + _KEYS_ALLOWED):
                    raise too_many_questions()
    except ClientDisconnect as error:
        raise HTTPException(400, "The request ended early.") from error
    return bytes(body)


def parse(body: bytes, shape: type[Shape]) -> Shape:
    try:
        # Python's parser takes half a surrogate pair, which a browser can send and msgspec refuses.
        return msgspec.convert(json.loads(body), shape)
    except msgspec.ValidationError as error:
        raise HTTPException(422, str(error)) from error
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not valid JSON: {error}") from error
