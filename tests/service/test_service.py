import http.client
import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from interview_qa import read_corpus

AGE = "How old are you?"


@contextmanager
def serving(**environment):
    """A real server's port. It must log nothing of what it is sent."""
    command = [sys.executable, "-m", "interview_qa", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stderr=subprocess.STDOUT,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    ) as server:
        try:
            ready = next(
                line for line in server.stdout if line.startswith("Serving on http://127.0.0.1")
            )
            yield int(ready.split(":")[2].split(".")[0])
        finally:
            server.terminate()
        assert set(server.stdout) <= {"WARNING:  Invalid HTTP request received.\n"}


@pytest.fixture(scope="module")
def port():
    with serving() as port:
        yield port


def call(port, path, body=None, **headers):
    content = json.dumps(body) if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET" if body is None else "POST", path, content, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def test_each_endpoint_gives_the_librarys_answer(port, built_in):
    questions = [AGE, None, "Why\ud800?", "why " * 3000, 'a \\" b']
    expected = [prediction.to_dict() for prediction in built_in.predictions(questions)]
    assert call(port, "/classify", {"questions": questions}) == (200, {"predictions": expected})
    assert (
        "not legal advice"
        in call(port, "/route", {"questions": questions})[1]["replies"][0]["text"]
    )
    assert (
        call(port, "/explain", {"questions": questions})[1]["explanations"][0]["score"]
        == built_in.explain(AGE).score
    )
    assert call(port, "/model")[1]["categories"] == list(built_in.categories)
    assert call(port, "/health") == (200, {"status": "ok"})
    assert (
        len(call(port, "/classify", {"questions": ['"a" \\'] * 10_000})[1]["predictions"]) == 10_000
    )


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/classify", b"{", 400, "not valid JSON"),
        ("/classify", b"[" * 100_000, 400, "not valid JSON"),
        ("/classify", {"questions": AGE}, 422, "Expected `array`"),
        ("/classify", {"questions": [1]}, 422, "questions[0]"),
        ("/classify", {"question": AGE}, 422, "`question`"),
        ("/classify", {"\ud800": 1}, 400, "not valid JSON"),
        ("/route", {"questions": [None] * 10_001}, 413, "10,000 questions"),
        ("/review?name=a.csv", b"foo,bar\n1,2", 422, "no question column"),
        ("/review?encoding=idna", b"xn--\xff", 422, "cannot read it as idna"),
        ("/review?encoding=unicode_escape", b"Why \\ud800?", 422, "cannot read it as"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_gets_a_4xx_that_names_the_cause(port, path, body, status, cause):
    answer = call(port, path, body)
    assert answer[0] == status
    assert cause in answer[1]["detail"]


@pytest.mark.parametrize(
    ("start", "length"),
    [(b"{", 10_000_001), (b'{"questions": [' + b'"a",' * 10_100, 9_000_000)],
    ids=["bytes", "questions"],
)
def test_oversized_bodies_are_refused_before_they_end(port, start, length):
    assert call(port, "/classify", start, **{"Content-Length": str(length)})[0] == 413


def test_a_body_of_undeclared_length_is_limited_too(port):
    assert call(port, "/classify", iter([b" " * 1_000_000] * 10 + [b"{}"]))[0] == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Origin": "https://example.org"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(port, headers, status):
    assert call(port, "/model", **headers)[0] == status


def test_a_token_is_required_once_set(page):
    with serving(INTERVIEW_QA_TOKEN="open-sesame") as port:
        assert call(port, "/classify", {"questions": []})[0] == 401
        assert call(port, "/model", Authorization="Bearer wrong")[0] == 401
        assert (
            call(port, "/model", Authorization="Bearer open-sesame", Host="example.org")[0] == 200
        )
        page.goto(f"http://127.0.0.1:{port}")
        page.fill("#token", "open-sesame")
        page.keyboard.press("Enter")
        expect(page.locator("#model")).to_contain_text("13 categories")


def test_schemathesis_finds_no_server_error_or_undocumented_answer(port):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"http://127.0.0.1:{port}/openapi.json",
    ]
    done = subprocess.run(
        [*command, "--checks", checks, "--max-examples", "25", "--seed", "0"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert "Tested: 6" in done.stdout


def test_the_page_answers_a_question(port, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"http://127.0.0.1:{port}")
    page.fill("#question", AGE)
    expect(page.locator("#category")).to_have_text("sensitive")
    expect(page.locator("#words")).to_contain_text("old")
    assert not any(url.endswith("/route") for url in requests)
    page.keyboard.press("Enter")
    expect(page.locator("#reply")).to_contain_text("not legal advice")
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in requests)


def test_reviewing_10000_rows_from_the_keyboard(port, page):
    odd = ["xqzv <img src=x> plorb", '=1+1 "zzkq"']
    rows = [f"{n:05},{AGE}" for n in range(9998)] + [f"x,{question}" for question in odd]
    Path("bank.csv").write_text("\n".join(["id,question", *rows]))
    page.goto(f"http://127.0.0.1:{port}")
    page.set_input_files("#file", "bank.csv")
    expect(page.locator("#progress")).to_have_text("bank.csv: 0 of 10,000 reviewed")
    first, second = page.locator("#rows .text").all_inner_texts()[:2]
    assert {first, second} == set(odd)
    page.keyboard.type("cod\nsmall talk\nlogi\n")
    page.keyboard.press("Control+z")
    expect(page.locator("#progress")).to_contain_text("2 of")

    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    with page.expect_download() as download:
        page.click("#download")
    corpus = read_corpus(download.value.path())
    assert dict(zip(corpus["question"], corpus["category"], strict=True)) == {
        AGE: "sensitive",
        first: "coding",
        second: "small talk",
    }
    assert corpus["id"][:2].tolist() == ["00000", "00001"]
    assert corpus["labelled_by"].value_counts().to_dict() == {"model": 9998, "reviewer": 2}
