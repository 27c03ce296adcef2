"""Keep text that looks like a formula from running when a spreadsheet opens a CSV file.

Such a cell gets an apostrophe in front, and loses it again when it is read.
"""

import re
from collections.abc import Callable
from typing import Any

_STARTS = "=+-@\t\r"
_HARMLESS = re.compile(r"[+-]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?|[+-]+")


def guard_text(text: str) -> str:
    """The text as a spreadsheet may be given it."""
    return f"'{text}" if _is_formula(text) else text


def guard(cells: Any) -> Any:
    """`guard_text` for an Arrow array."""
    return _change(cells, _STARTS + "'", guard_text)


def unguard(cells: Any) -> Any:
    """The texts that `guard` was given."""
    return _change(cells, "'", lambda text: text[1:] if _is_formula(text) else text)


def _is_formula(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith(tuple(_STARTS)) and not _HARMLESS.fullmatch(bare)


def _change(cells: Any, starts: str, change: Callable[[str], str]) -> Any:
    """Arrow finds the few cells that start so, and Python judges them."""
    import pyarrow as pa
    import pyarrow.compute as pc

    suspect = pc.is_in(pc.utf8_slice_codeunits(cells, 0, 1), pa.array(list(starts)))
    if not pc.any(suspect).as_py():
        return cells
    changed = pa.array(map(change, cells.filter(suspect).to_pylist()), cells.type)
    whole = (pa.chunked_array(column).combine_chunks() for column in (cells, suspect))
    return pc.replace_with_mask(*whole, changed)
