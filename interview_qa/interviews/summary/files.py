"""Summarize files one by one, so that a bad one is named and costs nothing else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from corpora.datasets.named import is_named
from corpora.options import ReadOptions
from corpora.reader import files_in
from corpora.table import Table
from interview_qa.categorizer import Categorizer
from interview_qa.errors import CorpusError
from interview_qa.evaluation.notes import keeping_notes
from interview_qa.interviews.reading import found_in, read_tables
from interview_qa.interviews.summary.summarizing import summarize
from interview_qa.interviews.summary.summary import Summary

_READING = 0.9  # its share of the work


def summarize_files(
    sources: Sequence[str],
    categorizer: Categorizer,
    options: ReadOptions,
    *,
    context: bool = True,
    watch: Callable[[Iterator[Table]], Iterable[Table]] = iter,
    progress: Callable[[float], object] = lambda share: None,
) -> Summary:
    """A file that cannot be read goes under `unread`. `watch` wraps each file's tables."""
    found, unread = [], {}
    with keeping_notes() as notes:
        names = _distinct_files(sources)
        for done, name in enumerate(names, 1):
            try:
                tables = watch(read_tables([name], options))
                own = [found_in(table).drop(columns="answer") for table in tables]
            except (CorpusError, OSError) as error:
                unread[name] = str(error).removeprefix(f"{name}: ")
            else:
                found += own
                if not any(map(len, own)):
                    unread[name] = "it is empty of questions."
            progress(_READING * done / len(names))
    if len(unread) == len(names):
        raise CorpusError(" ".join(f"{name}: {why}" for name, why in list(unread.items())[:5]))
    summary = summarize(pd.concat(found), categorizer, context=context)
    return replace(summary, unread=unread, notes=tuple(notes))


def _distinct_files(sources: Sequence[str]) -> list[str]:
    names: dict[Path, str] = {}
    for source in sources:
        members = [source]
        if Path(source).is_dir() and not is_named(source):
            with suppress(CorpusError):  # an empty folder fails again when it is read, and is named
                members = list(map(str, files_in(Path(source))))
        for name in members:
            names.setdefault(Path(name).resolve(), name)
    return list(names.values())
