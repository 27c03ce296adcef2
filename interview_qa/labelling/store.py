"""A reviewer's decisions about one file's rows, kept in an SQLite file beside it.

A decision is tied to what its row says, not to where the row stands, since files get sorted and
edited between sittings. docs/review.md describes the format.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from interview_qa.errors import InputError

# The row's categories; none if it is left out of training; None if nothing is decided.
Decision = tuple[str, ...] | None

SUFFIX = ".review.sqlite"
VERSION = 1

_APPLICATION_ID = int.from_bytes(b"IQAr")
_SCHEMA = f"""
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    question TEXT NOT NULL,
    cells TEXT NOT NULL,
    twin INTEGER NOT NULL,
    copy INTEGER NOT NULL,
    copies INTEGER NOT NULL,
    categories TEXT NOT NULL,
    decided_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (question, cells, twin)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
"""
_COLUMNS = "question, cells, twin, copy, copies, categories"


class Mark(NamedTuple):
    """What a row can be found again by."""

    question: str
    cells: tuple[str, ...]  # all but the question and the category
    twin: int  # how many earlier rows have the same question and cells
    copy: int  # how many earlier rows have the same question
    copies: int  # how many rows have the same question


def marks_of(questions: Sequence[str], cells: Sequence[Sequence[str]]) -> list[Mark]:
    """A mark for each row of a file."""
    keys = list(map(_key, questions))
    totals, marks = Counter(keys), []
    seen: dict[object, int] = defaultdict(int)
    for question, key, row in zip(questions, keys, map(tuple, cells), strict=True):
        marks.append(Mark(question, row, seen[key, row], seen[key], totals[key]))
        seen[key, row] += 1
        seen[key] += 1
    return marks


def store_beside(source: Path) -> Path:
    """Where the decisions about a file are kept."""
    return source.with_name(source.name + SUFFIX)


class LabelStore:
    """The store of the file at `source`. Only one process can have it open."""

    def __init__(self, source: Path) -> None:
        self.path = store_beside(source)
        with self._explaining():
            if not self.path.exists():  # it quotes the file, so it is as private as the file
                self.path.touch(source.stat().st_mode & 0o666 | 0o600)
            self._database = sqlite3.connect(self.path, timeout=0, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def recall(self, marks: Sequence[Mark]) -> tuple[list[Decision], int]:
        """Each row's decision, and how many decided questions the file no longer has."""
        decisions: list[Decision] = [None] * len(marks)
        with self._explaining():
            records = self._database.execute(f"SELECT {_COLUMNS} FROM decisions ORDER BY id")
            rows, absent = _Rows(marks), {}
            for question, cells, twin, copy, copies, categories in records:
                decision = None if categories == "null" else tuple(json.loads(categories))
                position = rows.find(Mark(question, tuple(json.loads(cells)), twin, copy, copies))
                if position is not None:
                    decisions[position] = decision
                elif question not in rows:
                    absent[_key(question)] = decision is not None
        return decisions, sum(absent.values())

    def save(self, changes: Mapping[Mark, Decision]) -> None:
        """Write all of the changes or none. Once this returns, they survive a crash."""
        records = (
            (question, _json(cells), *counts, _json(decision))
            for (question, cells, *counts), decision in changes.items()
        )
        with self._explaining(), self._database:
            statement = f"REPLACE INTO decisions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
            self._database.executemany(statement, records)

    def reading(self) -> dict[str, Any]:
        """The options that the file was last read with."""
        with self._explaining():
            query = "SELECT value FROM settings WHERE name = 'reading'"
            found = self._database.execute(query).fetchone()
            return dict(json.loads(found[0])) if found else {}

    def save_reading(self, options: Mapping[str, Any]) -> None:
        """Keep these options for the next sitting."""
        with self._explaining(), self._database:
            self._database.execute("REPLACE INTO settings VALUES ('reading', ?)", [_json(options)])

    def close(self) -> None:
        """Let another process open the store."""
        self._database.close()

    def _prepare(self) -> None:
        run = self._database.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("PRAGMA synchronous = FULL")
        run("BEGIN EXCLUSIVE")
        (application,), (version,), (n_tables,) = (
            run(query).fetchone()
            for query in (
                "PRAGMA application_id",
                "PRAGMA user_version",
                "SELECT count(*) FROM sqlite_master",
            )
        )
        self._database.commit()
        if not n_tables:
            self._database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
        elif application != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Move it away.")
        elif version > VERSION:
            raise InputError(
                f"{self.path} has version {version}, but this release reads up to {VERSION}. "
                "Upgrade interview-qa."
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            cause = getattr(error, "strerror", error)
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                cause = "another review of this file is running"
            raise InputError(f"Cannot keep labels in {self.path}: {cause}.") from error


class _Rows:
    """Finds the row that a mark was made from, in the file as it is now."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        self._copies: dict[str, list[int]] = defaultdict(list)
        self._exact: dict[tuple[str, tuple[str, ...], int], int] = {}
        self._telling: dict[str, dict[str, int]] = {}
        for position, mark in enumerate(marks):
            key = _key(mark.question)
            self._copies[key].append(position)
            self._exact[key, mark.cells, mark.twin] = position

    def __contains__(self, question: str) -> bool:
        return _key(question) in self._copies

    def find(self, mark: Mark) -> int | None:
        key = _key(mark.question)
        if (position := self._exact.get((key, mark.cells, mark.twin))) is not None:
            return position
        copies = self._copies.get(key, [])
        if len(copies) != mark.copies:
            return None  # the row itself may be gone, and a copy must not inherit its fate
        telling = self._telling_cells(key)
        return next((telling[cell] for cell in mark.cells if cell in telling), copies[mark.copy])

    def _telling_cells(self, key: str) -> dict[str, int]:
        """The values, such as ids, that only one copy of this question has."""
        if key not in self._telling:
            pairs = [(cell, at) for at in self._copies[key] for cell in set(self._marks[at].cells)]
            counts = Counter(cell for cell, _ in pairs)
            self._telling[key] = {cell: at for cell, at in pairs if cell and counts[cell] == 1}
        return self._telling[key]


def _key(question: str) -> str:
    return " ".join(question.casefold().split())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
