"""Run the service in one process or in several, and read the model again on SIGHUP."""

import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from interview_qa.errors import USER_ERRORS, InputError
from interview_qa.routing.router import Router
from interview_qa.service import server
from interview_qa.service.app import Service
from interview_qa.service.metrics import SHARED_FOLDER_SETTING

_RETRY_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """What to serve, and where. Workers are sent it, so its functions must pickle."""

    load: Callable[[], Router]
    host: str
    port: int
    tell: Callable[[str], object]


def run(job: Job, n_workers: int) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    server.exit_when_terminated()
    with server.listen(job.host, job.port) as listener:
        ready = f"Serving on {server.url_of(job.host, listener)}. Ctrl-C stops it."
        if n_workers == 1:
            _serve(job, listener, lambda: job.tell(ready))
        else:
            with tempfile.TemporaryDirectory(prefix="interview-qa-metrics-") as folder:
                os.environ[SHARED_FOLDER_SETTING] = folder
                _supervise(job, listener, n_workers, ready)


def _serve(job: Job, place: socket.socket | int, on_ready: Callable[[], object]) -> None:
    """Be one worker, on a listener or on a port that it shares."""
    asked = _hangups()
    service = Service(job.load(), token=server.token_set())
    threading.Thread(target=_reload_when, args=(asked, job, service), daemon=True).start()
    listener = server.listen(job.host, place, shared=True) if isinstance(place, int) else place
    server.Server(service.app, on_ready).run([listener])


def _hangups() -> threading.Event:
    asked = threading.Event()
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, lambda *_: asked.set())
    return asked


def _reload_when(asked: threading.Event, job: Job, service: Service) -> None:
    while asked.wait():
        asked.clear()
        try:
            service.take_up(job.load())
        except (Exception, SystemExit) as error:  # loading may run the user's code
            service.metrics.reloads.labels("failed").inc()
            job.tell(f"Kept the old model, since the new one cannot be used. {error}")
        else:
            service.metrics.reloads.labels("done").inc()
            job.tell("Reloaded the model.")


def _supervise(job: Job, listener: socket.socket, n_workers: int, ready: str) -> None:
    place: socket.socket | int = listener
    if sys.platform == "linux":
        # From one listener, the first worker to wake takes a whole burst of connections. With
        # one each, Linux deals them out.
        place = listener.getsockname()[1]
        listener.close()
    asked = _hangups()
    workers: list[BaseProcess] = []
    try:
        _start(job, place, n_workers, workers)
        job.tell(ready)
        while True:
            time.sleep(0.1)
            workers[:] = [worker for worker in workers if worker.is_alive()]
            if asked.is_set():
                asked.clear()
                for pid in filter(None, (worker.pid for worker in workers)):
                    os.kill(pid, signal.SIGHUP)
            if len(workers) < n_workers:
                job.tell("A worker ended. Starting another.")
                try:
                    _start(job, place, n_workers - len(workers), workers)
                except InputError as error:
                    job.tell(f"It could not start. {error}")
                    time.sleep(_RETRY_SECONDS)
    finally:
        _stop(workers)


def _start(job: Job, place: socket.socket | int, count: int, workers: list[BaseProcess]) -> None:
    """Add to `workers`, and wait until the new ones answer requests."""
    context, reports = multiprocessing.get_context("spawn"), []
    for _ in range(count):
        ours, theirs = context.Pipe(duplex=False)
        with theirs:
            worker = context.Process(target=_work, args=(job, place, theirs))
            worker.start()
        workers.append(worker)
        reports.append(ours)
    for report in reports:
        problem = "A worker ended while it was starting."
        with report, suppress(EOFError):
            problem = report.recv()
        if problem:
            raise InputError(problem)


def _work(job: Job, place: socket.socket | int, report: Connection) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    server.exit_when_terminated()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            _serve(job, place, lambda: report.send(""))
        except USER_ERRORS as error:
            report.send(str(error))


def _end_with_supervisor() -> None:
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _stop(workers: list[BaseProcess]) -> None:
    deadline = time.monotonic() + server.STOP_SECONDS + 1
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()
