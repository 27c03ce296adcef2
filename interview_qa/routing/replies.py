"""A handler's reply, whatever its type, as JSON data."""

from typing import Any

import msgspec

from interview_qa.prediction import Prediction
from interview_qa.routing.calling import HandlerFailure, attempt
from interview_qa.routing.router import Replies


def reply_record(prediction: Prediction, reply: object) -> dict[str, Any]:
    """The prediction's keys, then `reply`, its `text` for people, and any `error`.

    Behind a multi-label model `reply` is an object by category, where "" stands for none.
    """
    if not isinstance(reply, Replies):
        return prediction.to_dict() | _record(prediction, reply)
    records = {name or "": _record(prediction, each) for name, each in reply.items()}

    def joined(key: str) -> str:
        found = ((name, record[key]) for name, record in records.items() if record[key])
        return "\n".join(f"{name}: {text}" if name else text for name, text in found)

    data = {name: record["reply"] for name, record in records.items()}
    shown = {"reply": data, "text": joined("text"), "error": joined("error") or None}
    return prediction.to_dict() | shown


def _record(prediction: Prediction, reply: object) -> dict[str, Any]:
    if not isinstance(reply, HandlerFailure):
        shown = attempt(lambda _: _shown(reply), prediction)  # printing runs the user's code too
        if isinstance(shown, dict):
            return shown
        reply = shown
    return {"reply": None, "text": "", "error": _encodable(str(reply))}


def _shown(reply: object) -> dict[str, Any]:
    text = "" if reply is None else _encodable(str(reply))
    try:
        data = msgspec.json.decode(msgspec.json.encode(reply, enc_hook=str))
    except (TypeError, ValueError, RecursionError):
        data = text
    return {"reply": data, "text": text, "error": None}


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
