"""A handler's reply, whatever its type, as JSON data."""

from typing import Any

import msgspec

from interview_qa.prediction import Prediction
from interview_qa.routing.calling import HandlerFailure, attempt


def reply_record(prediction: Prediction, reply: object) -> dict[str, Any]:
    """The prediction's keys, then `reply`, its `text` for people, and any `error`."""
    # Printing a reply runs the user's code too.
    shown = (
        reply if isinstance(reply, HandlerFailure) else attempt(lambda _: _shown(reply), prediction)
    )
    if isinstance(shown, HandlerFailure):
        shown = {"reply": None, "text": "", "error": _encodable(str(shown))}
    return prediction.to_dict() | shown


def _shown(reply: object) -> dict[str, Any]:
    text = "" if reply is None else _encodable(str(reply))
    try:
        data = msgspec.json.decode(msgspec.json.encode(reply, enc_hook=str))
    except (TypeError, ValueError, RecursionError):
        data = text
    return {"reply": data, "text": text, "error": None}


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
