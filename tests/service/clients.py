"""Servers on loopback, and a plain client for them."""

import http.client
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import pytest

from interview_qa.service.server import Server, listen

AGE = "How old are you?"


def fetch(port, path, body=None, **headers):
    content = json.dumps(body) if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, content, headers)
        response = connection.getresponse()
        return response.status, response.read()


def call(port, path, body=None, **headers):
    status, content = fetch(port, path, body, **headers)
    return status, json.loads(content)


def eventually(find, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def program(*names):
    """The path of the first of these programs that is installed. Without one, skips the test."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@contextmanager
def running(app):
    """The port of an app that runs in a thread of this process."""
    ready = threading.Event()
    server = Server(app, ready.set)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            assert ready.wait(60)
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def command(*arguments, port=0):
    """The real command's process, with its `port`, and `hear()` for the next line that it says."""
    line = [sys.executable, "-m", "interview_qa", *map(str, arguments), "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(line, env=os.environ, **pipes) as process:
        process.said = said = queue.Queue()
        listener = threading.Thread(target=lambda: [*map(said.put, process.stdout), said.put(None)])
        listener.start()
        process.hear = lambda: said.get(timeout=120)
        try:
            before = []
            while not (ready := re.search(r"on http://127.0.0.1:(\d+)", "".join(before))):
                before.append(process.hear())
                assert before[-1] is not None, before
            process.port = int(ready[1])
            yield process
        finally:
            process.terminate()
            listener.join()
