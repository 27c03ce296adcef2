"""One question on each line."""

import re
import warnings
from collections.abc import Iterator

from corpora.errors import CorpusWarning
from corpora.labels import first_few
from corpora.source import Source
from corpora.table import Table

MARKER = re.compile(
    r"(?:[-*+\u2022\u2013]\s+(?:\[[ xX]\]\s+)?|\(?\d{1,5}[.)]\s+|(?i:q|question) ?\d{0,5}[:.)]\s+)+"
)
_RULE = re.compile(r"[-=_*]{3,}")
_LONGEST_WRAPPED = 2000  # characters


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, trimmed."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line) for number, line in enumerate(map(str.strip, lines), start=1) if line]


def without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := MARKER.match(line)) else line


def read_list(text: str) -> Table:
    lines = [(number, line) for number, line in numbered_lines(text) if not _RULE.fullmatch(line)]
    marked = [MARKER.match(line) is not None for _, line in lines]
    is_list = sum(marked) >= len(lines) / 3
    rows: list[tuple[int, str, str]] = []
    headings, category, in_item = [], "", False
    for position, (number, line) in enumerate(lines):
        follows = position > 0 and lines[position - 1][0] == number - 1
        if marked[position]:
            rows.append((number, without_marker(line), category))
            in_item = True
        elif in_item and follows and _runs_on(rows[-1][1], line):
            rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line}", category)
        elif is_list and _is_heading(line, follows, marked[position : position + 3]):
            category, in_item = line.strip("#: \t"), False
            headings.append(f"{number} ({category})")
        else:
            rows.append((number, line, category))
            in_item = False
    if headings:
        message = (
            f"Read as headings, not questions: {first_few(headings, 'line')}. To keep such a line, "
            "end it with a question mark or a full stop."
        )
        warnings.warn(message, CorpusWarning, stacklevel=2)
    return Table.of_questions(rows)


def _runs_on(item: str, line: str) -> bool:
    """Whether a line finishes the sentence of the list item above it."""
    unfinished = len(item) < _LONGEST_WRAPPED and not item.endswith(("?", ".", "!"))
    return unfinished and line[0].islower() and line[-1] in "?.!,"


def _is_heading(line: str, follows: bool, marked_nearby: list[bool]) -> bool:
    """With no blank line above it and no colon, a heading must be shorter to count as one."""
    most_words = 3 if follows and not (line.endswith(":") or line.istitle()) else 5
    short = len(line.split()) <= most_words and not line.endswith(("?", "."))
    return line.startswith("# ") or (short and any(marked_nearby))


def read(source: Source) -> Iterator[Table]:
    yield read_list(source.text)
