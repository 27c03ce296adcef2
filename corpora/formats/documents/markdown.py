"""Markdown, with the HTML that people mix into it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.blocks import Block, Cell, Document, Kind, check_length
from corpora.errors import CorpusError
from corpora.formats.documents.assembling import LABEL, Run, assemble, filled, lines_of, runs_on
from corpora.formats.documents.markers import split_marker
from corpora.source import Source
from corpora.table import Table

_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*---")
_MARKUP = re.compile(r"[*_`\[<&\\]")
# Any other tag is a word, as in "What is a <div>?"
_LAYOUT_TAG = re.compile(r"</\w|<!--|<(?:br|hr|details)\b[^<>]*>\s*(?:$|<)|<\w+\s+[\w-]+=")
_DEEPEST = 100  # levels of tokens: two for each level of a list
_LONGEST_MARKED_UP = 5000  # characters; a longer paragraph is taken as typed


def read(source: Source) -> Iterator[Table | Document]:
    """The blocks of a Markdown file."""
    text = source.text.replace("\r\n", "\n").replace("\r", "\n")
    n_lines = text.count("\n") - text.count("\n\n")
    source.options.check_rows(n_lines // 3)  # before any work is done
    check_length(n_lines + text.count("|") // 8, "lines")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    references: dict[str, object] = {}
    yield assemble(_blocks(_parser().parse(text, references), references), source.options)


@cache
def _parser(*, inline: bool = False) -> MarkdownIt:
    """Most lines hold no markup, so the slow inline rules are run only on those that do."""
    parser = MarkdownIt("commonmark", {"maxNesting": 8 if inline else _DEEPEST}).enable("table")
    # Without the rule for indented code, an indented list is still a list.
    return parser if inline else parser.disable(["code", "inline", "text_join"])


def _blocks(tokens: Sequence[Token], references: dict[str, object]) -> Iterator[Block]:
    depth, quotes, marker, line, cell = 0, 0, "", 0, Cell(0, 0, 0)
    for position, token in enumerate(tokens):
        if token.level >= _DEEPEST - 1:
            raise CorpusError(f"line {line} is nested over {_DEEPEST // 2 - 1} levels deep.")
        line = token.map[0] + 1 if token.map else line
        match token.type:
            case _ if token.tag in ("ul", "ol"):
                depth += token.nesting
            case _ if token.tag == "blockquote":
                quotes += token.nesting
            case "list_item_open":
                marker = "1" if token.info else "-"
            case "table_open":
                cell = Cell(cell.table + 1, -1, -1)
            case "tr_open":
                cell = Cell(cell.table, cell.row + 1, -1)
            case "fence":
                yield Block(token.content.strip("\n"), Kind.CODE, line, f"line {line}", depth)
            case "html_block" if _LAYOUT_TAG.search(token.content):
                yield from _html(token.content, line, depth)
            case "inline" | "html_block":
                kind = Kind.ITEM if marker else Kind.PARAGRAPH
                block, marker = (
                    Block("", kind, line, f"line {line}", depth, marker, ">" * quotes),
                    "",
                )
                runs, parent = _runs(token.content, references), tokens[position - 1]
                if parent.type == "heading_open":
                    yield filled(block._replace(kind=Kind.HEADING, depth=int(parent.tag[1])), runs)
                elif parent.type in ("th_open", "td_open"):
                    cell = cell._replace(column=cell.column + 1)
                    yield from _lines(block._replace(cell=cell), runs, step=0)
                else:
                    yield from _lines(block, runs)


def _html(html: str, line: int, depth: int) -> Iterator[Block]:
    from corpora.formats.documents.html import blocks_of

    for block in blocks_of(html):
        nested = block.depth if block.kind is Kind.HEADING else block.depth + depth
        cell = block.cell and block.cell._replace(table=-line)
        yield block._replace(number=line, place=f"line {line}", depth=nested, cell=cell)


def _lines(block: Block, runs: Sequence[Run], step: int = 1) -> Iterator[Block]:
    """A paragraph's blocks. People put a question a line, or an answer right under its question."""
    parts: list[tuple[int, list[Run]]] = []
    last, was_bold, is_item = "", False, block.kind is Kind.ITEM
    for number, line in enumerate(lines_of(runs)):
        if not (text := "".join(run.text for run in line).strip()):
            continue
        is_bold = all(run.bold for run in line if run.text.strip())
        marked = bool(split_marker(text)[0])
        apart = marked or is_bold != was_bold or LABEL.match(text)
        answers = last.endswith("?") and not text.endswith("?")
        wrapped = len(last) > 60 and last[-1] not in "?.!:"
        if last and not apart and ((is_item and not answers) or wrapped or runs_on(last, text)):
            parts[-1][1].extend([Run(" "), *line])
        else:
            parts.append((block.number + number * step, line))
            is_item = marked or (is_item and not last)
        last, was_bold = text, is_bold
    for number, line in parts:
        part = filled(block._replace(number=number, place=f"line {number}"), line)
        yield part._replace(depth=1) if part.marker and not part.depth else part
        block = block._replace(kind=Kind.PARAGRAPH, marker="")


def _runs(source: str, references: dict[str, object]) -> list[Run]:
    if len(source) > _LONGEST_MARKED_UP or "[[[" in source or not _MARKUP.search(source):
        return [Run(source)]
    tokens = _parser(inline=True).parseInline(source, references)[0].children or []
    tokens = [token for token in tokens if token.type != "text" or token.content]
    runs: list[Run] = []
    opened: list[str] = []  # each open emphasis: its tag, or nothing if it stays as typed
    pointer = False
    for position, token in enumerate(tokens):
        text = token.content
        if token.type in ("em_open", "strong_open"):
            typed = _is_typed(token, runs[-1].text if runs else "", tokens[position + 1 :][:2])
            opened.append("" if typed else token.tag)
            text = token.markup * typed
        elif token.type in ("em_close", "strong_close"):
            text = "" if opened.pop() else token.markup
        elif token.tag == "a":
            pointer = "#" in str(token.attrs.get("href", ""))[:1]
        elif token.type.endswith("break"):
            text = "\n"
        elif token.type == "image":
            text = ""
        elif token.type == "html_inline":
            text = _tag_as_text(text, source)
        if text:
            runs.append(Run(text, "strong" in opened, pointer))
    return runs


def _is_typed(opening: Token, before: str, after: Sequence[Token]) -> bool:
    """Whether stars or underscores belong to the text: 2*3*4, COUNT(*), __init__."""
    inside = after[0].content
    if opening.markup == "__" and inside.isidentifier() and inside.islower():
        return True
    in_word = before[-1:].isalnum() and before[-1].isascii()
    return in_word or (after[0].type == "text" and inside[0] in ",);/=")


def _tag_as_text(tag: str, source: str) -> str:
    name = re.split(r"[\s/>]", tag.lstrip("</"))[0]
    if name == "br":
        return tag if f" {tag} " in source or f" {tag}?" in source else "\n"
    return "" if f"</{name}>" in source or tag.startswith(("<!--", "<img ")) else tag
