"""Plain text: most often a list of one question a line, but it may be a guide."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corpora.blocks import MAX_BLOCKS, Block, Document, Kind
from corpora.formats.documents.markers import split_marker, unmarked
from corpora.source import Source
from corpora.table import Table

_RULE = re.compile(r"[-=_*]{3,}")
_LONGEST_WRAPPED = 2000  # characters
_LONGEST_EVEN = 1000  # lines; a longer text whose lines all look alike is a list
_WRAP_WIDTHS = range(50, 121)


class _Line(NamedTuple):
    number: int
    text: str
    indent: int
    marker: str
    rest: str  # the text after the marker
    follows: bool  # there is no blank line above it


def is_outline(text: str) -> bool:
    """Whether the text opens with list markers, so that its commas and tabs part no columns."""
    return any(line.marker for line in _lines(text[:4000])[:3])


def read(source: Source) -> Iterator[Table | Document]:
    """Both readings of the text: as a list, and as blocks. A very long text is a list."""
    source.options.check_rows(source.text.count("\n") // 20)  # before any work is done
    lines = _lines(source.text)
    headings = _headings(lines)
    as_list = _as_list(lines, headings)
    looks = Counter((line.marker, line.indent, line.follows) for line in lines)
    is_even = max(looks.values(), default=0) >= 0.9 * (len(lines) - len(headings))
    if not lines or len(lines) > (_LONGEST_EVEN if is_even else MAX_BLOCKS):
        yield as_list
    else:
        yield Document(list(_blocks(lines, headings)), as_list)


def list_in(text: str) -> Table:
    """The text as one question a line."""
    return _as_list(_lines(text), set())


def _headings(lines: Sequence[_Line]) -> set[int]:
    """The numbers of the lines that head a list of marked items."""
    marked = [bool(line.marker) for line in lines]
    return {
        line.number
        for position, line in enumerate(lines if sum(marked) >= len(lines) / 3 else ())
        if not line.marker and _is_heading(line, marked[position : position + 3])
    }


def _lines(text: str) -> list[_Line]:
    lines, follows = [], False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        bare = line.strip()
        if is_text := bool(bare) and not _RULE.fullmatch(bare):
            indent = len(line[: line.index(bare[0])].expandtabs(4))
            lines.append(_Line(number, bare, indent, *split_marker(bare), follows))
        follows = is_text
    return lines


def _is_heading(line: _Line, marked_nearby: Sequence[bool]) -> bool:
    """With no blank line above it and no colon, a heading must be shorter to count as one."""
    text = line.text
    most_words = 3 if line.follows and not (text.endswith(":") or text.istitle()) else 5
    short = len(text.split()) <= most_words and not text.endswith(("?", "."))
    return text.startswith("# ") or (short and any(marked_nearby))


def _as_list(lines: Sequence[_Line], headings: set[int]) -> Table:
    rows: list[tuple[int, str, str]] = []
    passed_over, category, in_item = [], "", False
    for line in lines:
        if in_item and line.follows and not line.marker and _finishes(rows[-1][1], line.text):
            rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line.text}", category)
        elif line.number in headings:
            category, in_item = line.text.strip("#: \t"), False
            passed_over.append((f"line {line.number}", line.text))
        else:
            rows.append((line.number, line.rest or line.text, category))
            in_item = bool(line.marker)
    return replace(Table.of_questions(rows), passed_over=passed_over)


def _finishes(item: str, line: str) -> bool:
    """Whether a line finishes the sentence of the list item above it."""
    unfinished = len(item) < _LONGEST_WRAPPED and not item.endswith(("?", ".", "!"))
    return unfinished and line[0].islower() and line[-1] in "?.!,"


def _blocks(lines: Sequence[_Line], headings: set[int]) -> Iterator[Block]:
    widths = sorted(line.indent + len(line.text) for line in lines)
    width = widths[len(widths) * 97 // 100] if widths else 0
    paragraphs: list[list[_Line]] = []
    for line in lines:
        if paragraphs and line.follows and not line.marker and _wraps(paragraphs[-1], line, width):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        first, text = paragraph[0], " ".join(line.text for line in paragraph)
        block = Block(text, Kind.PARAGRAPH, first.number, f"line {first.number}", first.indent)
        shouts = text.isupper() and len(text) < 60 and not text.endswith("?")
        if shouts or (first.number in headings and not first.indent and not first.follows):
            block = block._replace(text=text.strip("# "), kind=Kind.HEADING, depth=2 - shouts)
        elif first.follows and not first.marker:
            block = block._replace(style="below")
        yield unmarked(block)


def _wraps(paragraph: Sequence[_Line], line: _Line, width: int) -> bool:
    """Whether the line is there because its first word did not fit on the line above."""
    above = paragraph[-1]
    if _finishes(above.text, line.text):
        return True
    is_full = above.indent + len(above.text) + len(line.text.split()[0]) >= width - 2
    hangs = line.indent == above.indent + len(above.text) - len(above.rest)
    ended = above.text.endswith("?") and not (hangs and line.indent)
    return width in _WRAP_WIDTHS and is_full and not ended
