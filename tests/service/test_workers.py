"""The serve command as a real process."""

import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.service.clients import AGE, call, command, eventually
from tests.service.test_metrics import figures

BODY = {"questions": [AGE]}
HANGING = """
import pathlib, time
from interview_qa import Categorizer, Router

def hang(prediction):
    pathlib.Path("called").touch()
    time.sleep(600)

router = Router(Categorizer.load(), hang)
"""


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory, small):
    model = small.save(tmp_path_factory.mktemp("served") / "model.safetensors")
    with command("serve", "-m", model, "--workers", 2) as server:
        server.model = model
        yield server
        workers = workers_of(server)
    assert server.returncode == 0
    assert not any(worker.is_running() for worker in workers)
    assert server.hear() is None  # it logged nothing else


def workers_of(server):
    children = psutil.Process(server.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def reload(server):
    server.send_signal(signal.SIGHUP)
    return server.hear() + server.hear()


def test_the_figures_are_those_of_all_workers(two_workers):
    for _ in range(30):
        call(two_workers.port, "/explain", BODY)
    assert figures(two_workers.port)["requests_total", "/explain", "200"] == 30


def test_sighup_takes_up_a_new_model_without_dropping_a_request(two_workers, built_in):
    port, done = two_workers.port, threading.Event()

    def ask_on():
        return {call(port, "/classify", BODY)[0] for _ in iter(done.is_set, True)}

    with ThreadPoolExecutor(2) as pool:
        loads = [pool.submit(ask_on) for _ in range(2)]
        built_in.save(two_workers.model)
        said = reload(two_workers)
        done.set()
    assert said.count("Reloaded") == 2
    assert [load.result() for load in loads] == [{200}, {200}]
    assert {len(call(port, "/model")[1]["categories"]) for _ in range(20)} == {13}


def test_a_damaged_model_leaves_the_old_one_serving(two_workers):
    before, whole = call(two_workers.port, "/classify", BODY), two_workers.model.read_bytes()
    two_workers.model.write_bytes(whole[:-100])
    said = reload(two_workers)
    two_workers.model.write_bytes(whole)
    assert said.count("Kept the old model") == 2
    assert call(two_workers.port, "/classify", BODY) == before
    assert figures(two_workers.port)["reloads_total", "failed"] == 2


def test_a_worker_that_dies_is_replaced(two_workers):
    workers_of(two_workers)[0].kill()
    assert "Starting another" in two_workers.hear()
    assert call(two_workers.port, "/classify", BODY)[0] == 200
    eventually(lambda: [len(w.net_connections()) > 0 for w in workers_of(two_workers)] == [1, 1])


def test_a_port_that_workers_share_is_still_taken(two_workers, cli):
    refusal = cli("serve", "--port", two_workers.port, "--workers", 2, status=2)
    assert "Cannot listen" in refusal.stderr


def test_it_stops_cleanly_despite_a_hung_handler_and_a_half_sent_request():
    Path("bot.py").write_text(HANGING)
    with (
        command("serve", "--handlers", "bot:router") as server,
        socket.create_connection(("127.0.0.1", server.port)) as half_sent,
        ThreadPoolExecutor(1) as pool,
    ):
        half_sent.sendall(b"POST /route HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        hung = pool.submit(call, server.port, "/route", BODY)
        eventually(Path("called").exists)
        server.terminate()
        assert server.wait(30) == 0
    assert hung.result() == (503, {"detail": "The service is stopping."})
    assert "Traceback" not in "".join(iter(server.hear, None))
