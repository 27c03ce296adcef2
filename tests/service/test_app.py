import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from interview_qa import Router, guidance_router
from interview_qa.service import app
from tests.service.clients import AGE, call, running

ODD = [AGE, None, "Why\ud800?", "why " * 3000, 'a \\" b']


def test_classify_gives_the_librarys_predictions(port, built_in):
    expected = [prediction.to_dict() for prediction in built_in.predictions(ODD)]
    assert call(port, "/classify", {"questions": ODD}) == (200, {"predictions": expected})


def test_route_gives_the_handlers_reply(port):
    assert "not legal advice" in call(port, "/route", {"questions": ODD})[1]["replies"][0]["text"]


def test_explain_gives_the_librarys_scores(port, built_in):
    explanations = call(port, "/explain", {"questions": ODD})[1]["explanations"]
    assert explanations[0]["score"] == built_in.explain(AGE).score


def test_model_lists_the_categories(port, built_in):
    assert call(port, "/model")[1]["categories"] == list(built_in.categories)


def test_health_is_ok(port):
    assert call(port, "/health") == (200, {"status": "ok"})


@pytest.mark.parametrize("path", ["/classify", "/route", "/explain"])
@pytest.mark.parametrize(
    "context",
    [{"asked_by": "candidate"}, {"asked_by": ["candidate", None, None]}, {"groups": ["a"] * 3}],
)
def test_context_reaches_the_model(port, built_in, path, context):
    questions = ["How do you test code?", "What is the team like?", "Is there a bonus?"]
    (found,) = call(port, path, {"questions": questions} | context)[1].values()
    expected = [each.confidence for each in built_in.predictions(questions, **context)]
    assert [each["confidence"] for each in found] == expected
    assert expected != [each.confidence for each in built_in.predictions(questions)]


def test_a_multi_label_model_gives_every_category(several, pairs):
    question = next(q for q, labels in zip(*pairs, strict=True) if len(labels) == 2)
    with running(app.create_app(guidance_router(several))) as port:
        assert call(port, "/model")[1]["multi_label"]
        for path in ("/classify", "/route", "/explain"):
            ((found,),) = call(port, path, {"questions": [question]})[1].values()
            assert found["predicted_categories"] == several.classify(question).categories
            assert len(found["predicted_categories"]) == 2


def test_the_largest_batch_is_answered(port):
    answer = call(port, "/classify", {"questions": ['"a" \\'] * 10_000, "groups": ["g"] * 10_000})
    assert len(answer[1]["predictions"]) == 10_000


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/classify", b"{", 400, "not valid JSON"),
        ("/classify", b"[" * 100_000, 400, "not valid JSON"),
        ("/classify", {"questions": AGE}, 422, "Expected `array`"),
        ("/classify", {"questions": [1]}, 422, "questions[0]"),
        ("/classify", {"question": AGE}, 422, "`question`"),
        ("/classify", {"\ud800": 1}, 400, "not valid JSON"),
        ("/classify", {"questions": [AGE], "asked_by": "boss"}, 422, "boss"),
        ("/classify", {"questions": [AGE], "groups": [1, 2]}, 422, "groups"),
        ("/route", {"questions": [None] * 10_001}, 413, "10,000 questions"),
        ("/explain", {"questions": [None] * 101}, 413, "100 questions"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(port, path, body, status, cause):
    answer = call(port, path, body)
    assert answer[0] == status
    assert cause in answer[1]["detail"]


def test_hung_handlers_fail_alone_and_leave_the_route_working(built_in, monkeypatch):
    monkeypatch.setattr(app, "HANDLER_SECONDS", 0.5)
    released = threading.Event()
    router = Router(built_in, lambda p: released.wait() if p.question == AGE else "fine")

    def reply(question):
        return call(port, "/route", {"questions": [question]})[1]["replies"][0]

    with running(app.create_app(router)) as port, ThreadPoolExecutor(12) as pool:
        assert all("TimeoutError" in hung["error"] for hung in pool.map(reply, [AGE] * 12))
        assert reply("Why us?")["text"] == "fine"
    released.set()


def test_schemathesis_finds_no_server_error_or_undocumented_answer(port):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    address = f"http://127.0.0.1:{port}/openapi.json"
    command = [sys.executable, "-m", "schemathesis.cli", "run", address, "--checks", checks]
    done = subprocess.run(
        [*command, "--max-examples", "15", "--seed", "0"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert "Tested: 7" in done.stdout
