"""Give a reviewed file back with only the reviewer's changes, and who labelled each row."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
from fastapi import Response

from corpora.columns import distinct_names
from corpora.table import Table
from corpora.writer import SUFFIXES, write_tables
from interview_qa.errors import InputError
from interview_qa.labelling.store import Decision
from interview_qa.service.review.files import (
    FILE,
    LABELLED_BY,
    MODEL,
    REVIEWER,
    ReviewedFile,
    origins_of,
)

Position = Annotated[int, msgspec.Meta(ge=0)]  # among the rows of all the files
Category = Annotated[str, msgspec.Meta(pattern=r"\A(?=\s*\S)[^\ud800-\udfff]*\Z")]


class Labels(msgspec.Struct, forbid_unknown_fields=True):
    """What the page sends. Guesses are the model's, and fill only rows that nobody labelled."""

    decisions: list[tuple[Position, tuple[Category, ...] | None]]
    guesses: list[tuple[Position, tuple[Category, ...]]] = []
    edition: str = ""

    def check(self, n_rows: int) -> None:
        """Raise unless every position is that of a row."""
        if any(position >= n_rows for position, _ in [*self.decisions, *self.guesses]):
            raise InputError(f"A label names a row past the last of {n_rows:,}.")


def export(files: Sequence[ReviewedFile], labels: Labels) -> tuple[str, bytes]:
    """A download's name and content: the one file, or a ZIP archive of several."""
    labels.check(sum(len(file.questions) for file in files))
    decisions, guesses = dict(labels.decisions), dict(labels.guesses)
    written, start = [], 0
    for file in files:
        tables, own = [], iter(file.labels)
        for table in file.tables:
            positions = range(start, start := start + len(table.rows))
            rows = [(next(own), decisions.get(at), guesses.get(at)) for at in positions]
            tables.append(_labelled(table, rows))
        name, content = _name_for(file.name), io.BytesIO()
        write_tables(tables, content, name)
        written.append((name, content.getvalue()))
    return written[0] if len(written) == 1 else ("reviewed.zip", _zipped(written))


def download(name: str, content: bytes) -> Response:
    """A response that a browser saves under that name."""
    saving = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=saving, media_type="application/octet-stream")


def _labelled(table: Table, rows: Sequence[tuple[Decision, Decision, Decision]]) -> Table:
    """`rows` holds each row's own label, the reviewer's and the model's."""
    position = table.category_position()
    cells = [None] * len(rows) if position is None else table.named_cells(position)
    origins, changes = origins_of(table), {}
    for row, (own, decided, guess) in enumerate(rows):
        if decided is not None:
            origins[row] = REVIEWER
            if decided != own or not decided:
                changes[row] = decided
        elif own is not None:
            origins[row] = origins[row] or FILE
        elif guess:
            origins[row], changes[row] = MODEL, guess
    for row, categories in changes.items():
        cells[row] = _cell(categories, table.options.label_separator)
    if any(isinstance(cell, list) for cell in cells):  # a column is of one type
        cells = [cell if cell in (None, "") or isinstance(cell, list) else [cell] for cell in cells]
    if position is None:
        # Beside a "category" that was set aside, "label" makes `train` ask which is meant.
        name = "label" if "category" in table.header else "category"
        table = _with_column(table, distinct_names([name], table.header)[0], cells)
    elif changes:
        table = replace(table, columns=_replaced(table.columns, position, cells))
    return _with_column(table, LABELLED_BY, [origin or None for origin in origins])


def _cell(categories: tuple[str, ...], separator: str | None) -> Any:
    if len(categories) > 1:
        return separator.join(categories) if separator else list(categories)
    return categories[0] if categories else None


def _with_column(table: Table, name: str, cells: list[Any]) -> Table:
    if name in table.header:
        return replace(table, columns=_replaced(table.columns, table.header.index(name), cells))
    return replace(table, header=[*table.header, name], columns=[*table.columns, cells])


def _replaced(columns: list[Any], position: int, cells: list[Any]) -> list[Any]:
    return [cells if at == position else column for at, column in enumerate(columns)]


def _name_for(source: str) -> str:
    """In the file's own format where that can be written. Other workbooks become Excel's."""
    path = PurePath(PurePath(source).name.removesuffix(".gz") or "rows")
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        suffix = ".xlsx" if suffix in (".xls", ".xlsm", ".xlsb", ".ods") else ".csv"
    return f"{path.stem.removesuffix('-reviewed')}-reviewed{suffix}"


def _zipped(files: list[tuple[str, bytes]]) -> bytes:
    archive, names = io.BytesIO(), [name for name, _ in files]
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packing:
        for number, (name, content) in enumerate(files, 1):
            packing.writestr(name if names.count(name) == 1 else f"{number}-{name}", content)
    return archive.getvalue()
