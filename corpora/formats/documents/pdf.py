"""PDF, which knows only lines. Paragraphs, headings and indents are worked out from positions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from corpora.blocks import Block, Document, Kind
from corpora.errors import CorpusError
from corpora.formats.documents.assembling import LABEL, assemble, runs_on
from corpora.formats.documents.markers import split_marker, unmarked
from corpora.formats.documents.pdf_lines import HYPHEN, Line, read_pages
from corpora.source import Source
from corpora.table import Table

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CODE_FONT = re.compile(rb"mono|courier|consol|cmtt", re.IGNORECASE)
_SAME_INDENT = 3  # points
_COLUMN_JUMP = 200  # points up the page


def read(source: Source) -> Iterator[Table | Document]:
    """The blocks of a PDF with a text layer, without its running heads and page numbers."""
    pages = read_pages(source.data)
    if sum(any(len(line.text) > 3 for line in page) for page in pages) <= len(pages) / 10:
        raise CorpusError(
            "it has no text, only pictures of pages, as a scan does. Run it through OCR first."
        )
    columns = [column for page in _without_margins(pages) for column in _columns(page)]
    indents = _indents(line.left for column in columns for line in column)
    lines = [line for column in columns for line in column]
    if not lines:
        return
    sizes: Counter[tuple[float, bytes]] = Counter()
    for line in lines:
        sizes[round(line.size, 1), line.font] += len(line.text)
    body_size, body_font = sizes.most_common(1)[0][0]
    is_typed = _is_code(body_font)
    paragraphs = enumerate(_paragraphs(columns, indents), start=1)
    blocks = (_block(lines, n, indents, body_size, is_typed) for n, lines in paragraphs)
    yield assemble(blocks, source.options)


def _without_margins(pages: Sequence[list[Line]]) -> Iterator[list[Line]]:
    """Running heads and feet say the same at the same height, at the edge of most pages."""
    edges = []
    for page in pages:
        heights = sorted({round(line.base) for line in page})
        outer = {*heights[:2], *heights[-2:]}
        lines = [line for line in page if round(line.base) in outer]
        edges.append({line: (_DIGITS.sub("#", line.text), round(line.base)) for line in lines})
    counts = Counter(key for edge in edges for key in set(edge.values()))
    often = max(2, len(pages) * 0.4)
    for page, edge in zip(pages, edges, strict=True):
        margins = {
            line
            for line, key in edge.items()
            if (counts[key] >= often and "?" not in key[0]) or _PAGE_NUMBER.fullmatch(key[0])
        }
        yield [line for line in page if line not in margins] if margins else page


def _columns(page: list[Line]) -> Iterator[list[Line]]:
    """The page's columns of text, each moved to start where the first does."""
    starts = [
        n
        for n, (above, line) in enumerate(pairwise(page), start=1)
        if line.base - above.base > _COLUMN_JUMP and line.left > above.right
    ]
    for start, end in pairwise([0, *starts, len(page)]):
        column = page[start:end]
        if start and (shift := min(x.left for x in column) - min(x.left for x in page)):
            column = [x._replace(left=x.left - shift, right=x.right - shift) for x in column]
        yield column


def _indents(lefts: Iterable[float]) -> dict[int, int]:
    """For each point at which lines start, the commonest one nearby: letters differ in margin."""
    indents: dict[int, int] = {}
    for left, _ in Counter(map(round, lefts)).most_common():
        if left not in indents:
            indents = (
                dict.fromkeys(range(left - _SAME_INDENT, left + _SAME_INDENT + 1), left) | indents
            )
    return indents


def _paragraphs(columns: Sequence[list[Line]], indents: dict[int, int]) -> Iterator[list[Line]]:
    drops = Counter(
        round((above.base - line.base) / line.size, 1)
        for column in columns
        for above, line in pairwise(column)
        if line.size and line.text[0].islower() and above.base > line.base
    )
    leading = drops.most_common(1)[0][0] if drops else 1.25
    paragraph: list[Line] = []
    for column in columns:
        edges: dict[int, float] = {}  # how far the lines reach that start at each indent
        starts = [indents[round(line.left)] for line in column]
        for line, indent in zip(column, starts, strict=True):
            edges[indent] = max(edges.get(indent, 0), line.right)
        for n, line in enumerate(column):
            edge = max(edges[starts[n]], edges[starts[n - 1]])
            if paragraph and not _continues(paragraph[-1], line, leading, edge):
                yield paragraph
                paragraph = []
            paragraph.append(line)
    yield paragraph


def _continues(above: Line, line: Line, leading: float, edge: float) -> bool:
    """Whether the line belongs to the paragraph of the line above."""
    if above.text.endswith(HYPHEN):
        return True
    drop = above.base - line.base
    if abs(above.size - line.size) > 0.07 * line.size or line.left >= above.right:
        return False
    if above.page != line.page or drop < -_COLUMN_JUMP:
        return runs_on(above.text, line.text)
    if not 0 < drop < (leading + 0.15) * line.size or line.right <= above.left:
        return False
    if runs_on(above.text, line.text):
        return True
    if split_marker(line.text)[0] or LABEL.match(line.text):
        return False
    if (above.bold >= len(above.text)) != (line.bold > 0):
        return False
    hangs = line.left > above.left + _SAME_INDENT and bool(split_marker(above.text)[0])
    if abs(line.left - above.left) > _SAME_INDENT and not hangs and above.text[-1] in "?.:":
        return False
    word = (len(line.text.partition(" ")[0]) + 1.5) * (line.right - line.left) / len(line.text)
    # Two questions in a row are more often two paragraphs than a break that fell just so.
    apart = above.text.endswith("?") and not hangs and above.right > edge - 1
    return above.right + word > edge and len(above.text) > 12 and not apart


def _block(
    lines: Sequence[Line], number: int, indents: dict[int, int], body_size: float, is_typed: bool
) -> Block:
    first = lines[0]
    text, bold = first.text, first.bold
    for line in lines[1:]:
        text = text[:-1] if text.endswith(HYPHEN) else f"{text} "
        bold = len(text) + line.bold if line.bold and bold >= len(text) - 1 else bold
        text += line.text
    if not text.isascii():
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = text.replace(HYPHEN, "-")
    kind, depth = Kind.PARAGRAPH, indents[round(first.left)]
    if not is_typed and _is_code(first.font) and _is_code(lines[-1].font):
        kind = Kind.CODE
    elif first.size > 1.08 * body_size and len(lines) < 4:
        kind, depth = Kind.HEADING, max(1, 100 - round(first.size))
    style = f"{first.font!r} {round(first.size)}"
    return unmarked(Block(text, kind, number, f"page {first.page}", depth, "", style, bold))


@lru_cache
def _is_code(font: bytes) -> bool:
    return _CODE_FONT.search(font) is not None
