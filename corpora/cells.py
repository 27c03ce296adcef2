"""Any cell as the text that its author saw."""

import datetime
import json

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
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
