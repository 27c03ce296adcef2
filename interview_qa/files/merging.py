"""Several corpora as one, where the user's rows outrank the built-in ones."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corpora.datasets.named import INTERVIEW, is_named
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from corpora.table import Table
from interview_qa.errors import DataWarning
from interview_qa.interviews.reading import read_tables
from interview_qa.storage.container import Location
from interview_qa.training.copies import conflicts, fingerprints
from interview_qa.training.training_set import label_lists

# Wraps the tables as they are read, as a command does to say what it found.
Watcher = Callable[[Iterator[Table]], Iterable[Table]]


@dataclass(frozen=True)
class Merged:
    """Indexed by row number; with several files or sheets, as "mine.csv:12"."""

    questions: "pd.Series[str]"
    categories: "pd.Series[Any]"
    extra: pd.DataFrame

    def labels(self) -> list[frozenset[str] | None]:
        """Each row's categories, whatever their spelling; None if it is unlabelled."""
        with warnings.catch_warnings(action="ignore"):  # training tells of the spellings
            lists = label_lists(self.categories.tolist())
        return [None if own is None else frozenset(map(label_key, own)) for own in lists]

    def take(self, rows: Any) -> "Merged":
        return Merged(self.questions[rows], self.categories[rows], self.extra[rows])


def merge_corpora(
    sources: Sequence[Location],
    options: ReadOptions,
    *,
    keep_copies: bool = False,
    need_labels: bool = True,
    extra: Callable[[Table], Mapping[str, Any]] = lambda table: {},
    watch: Watcher = iter,
) -> Merged:
    """Named corpora come first. A later source's row replaces earlier copies of its question.

    `extra` gives a table's further columns to keep.
    """
    ordered = sorted(sources, key=lambda source: not is_named(source))
    tables = [list(watch(read_tables([source], options))) for source in ordered]
    qualify = len({(table.source, table.sheet) for own in tables for table in own}) > 1
    parts = [
        pd.concat(_rows(table, qualify, need_labels, extra) for table in own) for own in tables
    ]
    rows = pd.concat(parts)
    merged = Merged(rows.pop("question"), rows.pop("category"), rows)
    if keep_copies or len(parts) == 1:
        return merged
    return _overlaid(merged, np.repeat(np.arange(len(parts)), list(map(len, parts))))


def note_conflicts(corpus: Merged) -> None:
    labels = corpus.labels()
    rows = np.flatnonzero([own is not None for own in labels])
    groups = conflicts(corpus.questions.iloc[rows], [labels[row] for row in rows])
    if named := corpus.questions.index[sorted(rows[i] for g in groups for i in g)].tolist():
        message = f"Copies of a question have different labels: {first_few(named, 'row')}."
        warnings.warn(f"{message} See audit.", DataWarning, stacklevel=2)


def _rows(
    table: Table, qualify: bool, need_labels: bool, extra: Callable[[Table], Mapping[str, Any]]
) -> pd.DataFrame:
    labels = table.categories().array if need_labels or table.has_categories() else ""
    rows = table.questions().to_frame("question").assign(category=labels)
    for name, values in extra(table).items():
        rows[name] = values.array if isinstance(values, pd.Series) else values
    if table.source == INTERVIEW:
        grounds = table.to_corpus()["ground"].to_numpy()
        files = np.where(grounds == "", rows["category"], rows["category"] + os.sep + grounds)
        rows.index = files + ".txt:" + rows.index.astype(str)
    elif qualify:
        rows.index = (
            ":".join(filter(None, [table.source, table.sheet])) + ":" + rows.index.astype(str)
        )
    return rows


def _overlaid(merged: Merged, sources: Any) -> Merged:
    labels, prints = merged.labels(), fingerprints(merged.questions).tolist()
    # Later rows overwrite earlier ones, which leaves each question's last source.
    last = {key: row for row, key in enumerate(prints) if labels[row] is not None}
    winners = np.array([last.get(key, row) for row, key in enumerate(prints)])
    replaced = sources < sources[winners]
    changed = [
        row for row in np.flatnonzero(replaced) if labels[row] not in (None, labels[winners[row]])
    ]
    if changed:
        named = first_few(merged.questions.index[np.array(changed)].tolist(), "row")
        message = f"A later corpus gives another label to {named}, and wins."
        warnings.warn(message, DataWarning, stacklevel=3)
    return merged.take(~replaced)
