"""Arrow's CSV parser, for files that leave it nothing to guess.

It is several times as fast as Python's, but counts no lines, and drops stray quotes in silence.
"""

import codecs
import functools
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from corpora.table import Column


def read_regular(
    data: bytes, delimiter: str, first_line: int, width: int
) -> tuple[list[Column], Sequence[int], int] | None:
    """Columns, their lines' numbers and the next one. None unless each line is blank or a row."""
    if not 0 < ord(delimiter) < 128 or data.startswith(codecs.BOM_UTF8):  # Arrow would drop that
        return None
    body = pa.py_buffer(data)
    end = rf"\x{ord(delimiter):02x}\r\n"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{end}][^{end}]*)?'
    if not pc.match_substring_regex(_as_array(body), f"^{cell}(?:[{end}]{cell})*$")[0].as_py():
        return None
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            body,
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    lengths = (pc.binary_length(pc.utf8_ltrim_whitespace(column)) for column in table.columns)
    filled = functools.reduce(pc.add, lengths).to_numpy() > 0
    kept = table if filled.all() else table.filter(filled)
    return kept.columns, (np.flatnonzero(filled) + first_line).data, first_line + len(table)


def _as_array(buffer: pa.Buffer) -> pa.Array:
    """One value, without a copy."""
    offsets = pa.py_buffer(np.array([0, buffer.size], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, buffer])
