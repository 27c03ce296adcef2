"""The files that the review command has open, and the decisions kept beside them."""

import hashlib
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpora.options import ReadOptions
from interview_qa.errors import CorpusError, InputError
from interview_qa.labelling.store import SUFFIX, Decision, LabelStore, Mark, marks_of, store_beside
from interview_qa.look import counted
from interview_qa.service.review.export import Labels
from interview_qa.service.review.files import ReviewedFile, chosen_in, options_of, read_file


class StaleError(Exception):
    """The page numbers the rows of another edition, so its labels would land on the wrong ones."""


@dataclass
class _Kept:
    """One file with its store."""

    file: ReviewedFile
    store: LabelStore

    def __post_init__(self) -> None:
        self.marks: list[Mark] = marks_of(self.file.questions, self.file.cells)
        self.decisions, n_absent = self.store.recall(self.marks)
        if n_absent:
            self.file.notes.append(
                f"{self.store.path.name} also holds labels for {counted(n_absent, 'question')} "
                "not among these rows. They are kept, and apply again if the questions return."
            )


class Sitting:
    """Rows are numbered through all the files. Threads may share it, holding `lock` to read.

    `edition` names the rows and their order. `revision` grows by one with each change.
    """

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self.lock = threading.RLock()
        self.revision = time.time_ns() // 1000  # so that a page can tell two runs apart
        self._paths = list({path.resolve(): path for path in paths}.values())
        with ExitStack() as undoing:
            self._kept = [_open(path, options, undoing) for path in self._paths]
            self._closing = undoing.pop_all()
        self._number_rows()

    @property
    def files(self) -> list[ReviewedFile]:
        """In the order given."""
        return [kept.file for kept in self._kept]

    def decisions(self) -> dict[int, Decision]:
        """The reviewer's, by position."""
        every = (decision for kept in self._kept for decision in kept.decisions)
        return {at: decision for at, decision in enumerate(every) if decision is not None}

    def labels(self) -> list[Decision]:
        """Each row's label: the reviewer's, or else the file's."""
        return [
            own if decision is None else decision
            for kept in self._kept
            for own, decision in zip(kept.file.labels, kept.decisions, strict=True)
        ]

    def decide(self, labels: Labels) -> int:
        """Save the decisions, and return the new revision once they are on disk."""
        with self.lock:
            self.check(labels)
            start = 0
            for kept in self._kept:
                rows = range(start, start := start + len(kept.marks))
                changes = {at - rows.start: label for at, label in labels.decisions if at in rows}
                kept.store.save({kept.marks[row]: label for row, label in changes.items()})
                for row, label in changes.items():
                    kept.decisions[row] = label
            self.revision += 1
            return self.revision

    def check(self, labels: Labels) -> None:
        """Raise unless the labels are for these rows."""
        if labels.edition != self.edition:
            raise StaleError("The file has been read anew since this page was loaded.")
        labels.check(sum(len(kept.marks) for kept in self._kept))

    def read_again(self, number: int, options: ReadOptions) -> None:
        """Read one of the files in another way, and keep that way for the next sitting."""
        if not 0 <= number < len(self._kept):
            raise InputError(f"There is no file number {number}.")
        file = _read(self._paths[number], options)
        with self.lock:
            store = self._kept[number].store
            store.save_reading(chosen_in(options))
            self._kept[number] = _Kept(file, store)
            self._number_rows()
            self.revision += 1

    def account(self) -> Iterator[str]:
        """What was found, for the terminal."""
        for kept in self._kept:
            n_decided = sum(decision is not None for decision in kept.decisions)
            n_passed = sum(len(table.passed_over) for table in kept.file.tables)
            passed = f" Passed over {counted(n_passed, 'piece')} of text." if n_passed else ""
            yield (
                f"{kept.file.name}: {counted(len(kept.marks), 'question')}, {n_decided:,} reviewed."
                f"{passed} Labels are kept in {kept.store.path}."
            )

    def close(self) -> None:
        """Close the stores."""
        with self.lock:
            self._closing.close()

    def _number_rows(self) -> None:
        rows: list[Any] = [(file.questions, file.cells) for file in self.files]
        self.edition = hashlib.sha256(ascii(rows).encode()).hexdigest()


def _open(path: Path, given: ReadOptions, closing_later: ExitStack) -> _Kept:
    if path.is_dir() or str(path) == "-" or path.name.endswith(SUFFIX):
        raise InputError(f"Cannot review {path}. Name the files that hold the questions.")
    # A file that cannot be read gets no store.
    file = None if store_beside(path).exists() else _read(path, given)
    store = closing_later.enter_context(closing(LabelStore(path)))
    try:
        file = file or _read(path, options_of(store.reading() | chosen_in(given)))
    except CorpusError as error:  # such as a column that has since been renamed
        file = _read(path, given)
        file.notes.append(f"It cannot be read as it was last time. {error}")
    store.save_reading(chosen_in(file.tables[0].options))
    return _Kept(file, store)


def _read(path: Path, options: ReadOptions) -> ReviewedFile:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return read_file(data, str(path), options)
