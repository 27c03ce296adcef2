"""Classify files: their own columns, and then the predictions."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpora.atomic import replacing
from corpora.columns import distinct_names
from corpora.errors import NoQuestionsError
from corpora.options import NO_COLUMN, ReadOptions
from corpora.table import Table
from corpora.writer import suffix_of, write_batches
from corpora.writer.lining_up import lined_up
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning
from interview_qa.files.account import Account
from interview_qa.files.batches import Asking, Batches, Sources, listed, read_batches
from interview_qa.files.folders import is_folder_job, staged_jobs
from interview_qa.files.targets import check_output, name_for_format
from interview_qa.storage.container import Location

LABELS = pa.list_(pa.string())


def classify_file(
    categorizer: Categorizer,
    source: Sources,
    target: Location,
    *,
    top: int = 1,
    context: bool = True,
    group_by: str | None = None,
    asked_by: str | None = None,
    threads: int = 1,
    progress: Callable[[int], object] = lambda done: None,
    **read_options: Any,
) -> Account:
    """Classify one or several files or folders, and write in the format that the target ends in.

    If the source is a folder and the target has no such ending, each file's results go to the same
    place under the target. Documents and transcripts use their sections and speakers unless
    `context` is off; for tables, `group_by` names a column, and `asked_by` is "interviewer",
    "candidate" or a column. `progress` hears how many questions are done. The other options are
    those of `read_corpus`.
    """
    asking = Asking(context=context, group_by=group_by, asked_by=asked_by, threads=threads)
    job = Classifying(categorizer, asking, top, progress)
    job.write_files(listed(source), ReadOptions(**read_options), Path(target))
    return job.account


@dataclass
class Classifying:
    """One run of a model over some batches, for `classify_file` and the command alike."""

    categorizer: Categorizer
    asking: Asking
    top: int
    progress: Callable[[int], object] = lambda done: None
    account: Account = field(default_factory=Account)

    def write_files(self, sources: list[Location], options: ReadOptions, target: Path) -> None:
        """Refuse a target that will not do, then read, classify and write."""
        if not is_folder_job(sources, target):
            check_output(target, *sources)
            suffix_of(name_for_format(target))
            self.write(read_batches(sources, options, self.account), target)
            return
        with staged_jobs(Path(sources[0]), target) as drafts:
            tables = chain.from_iterable(  # in one stream, since a group may span files
                self._in_folder(source, options, draft) for source, draft in drafts.items()
            )
            for source, results in groupby(self._classified(tables), lambda table: table.source):
                _write(results, drafts[Path(source)])

    def _in_folder(self, source: Path, options: ReadOptions, draft: Path) -> Iterator[Table]:
        """The tables of one of a folder's files, which need not have any."""
        with suppress(NoQuestionsError):
            yield from _arranged(read_batches(source, options, self.account), suffix_of(draft.name))

    def write(self, batches: Batches, target: Path) -> None:
        """Classify into one file."""
        _write(self.results(batches, suffix_of(name_for_format(target))), target)

    def results(self, batches: Batches, suffix: str) -> Iterator[Table]:
        """The tables with their predictions, ready for the writer of that format."""
        return self._classified(_arranged(batches, suffix))

    def _classified(self, tables: Iterable[Table]) -> Iterator[Table]:
        ask, done = partial(self.categorizer.classify_many, top=self.top), 0
        for table, predictions in self.asking.each(tables, ask):
            self.account.abstained.update(predictions["abstain_reason"].value_counts().to_dict())
            self.progress(done := done + len(predictions))
            names = names_beside(list(predictions.columns), table.header)
            columns = [_arrow_column(predictions, name) for name in predictions.columns]
            yield replace(table, header=table.header + names, columns=table.columns + columns)


def _arrow_column(predictions: Any, name: str) -> Any:
    """With its type named, since a batch may hold nothing but empty lists."""
    kind = LABELS if name == "predicted_categories" else None
    return pa.array(predictions[name], kind)


def names_beside(names: list[str], taken: list[str]) -> list[str]:
    """Names for new columns that leave the user's own alone."""
    distinct = distinct_names(names, taken)
    if changed := [name for name in distinct if name not in names]:
        message = (
            f"The input has columns of the same names, so the results are in: {', '.join(changed)}."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return distinct


def _arranged(batches: Batches, suffix: str) -> Iterator[Table]:
    """Lined up before the results are added, so that those are the last columns of all."""
    if (first := next(batches.tables, None)) is None:
        return
    tables = chain(iter([first]), batches.tables)
    if batches.of_one_table:
        # A late batch may add a column, as may any whose cells have their own types (JSON Lines).
        may_widen = first.layout.may_widen or any(isinstance(c, list) for c in first.columns)
        yield from lined_up(tables) if may_widen and suffix not in (".json", ".jsonl") else tables
    elif suffix == ".xlsx" and first.layout.workbook:
        held = list(tables)
        yield from held if all(t.source == first.source for t in held) else _by_name(held)
    else:
        yield from _by_name(tables)


def _by_name(tables: Iterable[Table]) -> Iterator[Table]:
    """One file's `topic` is not another's `type`, though each would serve as its category."""
    return lined_up(
        replace(table, options=replace(table.options, category_column=NO_COLUMN))
        for table in tables
    )


def _write(results: Iterable[Table], target: Path) -> None:
    with replacing(target) as file:
        write_batches(results, file, name_for_format(target))
