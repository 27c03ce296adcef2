"""Write a file again, without its duplicates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from corpora.options import ReadOptions
from corpora.table import Table
from corpora.writer import suffix_of, write_file
from interview_qa.files.merging import Watcher, merge_corpora
from interview_qa.files.targets import check_output
from interview_qa.labelling.duplicates import find_duplicates
from interview_qa.labelling.meaning import AUTO, EncoderChoice
from interview_qa.storage.container import Location


def deduplicate_file(
    source: Location,
    target: Location,
    *,
    encoder: EncoderChoice = AUTO,
    language: str = "en",
    **read_options: Any,
) -> int:
    """Keep one row of each group that `find_duplicates` finds, and return how many were left out.

    No label is lost: a labelled row is preferred, and rows whose labels differ are all kept. It
    reads as `read_corpus` does, and writes in the format that the target's name ends in.
    """
    check_target(target, [source])
    bank = Bank([source], ReadOptions(**read_options))
    groups = find_duplicates(bank.corpus.questions, encoder=encoder, language=language)
    return bank.write_without_duplicates(groups, target)


def check_target(target: Location, sources: Sequence[Location]) -> None:
    """Refuse before the work is done, not after."""
    suffix_of(Path(target).name)
    check_output(target, *sources)


class Bank:
    """Some files' questions and any labels, with the tables that they came from."""

    def __init__(
        self, sources: Sequence[Location], options: ReadOptions, watch: Watcher = iter
    ) -> None:
        self._tables: list[Table] = []

        def keep(tables: Iterator[Table]) -> Iterable[Table]:
            read = list(watch(tables))
            self._tables += read
            return read

        self.corpus = merge_corpora(
            sources, options, keep_copies=True, need_labels=False, watch=keep
        )

    def write_without_duplicates(self, groups: Iterable[int], target: Location) -> int:
        """Returns how many rows were left out."""
        rows = list(zip(groups, self.corpus.labels(), strict=True))
        labelled = {group for group, labels in rows if labels is not None}
        firsts: dict[object, int] = {}
        for position, (group, labels) in enumerate(rows):
            if labels is not None or group not in labelled:
                firsts.setdefault((group, labels), position)
        kept = np.isin(np.arange(len(rows)), list(firsts.values()))
        masks = np.split(
            kept, np.cumsum([len(table.rows) for table in self._tables[:-1]], dtype=int)
        )
        write_file(map(_only, self._tables, masks), Path(target))
        return len(rows) - len(firsts)


def _only(table: Table, kept: Any) -> Table:
    def some(cells: Any) -> Any:
        if isinstance(cells, pa.Array | pa.ChunkedArray):
            return cells.filter(kept)
        return None if cells is None else list(compress(cells, kept))

    per_row = {name: some(getattr(table, name)) for name in ("rows", "groups", "asked_by")}
    return replace(table, columns=list(map(some, table.columns)), **per_row)
