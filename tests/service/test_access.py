import pytest

from interview_qa import guidance_router
from interview_qa.service.app import create_app
from tests.service.clients import call, fetch, running


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(port, headers, status):
    assert call(port, "/model", **headers)[0] == status


def test_a_token_is_required_once_set(small):
    with running(create_app(guidance_router(small), token="open-sesame")) as port:
        assert call(port, "/classify", {"questions": []})[0] == 401
        assert call(port, "/metrics")[0] == 401
        assert call(port, "/model", Authorization="Bearer wrong")[0] == 401
        assert call(port, "/model", Authorization="Bearer open-sesame", Host="a.example")[0] == 200
        assert fetch(port, "/")[0] == fetch(port, "/health")[0] == 200
