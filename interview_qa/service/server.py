"""Listen on an address, safely for that address."""

import ipaddress
import socket
from collections.abc import Callable

import uvicorn

from interview_qa.errors import InputError
from interview_qa.routing.router import Router
from interview_qa.service.app import create_app

TOKEN_SETTING = "INTERVIEW_QA_TOKEN"


def run(
    router: Router, host: str, port: int, token: str | None, on_ready: Callable[[str], object]
) -> None:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if token is None and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"Other machines can reach {host}, so set a bearer token in {TOKEN_SETTING} first."
            )
        listener = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    with listener:
        # No access log, since an address can hold a file's name.
        config = uvicorn.Config(
            create_app(router, token=token), log_level="warning", access_log=False
        )
        on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
