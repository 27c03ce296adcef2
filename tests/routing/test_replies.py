import json

import pytest

from interview_qa import HandlerFailure, Prediction
from interview_qa.routing.replies import reply_record
from interview_qa.routing.router import Replies

PREDICTION = Prediction("Why?", "a", 0.5, None)


class Unprintable(Exception):
    def __str__(self):
        raise KeyError("name")


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Unprintable(), "KeyError: 'name'"),
        ([Unprintable()], "KeyError: 'name'"),
        (HandlerFailure(PREDICTION, Unprintable()), "Unprintable"),
    ],
)
def test_what_cannot_be_printed_is_an_error_on_its_row(reply, error):
    assert reply_record(PREDICTION, reply)["error"] == error


@pytest.mark.parametrize("reply", ["\ud800", {(1, 2): 3}, float("nan"), object()])
def test_any_reply_becomes_json(reply):
    record = reply_record(PREDICTION, reply)
    assert json.loads(json.dumps(record, ensure_ascii=False, allow_nan=False).encode()) == record


def test_several_replies_are_named_by_their_categories():
    record = reply_record(PREDICTION, Replies(a=[1], b=HandlerFailure(PREDICTION, OSError("no"))))
    assert (record["reply"], record["text"]) == ({"a": [1], "b": None}, "a: [1]")
    assert record["error"] == "b: OSError: no"
