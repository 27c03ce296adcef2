"""The one way in for every file of questions."""

import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import pyarrow as pa

from corpora.blocks import Document
from corpora.datasets import named
from corpora.errors import CorpusError, CorpusWarning, NoQuestionsError, naming
from corpora.formats import format_of, is_known
from corpora.joining import join
from corpora.labels import first_few
from corpora.meaning.settling import Batches
from corpora.options import ReadOptions
from corpora.source import STANDARD_INPUT, Source
from corpora.table import Table

Part = Table | Document


def read_parts(source: str | os.PathLike[str], options: ReadOptions) -> Iterator[Part]:
    """The tables and documents of a file, a folder, a named corpus or standard input ("-").

    A workbook gives a table for each sheet, and a large file one for each batch of rows.
    """
    name = os.fspath(source)
    if named.is_named(source):
        with naming(name):
            yield replace(named.read_named(name, options.split), source=name)
    elif options.split is not None:
        raise CorpusError(f"{name}: only named corpora have splits: {', '.join(named.NAMES)}.")
    elif name == STANDARD_INPUT:
        yield from _parts_of(sys.stdin.buffer, "standard input", options)
    elif name and Path(name).is_dir():
        paths, empty = files_in(Path(name)), []
        for path in paths:
            try:
                for part in read_parts(path, options):
                    yield _with_partitions(part, path.relative_to(name))
            except NoQuestionsError:
                empty.append(path)
        pass_over(Path(name), empty, len(paths))
    else:
        with _opened(name) as file:
            yield from _parts_of(file, name, options)


def parse_parts(data: bytes, name: str, options: ReadOptions) -> Iterator[Part]:
    """The tables and documents of a file that is already in memory."""
    return _parts_of(io.BytesIO(data), name, options)


def files_in(folder: Path) -> list[Path]:
    """The files under a folder that may hold questions. A warning names the others.

    As in Arrow's data sets, whatever starts with "." or "_" is not looked at.
    """
    paths: list[Path] = []
    walk = os.walk(folder, onerror=lambda error: paths.append(Path(error.filename)))
    for parent, folders, names in walk:
        folders[:] = filter(_is_visible, folders)
        paths += [Path(parent, name) for name in names if _is_visible(name)]
    known = sorted(path for path in paths if path.stem.lower() != "readme" and is_known(path))
    if others := sorted(str(path.relative_to(folder)) for path in {*paths} - {*known}):
        warnings.warn(f"{folder}: passed over {first_few(others)}.", CorpusWarning, stacklevel=2)
    if not known:
        raise CorpusError(f"{folder}: it has no files of questions.")
    return known


def pass_over(folder: Path, empty: list[Path], n_files: int) -> None:
    """Name those of a folder's files that had no questions. If none had any, it is an error."""
    if len(empty) == n_files:
        raise NoQuestionsError(f"{folder}: its files are empty of questions.")
    if empty:
        warnings.warn(f"Found no questions in {first_few(empty)}.", CorpusWarning, stacklevel=2)


def read_table(source: str | os.PathLike[str], options: ReadOptions) -> Table:
    """All of a source's rows as one table. A document is refused."""
    return join(_only_tables(read_parts(source, options)))


def parse_table(data: bytes, name: str, options: ReadOptions) -> Table:
    """As `read_table`, for a file that is already in memory."""
    return join(_only_tables(parse_parts(data, name, options)))


def _parts_of(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Part]:
    batches, rows, is_empty = Batches(), 0, True
    with naming(name):
        source = Source(file, name, options)
        may_be_empty = source.head.startswith(b"PAR1")  # as one part of a data set
        for part in format_of(source).read(source):
            if isinstance(part, Document):
                yield replace(part, source=name, options=options)
            elif len(part.rows) or may_be_empty:
                options.check_rows(rows := rows + len(part.rows))
                layout = replace(part.layout, encoding=source.encoding)
                yield batches.settle(replace(part, source=name, options=options, layout=layout))
            else:
                continue
            is_empty = False
        if is_empty:
            raise NoQuestionsError("it is empty of questions.")


def _opened(name: str) -> IO[bytes]:
    try:
        return Path(name).open("rb")
    except FileNotFoundError as error:
        raise CorpusError(f"{name}: there is no such file.") from error
    except (OSError, ValueError) as error:
        raise CorpusError(
            f"{name}: cannot read it: {getattr(error, 'strerror', error)}."
        ) from error


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "_", "~$"))  # the last is Office's note that a file is open


def _with_partitions(part: Part, path: Path) -> Part:
    """A data set may keep a column in the names of its folders, such as category=pay."""
    for name, is_partition, value in (folder.partition("=") for folder in path.parent.parts):
        if is_partition and isinstance(part, Table) and name not in part.header:
            cell = pa.scalar(
                None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value), pa.string()
            )
            guessed = {noun: found for noun, found in part.guessed.items() if found}
            columns = [*part.columns, pa.repeat(cell, len(part.rows))]
            part = replace(part, header=[*part.header, name], columns=columns, guessed=guessed)
    return part


def _only_tables(parts: Iterable[Part]) -> Iterator[Table]:
    for part in parts:
        if not isinstance(part, Table):
            raise CorpusError(f"{part.source}: it is a document, not a table.")
        yield part
