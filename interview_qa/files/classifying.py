"""Classify a file: its own columns, and then the predictions."""

import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from corpora.columns import distinct_names
from corpora.options import ReadOptions
from corpora.reader import read_table
from corpora.table import Table
from corpora.writer import suffix_of, write_table
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.storage.container import Location


def classify_file(
    categorizer: Categorizer,
    source: Location,
    target: Location,
    *,
    top: int = 1,
    **read_options: str | None,
) -> None:
    """Read as `read_corpus` does, and write in the format that the target's name ends in."""
    check_target(Path(target), source)
    table = read_table(source, ReadOptions(**read_options))
    predictions = categorizer.classify_many(table.questions(), top=top)
    write_table(with_predictions(table, predictions), Path(target))


def with_predictions(table: Table, predictions: pd.DataFrame) -> Table:
    columns = [pa.array(predictions[name]) for name in predictions.columns]
    names = names_beside(list(predictions.columns), table.header)
    return replace(table, header=table.header + names, columns=table.columns + columns)


def names_beside(names: list[str], taken: list[str]) -> list[str]:
    """Names for new columns that leave the user's own alone."""
    distinct = distinct_names(names, taken)
    if changed := [name for name in distinct if name not in names]:
        message = (
            f"The input has columns of the same names, so the results are in: {', '.join(changed)}."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return distinct


def check_target(target: Path, *sources: Location) -> None:
    """Refuse before the work is done, not after."""
    suffix_of(target.name)
    refuse_overwriting(target, *sources)


def refuse_overwriting(target: Path, *sources: Location) -> None:
    for source in map(Path, sources):
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"{target} is also the input. Write the results to another file.")


def parquet_jobs(source: Path, target: Path) -> list[tuple[Path, Path]]:
    """Each Parquet file under a folder, and the path of its results."""
    source, target = source.resolve(), target.resolve()
    if target.is_relative_to(source) or source.is_relative_to(target) or target.is_file():
        raise InputError("The output must be a folder apart from the input folder.")
    parts = [
        path.relative_to(source)
        for path in sorted(source.rglob("[!._]*.parquet"))
        if path.is_file()
    ]
    if not parts:
        raise InputError(f"There are no .parquet files in {source}.")
    if stale := {p.relative_to(target) for p in target.rglob("*.parquet") if p.is_file()} - set(
        parts
    ):
        raise InputError(
            f"{target} holds other results, such as {min(stale)}. Choose a new folder."
        )
    return [(source / part, target / part) for part in parts]
