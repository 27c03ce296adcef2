"""Who may use the service: holders of the token, or without one, this machine's own pages."""

import functools
import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class AccessControl:
    """Middleware that refuses everyone else. With a token, `open_paths` need none."""

    def __init__(self, app: ASGIApp, token: str | None, open_paths: set[str]) -> None:
        self._app, self._open_paths = app, open_paths
        self._token = token and token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = dict(scope["headers"])
        if self._token:
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            valid = scheme.lower() == b"bearer" and secrets.compare_digest(given, self._token)
            if valid or scope["path"] in self._open_paths:
                return None
            detail = {"detail": "Send the service's token as: Authorization: Bearer TOKEN."}
            return JSONResponse(detail, 401, {"WWW-Authenticate": "Bearer"})
        # A page elsewhere can make a browser call loopback, under its own name or from its origin.
        host = headers.get(b"host", b"")
        if not _is_loopback(host):
            return JSONResponse({"detail": "The Host header must name this machine."}, 403)
        if b"origin" in headers and headers[b"origin"].partition(b"://")[2] != host:
            return JSONResponse({"detail": "Requests from other origins are refused."}, 403)
        return None


@functools.lru_cache(16)
def _is_loopback(host: bytes) -> bool:
    try:
        parts = urlsplit("//" + host.decode())
        if parts.username is not None or parts.netloc != host.decode():
            return False
        return (
            parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname or "").is_loopback
        )
    except ValueError:
        return False
