"""Go through more tables than fit in memory, more than once."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import numpy as np

from corpora.table import Table

_CELLS_HELD = 500_000


@contextmanager
def spooled(tables: Iterable[Table]) -> Iterator[Iterable[Table]]:
    """The tables, for any number of passes. Those past the first few wait on disk."""
    if isinstance(tables, list | tuple):
        yield tables
        return
    rest, held, cells = iter(tables), [], 0
    for table in rest:
        held.append(table)
        if (cells := cells + len(table.rows) * len(table.header)) > _CELLS_HELD:
            break
    if not (following := list(islice(rest, 1))):
        yield held
        return
    with tempfile.TemporaryFile() as file:  # it has no name, so only our own pickles are read
        for table in chain(following, rest):
            pickle.dump(replace(table, rows=np.asarray(table.rows).tolist()), file)
        yield _Spool(held, file)


class _Spool:
    def __init__(self, held: list[Table], file: IO[bytes]) -> None:
        self._held, self._file, self._size = held, file, file.tell()

    def __iter__(self) -> Iterator[Table]:
        yield from self._held
        self._file.seek(0)
        while self._file.tell() < self._size:
            yield pickle.load(self._file)
