"""What the formats with markup share: runs of text become a block, and blocks a document."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from corpora.blocks import Block, Document, Kind
from corpora.columns import CATEGORY
from corpora.formats.documents.markers import split_marker, unmarked
from corpora.formats.documents.talk import turns_of
from corpora.formats.grid import table_of_grid
from corpora.meaning.header import named_header
from corpora.options import ReadOptions
from corpora.table import Table

# "Speaker 2: ", "Answer: ": a line that opens so is never the rest of the line above.
LABEL = re.compile(r"[A-Z][\w.-]*(?: [A-Z\d][\w.]*){0,2}: ")
_WIDEST = 100  # columns
_SAMPLE = 200  # blocks, which show whether it is a transcript


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    pointer: bool = False  # a link to another place in the same document


def lines_of(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs, cut at each line break."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].append(run._replace(text=first) if others else run)
        lines += [[run._replace(text=text)] for text in others]
    return lines


def filled(block: Block, runs: Sequence[Run]) -> Block:
    """The block with the runs as its text."""
    text = _joined(runs)
    worded = [run for run in runs if any(map(str.isalpha, split_marker(run.text.lstrip())[1]))]
    bold = 0
    if worded and worded[0].bold:
        plain = next((run for run in worded if not run.bold), None)
        bold = len(_joined(takewhile(lambda run: run is not plain, runs)))
    pointer = block.pointer or (bool(worded) and all(run.pointer for run in worded))
    return unmarked(block._replace(text=text, bold=bold, pointer=pointer))


def broken(block: Block, runs: Iterable[Run]) -> list[Block]:
    """A paragraph's lines as blocks. A line that only carries a sentence on joins the last."""
    lines: list[list[Run]] = []
    last = ""
    for line in lines_of(runs):
        if not (text := _joined(line)):
            continue
        if last and runs_on(last, text):
            lines[-1] += [Run(" "), *line]
        else:
            lines.append(line)
        last = text
    below = block._replace(kind=Kind.PARAGRAPH, marker="", style=f"{block.style} below")
    if block.kind is Kind.HEADING:
        below = below._replace(depth=0)
    later = block if block.kind is Kind.PARAGRAPH else below
    return [filled(later if n else block, line) for n, line in enumerate(lines)]


def runs_on(line: str, following: str) -> bool:
    """Whether the following line carries on this line's sentence."""
    unfinished = line[-1] not in "?.!:" and not line[-1].isdigit()
    return unfinished and following[0].islower() and not split_marker(following)[0]


def assemble(blocks: Iterable[Block], options: ReadOptions) -> Table | Document:
    """A transcript if it reads as one, a table if it is no more than one, or else a document."""
    kept = [block for block in blocks if block.text]
    if turns_of(_spoken_lines(kept[:_SAMPLE])):
        return Document(turns_of(_spoken_lines(kept)))
    return _only_table(kept, options) or Document(kept)


def _spoken_lines(blocks: Sequence[Block]) -> list[tuple[int, str, str]]:
    """Each block's number, place and text. A table's row is one line, with tabs."""
    rows = groupby(enumerate(blocks), lambda pair: pair[1].cell[:2] if pair[1].cell else pair[0])
    lines = []
    for _, pairs in rows:
        row = [block for _, block in pairs]
        marker = "- " if row[0].kind in (Kind.HEADING, Kind.ITEM) else ""
        lines.append((row[0].number, row[0].place, marker + "\t".join(b.text for b in row)))
    return lines


def _only_table(blocks: Sequence[Block], options: ReadOptions) -> Table | None:
    """The rows, if the only questions are in a plain grid whose header names their column."""
    cells = {block.cell: block for block in blocks if block.cell}
    outside = [block for block in blocks if not block.cell]
    if not cells or len(cells) + len(outside) < len(blocks):
        return None
    if any(block.kind is Kind.ITEM or block.text.endswith("?") for block in outside):
        return None
    width = max(cell.column for cell in cells) + 1
    if width > _WIDEST:
        return None
    rows: dict[tuple[int, int], tuple[int, list[str]]] = {}
    for cell, block in cells.items():
        rows.setdefault(cell[:2], (block.number, [""] * width))[1][cell.column] = block.text
    (first, header), *others = rows.values()
    tops = [row for (_, number), (_, row) in rows.items() if not number]
    if named_header([header], options) is None or any(top != header for top in tops):
        return None
    body = [(number, row) for number, row in others if row != header]
    # Without a column of categories, headings and rows of one cell may name the sections.
    is_plain = len(tops) == 1 and all(sum(map(bool, row)) > (width > 1) for _, row in body)
    if is_plain or CATEGORY.matches(header, options.category_column):
        passed_over = [(b.place, b.text) for b in outside if b.kind is not Kind.HEADING]
        return replace(table_of_grid([(first, header), *body], options), passed_over=passed_over)
    return None


def _joined(runs: Iterable[Run]) -> str:
    return " ".join("".join(run.text for run in runs).split())
