"""The service under load on loopback, and the review page's keys. Needs `wrk` and Chromium."""

import csv
import http.client
import json
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path

import numpy as np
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
# From the key's own time stamp to the frame after its work, and to the word that it is saved.
_STOPWATCH = """() => {
  Object.assign(window, { drawn: [], saved: [] });
  let pressed;
  addEventListener("keydown", ({ timeStamp }) => {
    pressed = timeStamp;
    requestAnimationFrame(() => setTimeout(() => drawn.push(performance.now() - timeStamp)));
  });
  const word = document.getElementById("saved");
  const note = () => word.textContent === "Saved" && saved.push(performance.now() - pressed);
  new MutationObserver(note).observe(word, { childList: true });
}"""
_ROWS = 100_000


def fetch(port: int, path: str, body: str | None = None) -> bytes:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, body)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(response.read())
        return response.read()


@contextmanager
def serving(*command: str | Path) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                try:
                    fetch(port, "/health")
                    break
                except ConnectionError:
                    if server.poll() is not None:
                        raise
                    time.sleep(0.2)
            yield port, psutil.Process(server.pid)
        finally:
            server.terminate()


def run(options: Namespace, folder: Path) -> None:
    _beside_an_empty_endpoint(options.questions, folder)
    _two_workers(options.questions, folder)
    _key_presses(options.questions, folder)


class _Load:
    """Requests of `batch` questions each, from 16 connections."""

    def __init__(self, questions: list[str], batch: int, folder: Path) -> None:
        self._script, self._bodies = folder / "post.lua", folder / f"bodies-{batch}"
        self._script.write_text(_SCRIPT)
        starts = range(0, min(len(questions), 5000), batch)
        bodies = (json.dumps({"questions": questions[at : at + batch]}) for at in starts)
        self._bodies.write_text("\n".join(bodies))

    def on(self, port: int, duration: int) -> tuple[float, int]:
        """Requests a second, and errors."""
        settings = ["-t1", "-c16", f"-d{duration}s", "-s", self._script]
        output = output_of("wrk", *settings, f"http://127.0.0.1:{port}", "--", self._bodies)
        errors = re.findall(r"\d+", " ".join(re.findall(r"(?:errors|responses):(.*)", output)))
        return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0]), sum(map(int, errors))

    def in_turns(self, ports: list[int], rounds: int) -> list[tuple[float, int]]:
        """For each port, taking turns so that a noisy spell hits all alike."""
        turns = [[self.on(port, 2) for port in ports] for _ in range(rounds + 1)][1:]
        return [
            (statistics.fmean(rate for rate, _ in runs), sum(errors for _, errors in runs))
            for runs in zip(*turns, strict=True)
        ]


def _beside_an_empty_endpoint(questions: list[str], folder: Path) -> None:
    with serving(sys.executable, "-c", _EMPTY) as empty, serving(*COMMAND, "serve") as ours:
        servers, rows = {"Empty endpoint": empty, "POST /classify": ours}, []
        before = [server.memory_info().rss / 1e6 for _, server in servers.values()]
        results = _Load(questions, 1, folder).in_turns([empty[0], ours[0]], 10)
        for (name, (port, server)), result, held in zip(
            servers.items(), results, before, strict=True
        ):
            after = server.memory_info().rss / 1e6
            rows.append([name, *result, held, after, 1000 * _slowest_health_check(port, questions)])
    header = ["Server", "Requests/s", "Errors", "MB before", "MB after"]
    show("16 connections", [*header, "Slowest health check beside large batches, ms"], rows)


def _two_workers(questions: list[str], folder: Path) -> None:
    with (
        serving(*COMMAND, "serve") as (one, _),
        serving(*COMMAND, "serve", "--workers", "2") as (two, supervisor),
    ):
        rows = []
        for batch in (1, 100):  # with single questions, wrk itself needs much of a core
            (alone, failed), (paired, also) = _Load(questions, batch, folder).in_turns(
                [one, two], 5
            )
            rows.append([batch, alone, paired, paired / alone, failed + also])
        header = ["Questions a request", "One worker, requests/s", "Two", "Ratio", "Errors"]
        show("Workers", header, rows)

        with ThreadPoolExecutor(1) as pool:
            load = pool.submit(_Load(questions, 1, folder).on, two, 15)
            for _ in range(4):
                time.sleep(3)
                supervisor.send_signal(signal.SIGHUP)
        done = re.findall(rb'reloads_total{outcome="done"} (\d+)', fetch(two, "/metrics"))
        header = ["Requests/s", "Errors", "Reloads done, by both workers"]
        show("Four SIGHUPs in 15 seconds of load", header, [[*load.result(), int(done[0])]])


def _key_presses(questions: list[str], folder: Path) -> None:
    from playwright.sync_api import expect, sync_playwright

    bank, rows = folder / "bank.csv", []
    with bank.open("w", encoding="utf-8", newline="") as file:
        numbered = enumerate(islice(cycle(questions), _ROWS))
        csv.writer(file).writerows([("id", "question"), *numbered])
    start = time.perf_counter()
    with serving(*COMMAND, "review", bank) as (port, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{port}")
        waits = []
        for part, text in [("#progress", "0 of"), ("#verdicts", "%")]:
            expect(page.locator(part)).to_contain_text(text, timeout=300_000)
            waits.append(time.perf_counter() - start)
        while json.loads(fetch(port, "/review/progress"))["learning"]:
            time.sleep(0.2)
        waits.append(time.perf_counter() - start)
        page.evaluate(_STOPWATCH)

        def press(keys: list[str]) -> None:
            page.evaluate("drawn.length = saved.length = 0")
            for key in keys:
                page.keyboard.press(key)
                page.wait_for_timeout(150)

        def note(name: str, series: str) -> None:
            times = np.percentile(page.evaluate(series), [50, 99, 100])
            rows.append([name, *map(float, times)])

        press(["Enter"] * 200)
        note("Enter, to the next row drawn", "drawn")
        note("Enter, to the label on disk", "saved")
        press(["/", *[*"what is", *["Backspace"] * 7] * 5])
        note("A letter of a search, to the rows drawn", "drawn")
    title = f"Reviewing {_ROWS:,} rows while the model learns"
    show(title, ["Key press, ms", "Median", "99th percentile", "Slowest"], rows)
    show("Seconds from the command's start", ["Rows", "Guesses", "Order and duplicates"], [waits])


def _slowest_health_check(port: int, questions: list[str]) -> float:
    body, waits = json.dumps({"questions": questions[-10_000:]}), []
    with ThreadPoolExecutor(2) as pool:
        batches = [pool.submit(fetch, port, "/classify", body) for _ in range(20)]
        while not waits or not batches[-1].done():
            waits.append(seconds(fetch, port, "/health"))
    return max(waits)
