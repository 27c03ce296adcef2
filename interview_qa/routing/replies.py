"""A handler's reply, whatever its type, as JSON data."""

from typing import Any

import msgspec

from interview_qa.prediction import Prediction
from interview_qa.routing.router import HandlerFailure


def reply_record(prediction: Prediction, reply: object) -> dict[str, Any]:
    """The prediction's keys, then `reply`, its `text` for people, and any `error`."""
    record = prediction.to_dict() | {"reply": None, "text": "", "error": None}
    if isinstance(reply, HandlerFailure):
        return record | {"error": str(reply)}
    text = "" if reply is None else str(reply)
    try:
        data = msgspec.json.decode(msgspec.json.encode(reply, enc_hook=str))
    except (TypeError, ValueError, RecursionError):
        data = text
    return record | {"reply": data, "text": text}
