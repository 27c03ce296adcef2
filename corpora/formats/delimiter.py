"""Which mark, if any, separates a text's cells."""

import re
from contextlib import suppress
from itertools import islice

from corpora.errors import CorpusError
from corpora.formats.csv_records import Records
from corpora.meaning.header import SAMPLE_ROWS, filled, named_header
from corpora.options import ReadOptions

NO_DELIMITER = "\x1f"  # for a file of one column, whose commas are prose
_DELIMITERS = "\t;,|"
SEP_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[ \t,;]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_SIZE = 1 << 18


def find_delimiter(text: str, options: ReadOptions) -> str | None:
    """None if the text has neither columns nor a header."""
    if declared := SEP_LINE.match(text):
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


def _sample(text: str, delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(CorpusError):  # with the wrong delimiter, quotes make no sense
        for _, cells in islice(
            Records(iter(()), delimiter).of(text[:_SAMPLE_SIZE].encode()), SAMPLE_ROWS
        ):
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
