"""A document or a transcript as a row of blocks, whatever its format was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from corpora.errors import TooManyRowsError
from corpora.options import ReadOptions
from corpora.table import Table

MAX_BLOCKS = 100_000


class Kind(StrEnum):
    """What a block is in its layout."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    CODE = "code"
    TURN = "turn"


class Cell(NamedTuple):
    """Where in a table a block stands."""

    table: int
    row: int
    column: int


class Block(NamedTuple):
    """A heading, paragraph, list item, piece of code or turn of talk."""

    text: str  # without its list marker or markup
    kind: Kind
    number: int  # of its line; of its paragraph in Word, HTML and PDF
    place: str  # where a reader finds it: "line 12", "page 3", "0:05"
    depth: int = 0  # a heading's level, or how far the block is nested or indented
    marker: str = ""  # the shape of its list marker: "-", "1", "a", "Q"
    style: str = ""  # equal for blocks that look alike: a style's name, a font, a CSS class
    bold: int = 0  # how many characters at its start are bold
    pointer: bool = False  # it only points elsewhere: an entry in the contents, a bare address
    cell: Cell | None = None
    speaker: str = ""
    times: tuple[tuple[int, float], ...] = ()  # each caption's offset in the text, and its second


@dataclass(frozen=True)
class Document:
    """A file of prose or talk. Which of its blocks are questions is for a model to say."""

    blocks: Sequence[Block]
    as_list: Table | None = None  # of plain text: its rows, if it proves to be a question a line
    source: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def is_talk(self) -> bool:
        """Whether it is a transcript, whose blocks are turns."""
        return bool(self.blocks) and self.blocks[0].kind is Kind.TURN


def check_length(count: int, noun: str) -> None:
    """Refuse a document that would take minutes to lay out, before that begins."""
    if count > MAX_BLOCKS:
        raise TooManyRowsError(
            f"it has over {MAX_BLOCKS:,} {noun}, the most that a document may have. Split it, or "
            "save its questions as CSV or as a plain list."
        )
