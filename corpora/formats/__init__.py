"""One module for each kind of file, and the table through which a file finds its module.

A module has `read(source)`, which yields tables or documents. It is imported only when needed.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from corpora.errors import CorpusError
from corpora.source import Source, suffix_of

if TYPE_CHECKING:
    from corpora.blocks import Document
    from corpora.table import Table

Test = Callable[[Source], bool]


@dataclass(frozen=True)
class Format:
    """A kind of file, and the three ways to know it, from the surest to the least sure."""

    module: str
    signed: Test | None = None  # its bytes prove it, whatever the file is called
    suffixes: tuple[str, ...] = ()
    resembles: Test | None = None  # asked only if the name does not tell, as ".txt" does not

    def read(self, source: Source) -> Iterator["Table | Document"]:
        """The file's parts."""
        yield from import_module(f"{__name__}.{self.module}").read(source)


def _starts(*signatures: bytes) -> Test:
    return lambda source: source.head.startswith(signatures)


def _holds(pattern: bytes) -> Test:
    return lambda source: re.search(pattern, source.head[:65536]) is not None


def _opens(pattern: str) -> Test:
    return lambda source: re.match(pattern, source.opening[:4000]) is not None


def _asks(module: str) -> Test:
    return lambda source: bool(import_module(f"{__name__}.{module}").resembles(source))


def _is_word(source: Source) -> bool:
    if source.head.startswith(b"PK\x03\x04"):
        is_word = b"word/document" in source.head or source.suffix == ".docx"
        return is_word and b"xl/workbook" not in source.head
    return source.suffix == ".docx" and source.head.startswith(b"\xd0\xcf\x11\xe0")  # locked


# Of two formats that pass the same kind of test, the earlier wins.
FORMATS = (
    Format("documents.word", _is_word, (".docx",)),
    Format("documents.pdf", _starts(b"%PDF"), (".pdf",)),
    Format(
        "sheets", _starts(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), (".xlsx", ".xlsm", ".xlsb", ".ods")
    ),
    Format("parquet", _starts(b"PAR1"), (".parquet",)),
    Format("anki", _holds(rb"\A(\xef\xbb\xbf)?#(separator|html|\w+ column):")),
    Format("rasa", _holds(rb"(?m)^(\xef\xbb\xbf)?## ?intent: ?\S+\s*\n[-*+] ")),
    Format("documents.markdown", suffixes=(".md", ".markdown", ".mdx")),
    Format("documents.html", None, (".html", ".htm"), _opens(r"(?i)\s*<(!doctype html|html)")),
    Format("yaml", None, (".yml", ".yaml"), _opens(r"(?ms).*^nlu:\s*$")),
    Format("documents.talk", None, (".vtt", ".srt", ".sbv"), _asks("documents.talk")),
    Format("json", None, (".json", ".jsonl", ".ndjson"), _opens(r'\s*(\{\s*"|\[\s*[\["{])')),
    Format("fasttext", resembles=_opens(r"\s*(.*[\r\n]+){0,2}?(.*[ \t])?__label__\S")),
    Format(
        "trec",
        resembles=_opens(r"\s*([A-Z]+:[a-z]+[ \t]+\S.*\s*(\Z|[\r\n])\s*)(\Z|[A-Z]+:[a-z]+\s)"),
    ),
    Format("delimited", None, (".csv", ".tsv"), _asks("delimited")),
    Format("documents.plain", resembles=lambda source: True),
)
_UNREADABLE = _starts(b"\x89PNG", b"\xff\xd8\xff", b"\x7fELF", b"SQLite format")


def format_of(source: Source) -> Format:
    """The format follows from the content, and where that cannot tell, from the name."""
    signed = next((kind for kind in FORMATS if kind.signed and kind.signed(source)), None)
    if _starts(b"{\\rtf")(source) or source.suffix in (".doc", ".odt", ".pages"):
        raise CorpusError("it is not a kind of document that can be read. Save it as .docx.")
    if not signed and _UNREADABLE(source):
        raise CorpusError("it is not a kind of file that holds a list of questions.")
    named = next((kind for kind in FORMATS if source.suffix in kind.suffixes), None)
    return signed or named or next(k for k in FORMATS if k.resembles and k.resembles(source))


def is_known(path: Path) -> bool:
    """Whether a file that was met in a folder is of a kind that may hold questions."""
    suffixes = {".txt", ".xls", ".label", *(suffix for kind in FORMATS for suffix in kind.suffixes)}
    if not path.is_file() or suffix_of(path.name) in suffixes:
        return path.is_file()
    with suppress(OSError), path.open("rb") as file:  # Hive gives its files no suffix
        return file.read(4) == b"PAR1"
    return False
