"""What a cell is like: asked, a phrase, a label, or only a number."""

import re
from collections.abc import Callable, Sequence

from corpora.columns import ANSWER, name_key, name_keys

_MARK = re.compile("[?\uff1f\u061f]")
_ASKED_END = re.compile(_MARK.pattern + r"[\W_]{0,8}(\([^()]{0,60}\))?\Z")
_ASKED_START = re.compile(
    r"\W{0,4}(¿|(what|why|how|when|where|who|which|whose|tell|describe|explain|design|write|give"
    r"|walk|talk|share|compare|discuss|define|implement|imagine|suppose|estimate|name|list|outline"
    r"|(can|could|do|does|did|is|are|was|were|have|has|will|would|should) (i|you|we|it|my|the\w*))"
    r"(['\u2019]s)? )",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")
# A number, an id, a date or time, an address, or serialized JSON.
_CODE = re.compile(
    r"""[\W\d_]*+\Z|(q(uestion)?|no|item) ?\W?\d+\W?\Z|(?=[!-~]*+\Z).*?(\d|@|://)"""
    r"""|\d+[-/.]\d+[-/.]\d+.{0,25}\Z|[\[{]\s*["'\[{].*[\]}]\Z""",
    re.IGNORECASE | re.DOTALL,
)
# What is said about questions, or about a file, rather than asked.
_REMARKS = name_keys(
    *("id", "name", "title", "description", "definition", "meaning", "note", "comment", "summary"),
    *("explanation", "hint", "tip", "context", "author", "source", "version", "language", "url"),
    *("license", "keyword", "synonym", "date"),
)


def is_code(cell: str) -> bool:
    """Whether a cell has no words: it is empty, a number, an id, a date, an address or JSON."""
    text = cell.strip()
    return not text.endswith("?") and _CODE.match(text) is not None


def is_phrase(cell: str, words: int = 2) -> bool:
    """Whether a cell has at least so many words."""
    is_long = len(cell.split(maxsplit=words)) >= words
    if not (is_long or cell.isascii()):  # Thai, Chinese and Japanese have no spaces
        is_long = sum(letter >= "\u0e00" for letter in cell[:40]) >= 2 * words
    return is_long and not is_code(cell)


def has_question_mark(cell: str) -> bool:
    """Whether a cell ends in a question mark, or in one and a short aside."""
    if cell.endswith("?"):
        return _LETTER.search(cell) is not None
    is_marked = _MARK.search(cell) and _ASKED_END.search(cell.rstrip()[-80:])
    return bool(is_marked and _LETTER.search(cell))


def asks(cell: str) -> bool:
    """Whether a cell reads as a question or a request."""
    return (has_question_mark(cell) or bool(_ASKED_START.match(cell))) and not is_code(cell)


def is_remark_name(name: str) -> bool:
    """Whether a column or field of this name holds answers or remarks."""
    return name_key(name) in _REMARKS or ANSWER.is_name(name)


def share(test: Callable[[str], bool], cells: Sequence[str]) -> float:
    """The share of the filled cells that pass a test; 0 if there are none."""
    filled = [cell for cell in cells if cell.strip()]
    return sum(map(test, filled)) / max(len(filled), 1)


def are_short(cells: Sequence[str]) -> bool:
    """Whether a column's cells are of a label's length, and not asked."""
    return share(_is_short, cells) > 0.8


def repeat(cells: Sequence[str]) -> bool:
    """Whether a column has the same thing twice."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(set(filled)) < len(filled)


def are_labels(cells: Sequence[str]) -> bool:
    """Whether a column's cells are a few short words that come again and again."""
    return are_short(cells) and repeat(cells) and share(asks, cells) < 0.5


def _is_short(cell: str) -> bool:
    most = 2 if cell.rstrip().endswith((".", "!")) else 5
    return len(cell.split()) <= most and not has_question_mark(cell)
