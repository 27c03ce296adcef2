"""What a job read, what it guessed, and what it passed over."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from corpora.errors import CorpusWarning
from corpora.labels import first_few

if TYPE_CHECKING:
    from corpora.table import Table

_MOST_NAMED = 12


class Passage(NamedTuple):
    """Text that was not taken for a question."""

    source: str
    place: str
    text: str


@dataclass
class Account:
    """What `classify_file` did.

    `questions` counts the rows by source, and `abstained` by reason. `documents` says what was
    found in each document or transcript, and `guesses` what was chosen in a table that left room
    for doubt. `passed_over` holds the source, place and text of all that was not read.
    """

    questions: Counter[str] = field(default_factory=Counter)
    abstained: Counter[str] = field(default_factory=Counter)
    documents: dict[str, str] = field(default_factory=dict)
    passed_over: list[Passage] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)

    def follow(self, tables: Iterable["Table"]) -> Iterator["Table"]:
        """The tables, each entered here as it passes. What was guessed is said as a warning."""
        last = None  # only the table after it shows whether its rows are all
        for table in tables:
            if last is not None:
                self._note(last, is_whole=not table.continues)
            self.questions[table.source] += len(table.rows)
            self.passed_over += [Passage(table.source, *item) for item in table.passed_over]
            if is_document := table.groups is not None:
                self.documents[table.source] = table.guess
            last = None if is_document else table
            yield table
        if last is not None:
            self._note(last, is_whole=True)

    def add(self, other: "Account") -> None:
        """Take in the account of work that another process did."""
        self.questions.update(other.questions)
        self.abstained.update(other.abstained)
        self.documents |= other.documents
        self.passed_over += other.passed_over
        for guess in other.guesses:
            self._say(guess)

    def _note(self, table: "Table", is_whole: bool) -> None:
        clauses, size = [], len(table.rows)
        if table.guess and not table.continues:
            clauses.append(
                f"{table.guess}, {'' if is_whole else 'over '}{size:,} row{'s' * (size != 1)}"
            )
        if places := list(dict.fromkeys(place for place, _ in table.passed_over)):
            clauses.append(f"passed over {first_few(places, most=_MOST_NAMED)}")
        if clauses:
            self._say(f"{table.source}: {'; '.join(clauses)}.")

    def _say(self, guess: str) -> None:
        self.guesses.append(guess)
        warnings.warn(guess, CorpusWarning, stacklevel=3)
