"""Any cell as the text that its author saw."""

import base64
import datetime
import json
from decimal import Decimal
from typing import Any

_MISSING_TYPES = ("NoneType", "NAType", "NaTType")  # by name, so that pandas need not be loaded


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if type(value).__name__ in _MISSING_TYPES or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=_for_json)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    return str(value)


def nested_field(value: Any, path: str) -> Any:
    """What lies at a dotted path. Through a list, it is a list of what lies in each item."""
    if isinstance(value, list):
        found = [nested_field(item, path) for item in value]
        lists = [item if isinstance(item, list) else [item] for item in found if item is not None]
        return [item for items in lists for item in items] if lists else None
    if not isinstance(value, dict):
        return None
    key, _, rest = path.partition(".")
    return value[path] if path in value else nested_field(value.get(key), rest)


def _for_json(value: object) -> object:
    is_number = isinstance(value, Decimal) and Decimal(str(float(value))) == value
    return float(value) if is_number else cell_text(value)  # type: ignore[arg-type]
