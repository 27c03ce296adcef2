import socket
import time
from contextlib import ExitStack, suppress

import pytest

from interview_qa.service import bodies
from tests.service.clients import AGE, call, eventually

HEAD = b"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n\r\n"


def connect(port, start):
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(start)
    return connection


def test_an_oversized_body_is_refused_before_it_ends(port):
    assert call(port, "/classify", b"{", **{"Content-Length": "10000001"})[0] == 413


def test_a_body_of_undeclared_length_is_limited_too(port):
    assert call(port, "/classify", iter([b" " * 1_000_000] * 10 + [b"{}"]))[0] == 413


def test_a_body_that_stalls_gets_408(port, monkeypatch):
    monkeypatch.setattr(bodies, "SILENT_SECONDS", 0.2)
    with connect(port, HEAD + b"{") as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 408")


def test_a_body_that_trickles_gets_408(port, monkeypatch):
    monkeypatch.setattr(bodies, "UPLOAD_SECONDS", 0.3)
    with connect(port, HEAD) as connection:
        connection.settimeout(0.05)

        def trickle():
            with suppress(TimeoutError):
                return connection.recv(1000)
            return connection.sendall(b" ")

        assert eventually(trickle).startswith(b"HTTP/1.1 408")


def test_connections_with_no_whole_request_are_closed(port, monkeypatch):
    monkeypatch.setattr(bodies, "SILENT_SECONDS", 0.2)
    with connect(port, b"") as silent, connect(port, HEAD[:30]) as half_sent:
        assert silent.recv(1000) == half_sent.recv(1000) == b""


@pytest.fixture
def crowded(port, monkeypatch):
    """Unfinished uploads that hold nearly all the memory allowed. Closing it ends them."""
    monkeypatch.setattr(bodies, "MAX_HELD_BYTES", 1_000_000)
    with ExitStack() as uploads:
        for _ in range(2):
            uploads.enter_context(connect(port, HEAD + b" " * 499_990))
        assert call(port, "/health")[0] == 200
        yield uploads


def test_large_bodies_are_refused_until_held_memory_is_freed(port, crowded):
    large = b'{"questions": []}'.ljust(70_000)
    time.sleep(1)  # a request that overlaps the crowd's arrival could get the crowd refused instead
    eventually(lambda: call(port, "/classify", large)[0] == 503)
    crowded.close()
    eventually(lambda: call(port, "/classify", large)[0] == 200)


def test_small_bodies_pass_while_memory_is_held(port, crowded):
    assert call(port, "/classify", {"questions": [AGE] * 50})[0] == 200
