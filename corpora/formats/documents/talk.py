"""Transcripts, whose captions or lines are joined into turns."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from corpora.blocks import Block, Document, Kind, check_length
from corpora.formats.documents.captions import CUE, captions
from corpora.formats.documents.plain import list_in
from corpora.formats.documents.speeches import (
    HEADS,
    Line,
    Speech,
    is_conversation,
    names_in,
    speeches,
)
from corpora.source import Source

_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f]")


def resembles(source: Source) -> bool:
    """Whether the text opens as a transcript does."""
    return bool(turns_of(_lines(source.opening[:20_000])))


def read(source: Source) -> Iterator[Document]:
    """The turns of a transcript."""
    text = source.text
    check_length(text.count("\n") // 4, "captions")
    turns = turns_of(_lines(text))
    # Without times, what seem to be names may be labels before the questions of a list.
    is_sure = not turns or any(turn.times for turn in turns)
    yield Document(turns, None if is_sure else list_in(text))


def turns_of(lines: Sequence[Line]) -> list[Block]:
    """The turns in these lines, or none if they are no transcript."""
    if any(CUE.fullmatch(text) for _, _, text in lines[:50]):
        return _joined(captions(lines))
    head = max(HEADS, key=lambda head: len(names_in(lines[:200], head)))
    if not is_conversation(lines[:200], head):
        return []
    return _joined(speeches(lines, head, set(names_in(lines, head))))


def clock(second: float) -> str:
    """A time as a player shows it: 0:05 or 1:02:03."""
    minutes, seconds = divmod(int(second), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _lines(text: str) -> list[Line]:
    text = _ODD_SPACE.sub(" ", unicodedata.normalize("NFC", text))
    lines = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), start=1)
    return [(number, f"line {number}", line) for number, line in lines if line]


def _joined(said: Iterable[Speech]) -> list[Block]:
    """What one speaker says in a row is one turn."""
    turns = []
    for speaker, group in groupby(said, lambda speech: speech.speaker):
        parts, times, offset = list(group), [], 0
        for part in parts:
            if part.second is not None:
                times.append((offset, part.second))
            offset += len(part.text) + 1
        text, first = " ".join(part.text for part in parts), parts[0]
        place = clock(times[0][1]) if times else first.place
        turns.append(
            Block(text, Kind.TURN, first.number, place, speaker=speaker, times=tuple(times))
        )
    return turns
