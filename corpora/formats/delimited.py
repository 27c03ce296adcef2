"""CSV and its relatives, in batches."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from corpora.columns import QUESTION
from corpora.errors import CorpusError
from corpora.formats.csv_records import Record, Records
from corpora.formats.delimiter import NO_DELIMITER, SEP_LINE, find_delimiter
from corpora.formats.formulas import unguard
from corpora.formats.grid import heading_of
from corpora.formats.regular_csv import read_regular
from corpora.meaning.header import SAMPLE_ROWS, filled
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Column, Table

_BLOCK = 256  # few enough rows to die young, before the garbage collector walks them


def resembles(source: Source) -> bool:
    """Whether a text has columns or a header."""
    from corpora.formats.documents.plain import is_outline  # a CSV file need not pay for it

    return not is_outline(source.opening) and bool(find_delimiter(source.opening, source.options))


def read(source: Source) -> Iterator[Table]:
    """A table for each piece of the text."""
    delimiter = find_delimiter(source.opening, source.options) or NO_DELIMITER
    source.options.check_cells(source.opening.count(delimiter))
    texts = source.texts()
    opening = next(texts)
    opening = opening[declared.end() :] if (declared := SEP_LINE.match(opening)) else opening
    return read_delimited(chain([opening], texts), delimiter, source.options)


def read_delimited(texts: Iterable[str], delimiter: str, options: ReadOptions) -> Iterator[Table]:
    """From pieces of whole lines. An unnamed column is left out until it has any content."""
    sample, pieces = _sample(map(str.encode, texts), delimiter)
    if not sample:
        return
    options.check_cells(_BLOCK * max(len(cells) for _, cells in sample))
    table, skipped = heading_of(sample, options)
    header = unguard(pa.array(table.header, pa.large_string())).to_pylist()
    if not table.layout.header_row:  # without a header, the commonest width is the right one
        widths = Counter(len(cells) for _, cells in sample)
        header = header[: max(widths, key=lambda width: (widths[width], width))]
    if skipped == len(sample):
        return
    question = next(iter(QUESTION.matches(header, options.question_column)), 0)
    kept = [i for i, name in enumerate(header) if table.layout.header_row and name.strip()]
    first_line = sample[skipped][0]
    records = Records(_from_line(pieces, first_line), delimiter, first_line)
    batches = _batches(records, len(header), question, options)
    for number, (columns, lines) in enumerate(batches):
        kept += [i for i, column in enumerate(columns) if i not in kept and _has_content(column)]
        if not number:
            kept.sort()
        separator = None if delimiter == NO_DELIMITER else delimiter
        yield replace(
            table,
            header=[header[i] for i in kept],
            columns=[unguard(columns[i]) for i in kept],
            rows=lines,
            layout=replace(
                table.layout,
                separator=separator,
                positions=[i + 1 for i in kept],
                may_widen=len(kept) < len(header),
            ),
            continues=number > 0,
            passed_over=() if number else table.passed_over,
        )


def _sample(pieces: Iterator[bytes], delimiter: str) -> tuple[list[Record], Iterator[bytes]]:
    """The first records, and all the pieces again."""
    seen: list[bytes] = []

    def remembered() -> Iterator[bytes]:
        for piece in pieces:
            seen.append(piece)
            yield piece

    records = Records(remembered(), delimiter)
    every = chain.from_iterable(map(records.of, iter(records.next_piece, None)))
    return list(islice(every, SAMPLE_ROWS)), chain(seen, pieces)


def _batches(
    records: Records, width: int, question: int, options: ReadOptions
) -> Iterator[tuple[list[Column], Sequence[int]]]:
    for piece in iter(records.next_piece, None):
        if regular := read_regular(piece, records.delimiter, records.line, width):
            columns, lines, records.line = regular
        else:
            columns, lines = _collect(records.of(piece), width, question, options)
        if len(lines):
            yield columns, lines


def _from_line(pieces: Iterator[bytes], line: int) -> Iterator[bytes]:
    while line > 1:
        lines = next(pieces).splitlines(keepends=True)
        if rest := b"".join(lines[line - 1 :]):
            yield rest
        line -= len(lines)
    yield from pieces


def _collect(
    records: Iterator[Record], width: int, question: int, options: ReadOptions
) -> tuple[list[Column], Sequence[int]]:
    lines, blocks = array("q"), []
    while batch := list(islice(records, _BLOCK)):
        lines.extend([line for line, _ in batch])
        options.check_rows(len(lines))
        options.check_cells(len(lines) * width)
        rows = [c if len(c) == width else _fit(line, c, width, question) for line, c in batch]
        blocks.append([pa.array(cells, pa.large_string()) for cells in zip(*rows, strict=True)])
    columns = [pa.chunked_array([b[i] for b in blocks], pa.large_string()) for i in range(width)]
    return columns, lines


def _fit(line: int, cells: list[str], width: int, question: int) -> list[str]:
    if len(cells) > width:
        # Spare delimiters at the end are harmless, unless a comma in the question made them.
        if filled(cells[width:]) or cells[question + 1].startswith(" "):
            raise CorpusError(
                f"line {line} has {len(cells)} cells, but there are {width} columns. Put quotes "
                "around any cell that holds the separator."
            )
        return cells[:width]
    return cells + [""] * (width - len(cells))


def _has_content(column: Column) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, r"\S")).as_py())
