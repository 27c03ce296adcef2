"""Keep text that looks like a formula from running when a spreadsheet opens a CSV file.

Such a cell gets an apostrophe in front, and loses it again when it is read.
"""

import re
from typing import Any

_FORMULA = r"'*[=+\-@\t\r]"
_HARMLESS = r"^'*([+-]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?|[+-]+)$"


def guard_text(text: str) -> str:
    return f"'{text}" if re.match(_FORMULA, text) and not re.match(_HARMLESS, text) else text


def guard(cells: Any) -> Any:
    return _change(cells, f"^({_FORMULA})", r"'\1")


def unguard(cells: Any) -> Any:
    return _change(cells, f"^'({_FORMULA})", r"\1")


def _change(cells: Any, pattern: str, replacement: str) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    first = pc.utf8_slice_codeunits(cells, 0, 1)
    if not pc.any(pc.is_in(first, pa.array(list("'=+-@\t\r")))).as_py():
        return cells
    changed = pc.replace_substring_regex(cells, pattern, replacement, max_replacements=1)
    return pc.if_else(pc.match_substring_regex(cells, _HARMLESS), cells, changed)
