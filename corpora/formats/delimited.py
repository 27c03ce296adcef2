"""CSV and its relatives."""

import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from corpora.columns import QUESTION
from corpora.errors import CorpusError
from corpora.formats.formulas import unguard
from corpora.formats.lines import MARKER, numbered_lines
from corpora.formats.regular_csv import read_regular
from corpora.header import SAMPLE_ROWS, filled, find_header, named_header, without_empty_columns
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Column, Table

NO_DELIMITER = "\x1f"  # for a file of one column, whose commas are prose
_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[ \t,;]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_SIZE = 1 << 20
_BATCH = 256  # few enough rows to die young, before the garbage collector walks them

Record = tuple[int, list[str]]  # the line on which it starts, and its cells


def find_delimiter(text: str, options: ReadOptions) -> str | None:
    """None if the text has neither columns nor a header."""
    if declared := _SEP_LINE.match(text):
        return declared[1]
    samples = {delimiter: _sample(text, delimiter) for delimiter in _DELIMITERS + NO_DELIMITER}
    headers = {
        delimiter: sample[number:]
        for delimiter, sample in samples.items()
        if (number := named_header(sample, options)) is not None
    }
    if headers:
        best = max(headers, key=lambda delimiter: _likelihood(*headers[delimiter]))
        if len(headers[best][0]) > 1:
            return best
    tabular = (d for d in _DELIMITERS if _has_columns(samples[d], d))
    return NO_DELIMITER if headers else next(tabular, None)


def read_delimited(text: str, delimiter: str, options: ReadOptions) -> Table:
    data = (text[declared.end() :] if (declared := _SEP_LINE.match(text)) else text).encode()
    records = _records(data, delimiter)
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        return Table.of_questions([])
    header, skipped = find_header([cells for _, cells in sample], options)
    if not skipped:  # without a header, the commonest width is the right one
        widths = [len(cells) for _, cells in sample]
        header = header[: max(set(widths), key=lambda width: (widths.count(width), width))]
    question = next(iter(QUESTION.matches(header, options.question_column)), 0)
    body, width = sample[skipped:], len(header)
    regular = read_regular(data, delimiter, body[0][0], width) if body else None
    cells, lines = regular or _collect(chain(body, records), width, question)
    columns = list(map(unguard, cells))
    is_empty = [
        not name.strip() and not pc.any(pc.match_substring_regex(column, r"\S")).as_py()
        for name, column in zip(header, columns, strict=True)
    ]
    kept = without_empty_columns(header, is_empty)
    names = unguard(pa.array(header, pa.large_string())).to_pylist()
    return Table([names[i] for i in kept], [columns[i] for i in kept], lines)


def _collect(
    records: Iterator[Record], width: int, question: int
) -> tuple[list[Column], Sequence[int]]:
    lines, blocks = array("q"), []
    while batch := list(islice(records, _BATCH)):
        lines.extend([line for line, _ in batch])
        rows = [c if len(c) == width else _fit(line, c, width, question) for line, c in batch]
        blocks.append([pa.array(cells, pa.large_string()) for cells in zip(*rows, strict=True)])
    columns = [pa.chunked_array([b[i] for b in blocks], pa.large_string()) for i in range(width)]
    return columns, lines


def _records(data: bytes, delimiter: str) -> Iterator[Record]:
    """The rows that are not empty."""
    csv.field_size_limit(2**31 - 1)  # an overlong question is no reason to refuse the others
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""):
            last_line = line
            yield line

    reader, start = csv.reader(lines(), delimiter=delimiter, strict=True), 1
    while True:
        try:
            for cells in reader:
                if cells and (cells[0].strip() or filled(cells)):
                    yield start, cells
                start = reader.line_num + 1
            return
        except csv.Error as error:
            if reader.line_num > start or last_line.count('"') % 2:
                raise CorpusError(f"line {start} opens a quote that it does not close.") from error
            if filled(cells := _split_typed(last_line.rstrip("\r\n"), delimiter)):
                yield start, cells
            start += 1


def _split_typed(line: str, delimiter: str) -> list[str]:
    """Split a line on which a cell merely begins with a quotation: "Agile" means what?"""
    end = re.escape(delimiter)
    cell = rf'(?:^|{end})(?:"((?:[^"]|"")*+)" *(?={end}|$)|((?:"[^"]*")?[^{end}]*))'
    return [typed or quoted.replace('""', '"') for quoted, typed in re.findall(cell, line)]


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


def _sample(text: str, delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(CorpusError):  # with the wrong delimiter, quotes make no sense
        for _, cells in islice(_records(text[:_SAMPLE_SIZE].encode(), delimiter), SAMPLE_ROWS):
            rows.append(cells)
    return rows


def _likelihood(header: list[str], *rows: list[str]) -> tuple[int, int, int]:
    """A true header names several columns, and the rows below it have as many cells."""
    fitting = sum(len(row) == len(header) for row in rows)
    return min(filled(header), 2), fitting if filled(header) > 1 else 0, len(header)


def _has_columns(sample: list[list[str]], delimiter: str) -> bool:
    """Whether the delimiter separates cells, rather than clauses of a sentence."""
    split = [row for row in sample if len(row) > 1]
    if len(split) <= 0.6 * len(sample):
        return False
    tight = sum(any(not cell.startswith(" ") for cell in row[1:]) for row in split)
    if delimiter == "\t" or (tight > 0.6 * len(sample) and not _cuts_sentences(split)):
        return True
    labels = [row[-1].strip() for row in split]
    are_labels = all(len(label.split()) <= 3 and label[-1:] not in "?.!" for label in labels)
    return are_labels and len(set(labels)) < len(labels)


def _cuts_sentences(rows: list[list[str]]) -> bool:
    """Whether the cuts fall inside sentences, as in "Is 1,000 enough?" or "What is f(a,b)?"."""
    return all(" " in row[0] and row[0][-1] not in "?.!" and row[-1].endswith("?") for row in rows)


def resembles(source: Source) -> bool:
    first = [line for _, line in numbered_lines(source.opening[:4000])[:3]]
    return not any(map(MARKER.match, first)) and bool(
        find_delimiter(source.opening, source.options)
    )


def read(source: Source) -> Iterator[Table]:
    delimiter = find_delimiter(source.opening, source.options) or NO_DELIMITER
    yield read_delimited(source.text, delimiter, source.options)
