"""List markers that were typed as text, such as "1.", "b)", "-" and "Q3:"."""

import re

from corpora.blocks import Block, Kind

_ONE = re.compile(
    r"""(?P<bullet>[-*+\u2013\u2014o](?=\s)|\[[ xX]\](?=\s)
        |[\u00b7\u2022\u2023\u2043\u25a0-\u25ff\u2610-\u2612\u2713\u2714\u27a2\u27a4\uf000-\uf8ff])\s*
    |(?P<Q>(?i:q|question)\ ?\#?\d{0,5}(?:[:.)]|\ [-\u2013\u2014])|Q\d{1,5}(?=\ [A-Z]))\s+
    |(?P<dotted>\d{1,2}(?:\.\d{1,2})+(?:[.)]|(?=\s+[A-Z][a-z])))\s+
    |(?P<number>\(?\d{1,5}[.)])(?:\s+|(?=[A-Z][a-z]))
    |(?P<letter>\(?(?:[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\))\s+""",
    re.VERBOSE,
)
_SHAPES = {"bullet": "-", "Q": "Q", "dotted": "1.1", "number": "1", "letter": "a"}
_POINTER = re.compile(r"(?:https?://|www\.)\S+$|.{0,300}?(?:\. ?){5}\s*\d+$")


def split_marker(text: str) -> tuple[str, str]:
    """The shape of the text's marker, which is empty if it has none, and the rest."""
    shape, end = "", 0
    # A letter after another marker is more likely a word: "- o que é isso?"
    while (match := _ONE.match(text, end)) and not (shape and match[0].strip("( ")[0].islower()):
        if match[0][0] == "o" and not text[match.end() :][:1].isupper():
            break
        shape, end = shape or _SHAPES[str(match.lastgroup)], match.end()
    return shape, text[end:]


def unmarked(block: Block) -> Block:
    """The block without a typed marker, which makes a paragraph an item."""
    shape, text = split_marker(block.text)
    if (text[-1:].isdigit() or " " not in text) and _POINTER.match(text):
        block = block._replace(pointer=True)
    if not shape:
        return block
    return block._replace(
        text=text,
        kind=Kind.ITEM if block.kind is Kind.PARAGRAPH else block.kind,
        marker=block.marker or shape,
        bold=max(0, block.bold - len(block.text) + len(text)),
    )
