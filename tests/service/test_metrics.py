from prometheus_client.parser import text_string_to_metric_families

from interview_qa import guidance_router
from interview_qa.service.app import create_app
from tests.service.clients import AGE, call, fetch, running


def figures(port):
    families = text_string_to_metric_families(fetch(port, "/metrics")[1].decode())
    return {
        (sample.name.removeprefix("interview_qa_"), *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }


def test_requests_times_categories_and_abstentions_are_counted(built_in):
    with running(create_app(guidance_router(built_in))) as port:
        call(port, "/classify", {"questions": [AGE, AGE, "?"]})
        call(port, "/route", {"questions": [AGE]})
        call(port, "/classify", b"{")
        found = figures(port)
    assert found["requests_total", "/classify", "200"] == 1
    assert found["requests_total", "/classify", "400"] == 1
    assert found["request_seconds_count", "/classify"] == 2
    assert found["predictions_total", "sensitive"] == 3
    assert found["abstentions_total", "no_words"] == 1


def test_nothing_that_a_caller_sent_is_shown(port):
    call(port, "/classify?zebra", {"questions": ["Why zebra?"], "groups": "zebra"})
    call(port, "/zebra")
    assert b"zebra" not in fetch(port, "/metrics")[1]
    assert figures(port)["requests_total", "404", "other"] >= 1
