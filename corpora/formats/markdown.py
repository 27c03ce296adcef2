"""Markdown lists, where the heading above a question is its category; or a Markdown table."""

import re
import warnings
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.errors import CorpusWarning
from corpora.formats.grid import table_of_grid
from corpora.formats.lines import MARKER, without_marker
from corpora.labels import first_few
from corpora.meaning.header import named_header
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Table

_FRONT_MATTER = re.compile(r"---\r?\n(?:\w+:.*\n)+---")


def read_markdown(text: str, options: ReadOptions) -> Table:
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    # Without these rules, "<div>" is a word and an indented list is still a list.
    parser = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
    )
    tokens = parser.parse(text)
    category = ""
    found: list[tuple[int, str, str, bool]] = []  # line, text, category, and whether it is an item
    grid: list[tuple[int, list[str]]] = []
    for position, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "tr_open":
            grid.append((line, []))
        if token.type != "inline":
            continue
        content, parent = _plain(token), tokens[position - 1].type
        if parent in ("th_open", "td_open"):
            grid[-1][1].append(content)
        elif parent == "heading_open" and not content.endswith("?"):
            category = without_marker(content).rstrip(":")
        else:
            is_item = tokens[position - 2].type == "list_item_open"
            found += [(n, text, category, item) for n, text, item in _split(content, line, is_item)]
    is_list = any(is_item for *_, is_item in found)
    if not is_list and named_header([cells for _, cells in grid[:1]], options) is not None:
        return table_of_grid(
            [row for n, row in enumerate(grid) if not n or row[1] != grid[0][1]], options
        )
    kept = [(n, q, c) for n, q, c, is_item in found if is_item or not is_list or q.endswith("?")]
    if skipped := sorted({row[0] for row in found + grid} - {row[0] for row in kept}):
        message = f"Read as prose, not questions: {first_few(skipped, 'line')}."
        warnings.warn(message, CorpusWarning, stacklevel=2)
    return Table.of_questions(kept)


def _split(paragraph: str, line: int, is_item: bool) -> list[tuple[int, str, bool]]:
    """An item runs on over line breaks. "Q3:" starts a new one, as does any line of prose."""
    parts: list[tuple[int, list[str], bool]] = []
    for number, text in enumerate(paragraph.split("\n"), start=line):
        marked = MARKER.match(text) is not None
        if parts and parts[-1][2] and not marked:
            parts[-1][1].append(text)
        else:
            text = re.sub(r"^\[[ xX]\] ", "", without_marker(text))
            parts.append((number, [text], is_item or marked))
    return [(number, " ".join(texts), item) for number, texts, item in parts]


def _plain(inline: Token) -> str:
    """The text without links or emphasis. A bold __name__ is more likely code, and stays."""
    return "".join(
        "\n" if child.type.endswith("break") else "__" if child.markup == "__" else child.content
        for child in inline.children or []
    ).strip()


def read(source: Source) -> Iterator[Table]:
    yield read_markdown(source.text, source.options)
