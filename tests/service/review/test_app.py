import http.client
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.service.clients import call, command, eventually

BANK = Path("bank.txt")


@pytest.fixture(autouse=True)
def bank(in_scratch_folder):
    BANK.write_text("".join(f"Why number {number}?\n" for number in range(3000)))


def decide(port, decisions, **headers):
    edition = call(port, "/review/progress")[1]["edition"]
    return call(port, "/review/decisions", {"edition": edition, "decisions": decisions}, **headers)


def test_kill_9_loses_no_acknowledged_label_and_leaves_no_process(reviewing):
    before, acknowledged, enough = BANK.read_bytes(), [], threading.Event()

    def label_on(port):
        with suppress(OSError, http.client.HTTPException, ValueError):
            for position in range(3000):
                decision = [position, [f"c{position % 3}"] if position % 5 else []]
                assert decide(port, [decision])[0] == 200
                acknowledged.append(decision)
                if position == 40:
                    enough.set()

    with command("review", BANK) as server, ThreadPoolExecutor(1) as pool:
        pool.submit(label_on, server.port)
        assert enough.wait(120)
        (learner,) = psutil.Process(server.pid).children()
        server.kill()
    with reviewing(BANK) as port:
        kept = call(port, "/review/decisions")[1]["decisions"]
    assert kept[: len(acknowledged)] == acknowledged
    assert BANK.read_bytes() == before
    with suppress(psutil.NoSuchProcess):
        eventually(lambda: learner.status() == psutil.STATUS_ZOMBIE)


def test_other_sites_pages_can_neither_read_nor_change_anything(reviewing):
    with reviewing(BANK) as port:
        for headers in [{"Origin": "https://example.org"}, {"Host": "example.org"}]:
            assert decide(port, [[0, ["a"]]], **headers)[0] == 403
            assert call(port, "/review/model", b"", **headers)[0] == 403
            assert call(port, "/review/files", **headers)[0] == 403
        assert call(port, "/review/decisions")[1]["decisions"] == []


def test_a_token_guards_the_rows(reviewing):
    with reviewing(BANK, token="open-sesame") as port:
        assert call(port, "/review/files")[0] == 401


def test_a_bad_change_is_refused_whole(reviewing):
    with reviewing(BANK) as port:
        for bad in [[3000, ["a"]], [-1, ["a"]], [1, [" "]], [1, ["\ud800"]], [1, "a"]]:
            assert decide(port, [[0, ["a"]], bad])[0] in (400, 422)
        assert call(port, "/review/decisions", {"decisions": [[0, ["a"]]]})[0] == 409
        assert call(port, "/review/decisions")[1]["decisions"] == []
