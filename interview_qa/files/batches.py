"""The questions of any files, a batch at a time, put to a model with their context."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from corpora.options import ReadOptions
from corpora.table import Table
from corpora.writer.spool import spooled
from interview_qa.errors import InputError
from interview_qa.files.account import Account
from interview_qa.files.context import with_context
from interview_qa.inputs import as_question
from interview_qa.interviews.reading import read_tables
from interview_qa.storage.container import Location

Sources = Location | Sequence[Location]


class Batches(NamedTuple):
    """`of_one_table` is known before the rest is read. Such batches can be written as they come."""

    tables: Iterator[Table]
    of_one_table: bool


@dataclass(frozen=True, kw_only=True)
class Asking:
    """How to put questions to a model. `with_context` explains the first three."""

    context: bool = True
    group_by: str | None = None
    asked_by: str | None = None
    threads: int = 1

    def each(self, tables: Iterable[Table], ask: Callable[..., Any]) -> Iterator[tuple[Table, Any]]:
        """Each table, with its rows of what `ask` gives: `classify_many` or `predictions`."""
        tables = (
            with_context(t, context=self.context, group_by=self.group_by, asked_by=self.asked_by)
            for t in tables
        )
        if self.group_by is None:
            yield from ((table, self._ask([table], ask)) for table in tables)
            return
        with spooled(tables) as spool:  # a group's last question may be in the last batch
            results, start = self._ask(spool, ask), 0
            for table in spool:
                yield table, results[start : (start := start + len(table.rows))]

    def _ask(self, tables: Iterable[Table], ask: Callable[..., Any]) -> Any:
        questions: list[str] = []
        groups: list[str | None] = []
        askers: list[str | None] = []
        for table in tables:
            unknown = [None] * len(table.rows)
            questions += table.questions().tolist()
            groups += unknown if table.groups is None else [name or None for name in table.groups]
            askers += unknown if table.asked_by is None else table.asked_by
        return ask(
            questions,
            groups=groups if any(groups) else None,
            asked_by=askers if any(askers) else None,
            threads=self.threads,
        )


def read_batches(sources: Sources, options: ReadOptions, account: Account) -> Batches:
    """The tables of files, folders, named corpora or standard input ("-")."""
    names = listed(sources)
    tables = account.follow(read_tables(names, options))
    if len(names) > 1 or Path(names[0]).is_dir():
        return Batches(tables, of_one_table=False)
    first = list(islice(tables, 2))
    return Batches(chain(iter(first), tables), all(table.continues for table in first[1:]))


def typed_batches(questions: Iterable[object], account: Account) -> Batches:
    """The same for questions that came from no file."""
    texts = (as_question(question).encode(errors="replace").decode() for question in questions)
    table = Table.of_questions((row, text, "") for row, text in enumerate(texts, start=1))
    return Batches(account.follow([table]), of_one_table=True)


def listed(sources: Sources) -> list[Location]:
    """One source or several, as a list."""
    if not (names := [sources] if isinstance(sources, str | os.PathLike) else list(sources)):
        raise InputError("There is no file to read.")
    return names
