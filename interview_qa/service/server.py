"""Listen on an address, safely for that address, and stop promptly when told to."""

import ipaddress
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from interview_qa.errors import InputError
from interview_qa.service import bodies

TOKEN_SETTING = "INTERVIEW_QA_TOKEN"
STOP_SECONDS = 8

_FINISHING_SECONDS = 5  # for the requests in progress at a stop
_DOWNLOAD_SECONDS = 300


def token_set() -> str | None:
    """The bearer token in the environment, if any."""
    return os.environ.get(TOKEN_SETTING) or None


def listen(host: str, port: int, *, shared: bool = False) -> socket.socket:
    """A listening socket. Other `shared` ones may listen on the same port."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if token_set() is None and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"Other machines can reach {host}, so set a bearer token in {TOKEN_SETTING} first."
            )
        listener = socket.create_server(address, family=family, backlog=1024, reuse_port=shared)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def url_of(host: str, listener: socket.socket) -> str:
    """The address to open in a browser."""
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def exit_when_terminated() -> None:
    """Make SIGTERM an ordinary exit, so that what is open gets closed."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


class Server(uvicorn.Server):
    """Uvicorn, with time limits on stalled connections and on stopping."""

    def __init__(self, app: ASGIApp, on_ready: Callable[[], object]) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,  # an address can hold a file's name
            timeout_graceful_shutdown=_FINISHING_SECONDS,
            ws="none",
        )
        super().__init__(config)
        self._on_ready = on_ready
        self._idle_since: dict[tuple[Any, Any], float] = {}

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:
            self._close_stalled()
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        # A handler can block the event loop, or leave a thread that Python would wait for.
        last_resort = threading.Timer(STOP_SECONDS, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()

    def _close_stalled(self) -> None:
        """Uvicorn waits for ever for the rest of a request's headers, or for a slow reader."""
        now = time.monotonic()
        connections: list[Any] = list(self.server_state.connections)
        idle = [(c, c.cycle) for c in connections if c.cycle is None or c.cycle.response_complete]
        self._idle_since = {key: self._idle_since.get(key, now) for key in idle}
        for (connection, _), since in self._idle_since.items():
            if now - since > _DOWNLOAD_SECONDS:
                connection.transport.abort()
            elif now - since > bodies.SILENT_SECONDS:
                connection.transport.close()  # once all that was written has been sent
