"""The service under load on loopback, against an empty FastAPI endpoint. Needs `wrk`."""

import http.client
import json
import re
import socket
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.measuring import COMMAND, output_of, seconds, show

_EMPTY = """
import sys, fastapi, uvicorn
app = fastapi.FastAPI()
@app.post("/classify")
async def empty(): return {}
@app.get("/health")
async def health(): return {}
uvicorn.run(app, port=int(sys.argv[2]), log_level="warning", access_log=False)
"""
_SCRIPT = """
local requests, n = {}, 0
init = function(args)
  local headers = {["Content-Type"] = "application/json"}
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", "/classify", headers, body)
  end
end
request = function() n = n % #requests + 1; return requests[n] end
"""


def fetch(port: int, path: str, body: str | None = None) -> bytes:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, body)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(response.read())
        return response.read()


@contextmanager
def serving(*command: str) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                try:
                    fetch(port, "/health")
                    break
                except ConnectionError:
                    time.sleep(0.2)
            yield port, psutil.Process(server.pid)
        finally:
            server.terminate()


def run(options: Namespace, folder: Path) -> None:
    script, bodies, rows = folder / "post.lua", folder / "bodies", []
    script.write_text(_SCRIPT)
    bodies.write_text("\n".join(json.dumps({"questions": [q]}) for q in options.questions[:5000]))

    def load(port: int, duration: int) -> tuple[float, int]:
        output = output_of(
            "wrk",
            "-t1",
            "-c16",
            f"-d{duration}s",
            "-s",
            script,
            f"http://127.0.0.1:{port}",
            "--",
            bodies,
        )
        errors = re.findall(r"\d+", " ".join(re.findall(r"(?:errors|responses):(.*)", output)))
        return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0]), sum(map(int, errors))

    with serving(sys.executable, "-c", _EMPTY) as empty, serving(*COMMAND, "serve") as ours:
        servers = {"Empty endpoint": empty, "POST /classify": ours}
        for port, _ in servers.values():
            load(port, 2)
        before = {name: server.memory_info().rss / 1e6 for name, (_, server) in servers.items()}
        # In turns, so that a noisy spell hits both alike.
        turns = [{name: load(port, 2) for name, (port, _) in servers.items()} for _ in range(15)]
        for name, (port, server) in servers.items():
            rates, errors = zip(*(turn[name] for turn in turns), strict=True)
            memory = before[name], server.memory_info().rss / 1e6
            wait = 1000 * _slowest_health_check(port, options.questions)
            rows.append([name, statistics.fmean(rates), sum(errors), *memory, wait])
    header = [
        "Requests/s",
        "Errors",
        "MB before",
        "MB after",
        "Slowest health check beside large batches, ms",
    ]
    show("16 connections for 30 seconds", ["Server", *header], rows)


def _slowest_health_check(port: int, questions: list[str]) -> float:
    body, waits = json.dumps({"questions": questions[-10_000:]}), []
    with ThreadPoolExecutor(2) as pool:
        batches = [pool.submit(fetch, port, "/classify", body) for _ in range(20)]
        while not waits or not batches[-1].done():
            waits.append(seconds(fetch, port, "/health"))
    return max(waits)
