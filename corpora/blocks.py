"""A document or a transcript as a row of blocks, whatever its format was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from corpora.options import ReadOptions


class Kind(StrEnum):
    """What a block is in its layout."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    CELL = "cell"
    CODE = "code"
    TURN = "turn"


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, table cell, piece of code or turn of talk."""

    text: str  # without its list marker or markup
    kind: Kind
    number: int  # of its line; of its paragraph in Word, HTML and PDF
    place: str  # where a reader finds it: "line 12", "page 3", "0:05"
    depth: int = 0  # a heading's level, or how far an item is nested or indented
    marker: str = ""  # the shape of its list marker: "-", "1.", "a.", "Q"
    style: str = ""  # equal for blocks that look alike: a style's name, a font, a CSS class
    bold: int = 0  # how many characters at its start are emphasised
    link: bool = False  # it is nothing but a link, or an entry in a list of contents
    cell: tuple[int, int, int] | None = None  # its table, row and column
    speaker: str = ""
    times: tuple[tuple[int, float], ...] = ()  # each caption's offset in the text, and its second


@dataclass(frozen=True)
class Document:
    """A file of prose or talk. Which of its blocks are questions is for a model to say."""

    blocks: Sequence[Block]
    is_plain: bool = False  # bare lines of text, which may well be a list of one question a line
    source: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def is_talk(self) -> bool:
        """Whether it is a transcript, whose blocks are turns."""
        return bool(self.blocks) and self.blocks[0].kind is Kind.TURN
