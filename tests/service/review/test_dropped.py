import gzip
from pathlib import Path

import pytest

from interview_qa import guidance_router
from interview_qa.service.app import create_app
from interview_qa.service.review import dropped
from tests.conftest import ROOT
from tests.service.clients import AGE, call, running

CASES = ROOT / "tests" / "cases"


def test_each_row_has_its_prediction_label_and_other_cells(port, built_in):
    answer = call(port, "/review?name=a.csv", f"id,question,label\n007,{AGE},x\n".encode())[1]
    assert (answer["header"], answer["notes"]) == (["id"], [])
    own = {"row": 2, "category": "x", "categories": ["x"], "cells": ["007"]}
    assert answer["rows"] == [built_in.classify(AGE).to_dict() | own]
    assert list(Path().iterdir()) == []


def test_a_transcript_gives_its_questions_and_what_was_passed_over(port):
    answer = call(port, "/review?name=call.vtt", (CASES / "call.vtt").read_bytes())[1]
    assert len(answer["rows"]) == 4
    assert answer["rows"][-1]["predicted_category"] == "for_employer"
    assert answer["reading"]["found"]["interviewer"] == "Speaker 1"
    assert answer["passed_over"]


def test_a_models_guess_in_a_file_is_no_label(port):
    data = b"question,category,labelled_by\nWhy?,a,model\nHow?,b,reviewer\nWho?,,reviewer\n"
    rows = call(port, "/review?name=a.csv", data)[1]["rows"]
    assert [row["categories"] for row in rows] == [None, ["b"], []]


@pytest.mark.parametrize(
    ("query", "data", "status", "cause"),
    [
        ("name=a.csv", b"foo,bar\n1,2", 422, "question column"),
        ("encoding=idna", b"xn--\xff", 422, "`encoding`"),
        ("encoding=unicode_escape", b"Why \\ud800?", 422, "`encoding`"),
        ("name=a.txt", b"Why?\n" * 10_001, 413, "10,000"),
        ("name=a.md.gz", gzip.compress(b"- Why?\n" * 1_000_000), 413, "10,000"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_file_gets_a_4xx_that_names_the_cause(port, query, data, status, cause):
    answer = call(port, f"/review?{query}", data)
    assert answer[0] == status
    assert cause in answer[1]["detail"]
    assert "--" not in answer[1]["detail"].replace("xn--", "")


def test_a_file_that_is_too_much_work_is_refused(small, monkeypatch):
    monkeypatch.setattr(dropped, "READING_SECONDS", 0.01)
    with running(create_app(guidance_router(small))) as port:
        status, answer = call(port, "/review?name=a.txt", b"Why?")
    assert status == 413
    assert "too much work" in answer["detail"]
