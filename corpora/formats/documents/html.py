"""Web pages: what a visitor reads, without the menus and scripts."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from corpora.blocks import Block, Cell, Document, Kind, check_length
from corpora.errors import CorpusError
from corpora.formats.documents.assembling import Run, assemble, broken
from corpora.source import Source
from corpora.table import Table

_UNREAD = {"head", "script", "style", "template", "noscript", "svg", "select", "nav", "footer"}
_BOLD = {"b", "strong", "th", "dt", "summary"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "img"),
    *("ins", "kbd", "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time"),
    *("tt", "u", "var", "wbr", "input", "o:p"),
}
_BOLD_STYLE = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_LABEL = re.compile(r"Q?\d{1,4}|[^\w\s?.,:;()\"'`=<>*/%$&|!\[\]{}-]")
_NESTING_TAG = re.compile(  # any but those that need not be closed
    r"<(/?)(?!(?:[bh]r|img|input|meta|link|col|wbr|source|path|use|p|li|d[dt]|t[dhr]|option)\b)[a-z]",
    re.IGNORECASE,
)
_DEEPEST = 200  # elements within elements


def read(source: Source) -> Iterator[Table | Document]:
    """The blocks of a web page."""
    check_length(source.text.count("<") // 4, "paragraphs")
    yield assemble(blocks_of(source.text), source.options)


def blocks_of(html: str) -> list[Block]:
    """The blocks of a page, or of a piece of one."""
    # The parser's time grows with the square of the nesting, so it is estimated first.
    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(html))
    if max(accumulate(steps), default=0) > 25 * _DEEPEST:
        raise _too_deep()
    page = LexborHTMLParser(html)
    mains = page.css("main")
    walk = _Walk()
    if root := (mains[0] if len(mains) == 1 else page.body):
        walk.element(root, Block("", Kind.PARAGRAPH, 0, ""), Run(""), 0)
    return walk.blocks


class _Walk:
    """Gathers runs of text, and ends a block wherever a browser would start a new line."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._runs: list[Run] = []
        self._marker = ""  # of the list item whose first block is still to come
        self._cell = Cell(0, 0, 0)

    def element(self, node: LexborNode, around: Block, run: Run, level: int) -> None:
        tag, attributes = node.tag or "", node.attributes
        if level > _DEEPEST:
            raise _too_deep()
        if tag in _UNREAD or attributes.get("role") == "navigation":
            return
        if tag in _BOLD or _BOLD_STYLE.search(attributes.get("style") or ""):
            run = run._replace(bold=True)
        if (attributes.get("href") or "").startswith("#") and not _is_toggle(node, around):
            run = run._replace(pointer=True)
        if tag == "br":
            self._runs.append(Run("\n"))
        elif tag == "span" and "class" in attributes and self._is_badge(node):
            self._runs.append(Run(" "))
        elif tag in _INLINE:
            self._children(node, around, run, level)
        else:
            self._end(around)
            inside = self._inside(node, around)
            if tag == "pre":
                self._add(inside._replace(text=node.text().strip("\n"), kind=Kind.CODE))
            else:
                self._children(node, inside, run, level)
                self._end(inside)

    def _children(self, node: LexborNode, around: Block, run: Run, level: int) -> None:
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._runs.append(run._replace(text=child.text().replace("\n", " ")))
            elif child.is_element_node:
                self.element(child, around, run, level + 1)

    def _is_badge(self, node: LexborNode) -> bool:
        """Whether it is a number or an arrow that decorates the start or end of its line."""
        at_start = not any(run.text.strip() for run in self._runs[-3:])
        text = node.text().strip()
        at_end = node.next is None or not (node.next.next or node.next.text().strip())
        return bool(_LABEL.fullmatch(text)) and (at_start or (at_end and not text.isalnum()))

    def _inside(self, node: LexborNode, around: Block) -> Block:
        """What the blocks within this element have in common."""
        tag = node.tag or ""
        if re.fullmatch("h[1-6]", tag):
            return around._replace(kind=Kind.HEADING, depth=int(tag[1]), style="")
        if tag == "li":
            self._marker = "1" if node.parent and node.parent.tag == "ol" else "-"
        table, row, column = self._cell
        if tag == "table":
            self._cell = Cell(table + 1, -1, -1)
        elif tag == "tr":
            self._cell = Cell(table, row + 1, -1)
        elif tag in ("td", "th"):
            self._cell = Cell(table, row, column + 1)
            return around._replace(cell=self._cell, style="")
        if around.kind is Kind.HEADING:
            return around
        name = re.sub(r"\d+", "", node.attributes.get("class") or "").split()[:1]
        style = around.style if tag == "p" and not name else ".".join([tag, *name])
        return around._replace(style=style, depth=around.depth + (tag in ("ul", "ol", "dd")))

    def _end(self, block: Block) -> None:
        runs, self._runs = self._runs, []
        if not any(run.text.strip() for run in runs):
            return
        if self._marker and block.kind is Kind.PARAGRAPH:
            block = block._replace(kind=Kind.ITEM, marker=self._marker)
        self._marker = ""
        for line in broken(block, runs):
            self._add(line)

    def _add(self, block: Block) -> None:
        number = len(self.blocks) + 1
        check_length(number, "paragraphs")
        self.blocks.append(block._replace(number=number, place=f"paragraph {number}"))


def _too_deep() -> CorpusError:
    return CorpusError(f"its elements are nested over {_DEEPEST} deep.")


def _is_toggle(link: LexborNode, around: Block) -> bool:
    """Whether a link within the page opens an answer or names its heading, and leads nowhere."""
    opens = any("toggle" in name or name.startswith("aria-") for name in link.attributes)
    return opens or around.kind is Kind.HEADING or link.attributes["href"] == "#"
