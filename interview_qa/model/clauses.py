"""Where questions break into sentences and clauses.

A sentence ends at a line break, or at a closing mark with a space after it; a question mark, or a
mark of a script without spaces, needs no space. A clause also ends at a comma, colon or dash with a
space after it, and at a joining word such as "and". A stretch is a run of clauses between
joining words. Every question passes here, so this is a kernel.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Indices, Ints, helper, kernel
from featurizers.engine.keys import joined

# The first word offers a choice within one question. The others may join two questions.
_JOINERS = {
    "en": "or and but also plus",
    "de": "oder und aber",
    "es": "o y pero",
    "fr": "ou et mais",
}
_SPACE, _LETTER, _STOP, _TIGHT_STOP, _CLOSER, _PAUSE, _LINE = (1 << bit for bit in range(7))
_MARKS = {
    _STOP: ".?!",
    _TIGHT_STOP: "?\u3002\uff01\uff1f",
    _CLOSER: "\"')",
    _PAUSE: ",;:\u2013\u2014",
    _LINE: "\n",
}
_LAST_CHARACTER = np.uint32(0xFFFF)  # in the table of kinds; it stands for all past it
_OPENING_WORDS = 3
_FIRST_UNSPACED = 0xE00  # Thai; from here on, a clause may be written without spaces
Kinds = NDArray[np.uint8]


class Parts(NamedTuple):
    text: str  # all the questions, with a NUL after each
    rows: Ints  # the question that each part is in
    starts: Ints
    stops: Ints
    rests: Ints  # for each short clause that opens a question, where the rest starts; or else 0

    def texts(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.stops.tolist(), strict=True)
        return [self.text[start:stop] for start, stop in spans]

    def rest_after(self, part: int) -> str:
        return self.text[self.rests[part] : self.text.index("\0", self.rests[part])].strip()


def find_parts(questions: Sequence[str], language: str) -> Parts | None:
    """The sentences, stretches and clauses that are less than a whole question, if any."""
    text = joined(questions)
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    found = np.empty((len(text), 4), np.int64)
    n = _find_parts(letters, *_tables(language), found)
    return Parts(text, *found[:n].T) if n else None


@cache
def _tables(language: str) -> tuple[Kinds, Ints]:
    """Each character's kinds, and each joining word's letters as one number."""
    characters = np.arange(_LAST_CHARACTER + 1, dtype=np.uint32).view("U1")
    kinds = np.strings.isspace(characters) * _SPACE + np.strings.isalnum(characters) * _LETTER
    for kind, marks in _MARKS.items():
        kinds[list(map(ord, marks))] |= kind
    joiners = [int.from_bytes(word.encode()) for word in _JOINERS.get(language, "").split()]
    return kinds.astype(np.uint8), np.array(joiners, np.int64)


@kernel
def _find_parts(text: Indices, kinds: Kinds, joiners: Ints, found: Ints) -> int:
    n = row = start = 0
    while start < len(text):
        end, may_break = _survey(text, kinds, joiners, start)
        whole, is_opening = _trimmed(text, kinds, start, end), True
        while may_break and start < end:
            stop, next_sentence = _sentence_end(text, kinds, start, end)
            sentence, stretch_start = _trimmed(text, kinds, start, stop), start
            is_whole_sentence = _clause_end(text, kinds, joiners, start, stop)[0] == stop
            if sentence != whole and not is_whole_sentence:
                n = _emit(found, n, row, sentence, 0)
            while start < stop:
                clause_stop, next_clause = _clause_end(text, kinds, joiners, start, stop)
                clause, rest = _trimmed(text, kinds, start, clause_stop), next_clause
                if clause_stop == stop:
                    rest = _past_joiner(text, kinds, joiners, next_sentence, end)
                n_words = _count_words(text, kinds, clause)
                is_opening = is_opening and 0 < n_words <= _OPENING_WORDS and rest < end
                # One word out of a sentence says too little, and raises false alarms.
                says_enough = n_words > 1 or is_whole_sentence or text[clause[0]] >= _FIRST_UNSPACED
                if clause != whole and (says_enough or is_opening):
                    n = _emit(found, n, row, clause, rest if is_opening else 0)
                if next_clause == stop or _joins(
                    text, kinds, joiners[1:], clause_stop, next_clause
                ):
                    stretch = _trimmed(text, kinds, stretch_start, clause_stop)
                    if stretch != clause and stretch != sentence:
                        n = _emit(found, n, row, stretch, 0)
                    stretch_start = next_clause
                start, is_opening = next_clause, is_opening and rest in (next_clause, next_sentence)
            start = next_sentence
        row, start = row + 1, end + 1
    return n


@helper
def _survey(text: Indices, kinds: Kinds, joiners: Ints, start: int) -> tuple[int, bool]:
    """Where the question ends, and whether to look closer. Most have no break at all."""
    end, word, marks, suspect = start, 0, 0, False
    while text[end]:
        kind = _kind(text, kinds, end)
        if kind & _SPACE:
            for joiner in joiners:
                suspect |= word == joiner
            suspect |= word == _with_letter(0, ord("-"))
        suspect |= (marks & kind & (_SPACE | _LETTER)) | (kind & _LINE) != 0
        marks = _SPACE * (kind & (_STOP | _CLOSER | _PAUSE) != 0) | _LETTER * (
            kind & _TIGHT_STOP != 0
        )
        word, end = 0 if kind & _SPACE else _with_letter(word, text[end]), end + 1
    return end, suspect


@helper
def _sentence_end(text: Indices, kinds: Kinds, start: int, end: int) -> tuple[int, int]:
    """Where this sentence stops, and where the next starts."""
    for at in range(start, end):
        kind, following = _kind(text, kinds, at), _kind(text, kinds, at + 1)
        if kind & _LINE:
            return at, at + 1
        if kind & _TIGHT_STOP and following & _LETTER:
            return at + 1, at + 1
        gap = at + 1 + (following & _CLOSER != 0)
        if kind & _STOP and _kind(text, kinds, gap) & _SPACE:
            return at + 1, _past_spaces(text, kinds, gap, end)
    return end, end


@helper
def _clause_end(
    text: Indices, kinds: Kinds, joiners: Ints, start: int, end: int
) -> tuple[int, int]:
    """Where this clause stops, and where the next starts."""
    for at in range(start, end - 1):
        following = at + 1
        if _kind(text, kinds, at) & _PAUSE:
            following = _past_spaces(text, kinds, at + 1, end)
        elif text[at] != ord(" "):
            continue
        elif text[at + 1] == ord("-") and at + 2 < end and text[at + 2] == ord(" "):
            following = at + 3
        if following > at + 1 or text[at] == ord(" "):
            following = _past_joiner(text, kinds, joiners, following, end)
        if following > at + 1:
            return at, following
    return end, end


@helper
def _joins(text: Indices, kinds: Kinds, joiners: Ints, start: int, stop: int) -> bool:
    """Whether one of the joiners stands in this gap between two clauses."""
    while start < stop and not _kind(text, kinds, start) & _LETTER:
        start += 1
    return _past_joiner(text, kinds, joiners, start, stop) > start


@helper
def _past_joiner(text: Indices, kinds: Kinds, joiners: Ints, start: int, end: int) -> int:
    word, stop = 0, start
    while stop < end and not _kind(text, kinds, stop) & _SPACE:
        word, stop = _with_letter(word, text[stop]), stop + 1
    for joiner in joiners:
        if word == joiner and stop < end:
            return _past_spaces(text, kinds, stop, end)
    return start


@helper
def _with_letter(word: int, letter: int) -> int:
    """A word's last five letters as one number, in lower case."""
    return (word << 8 | min(int(letter), 0xFF) | 0x20) & 0xFF_FFFF_FFFF


@helper
def _past_spaces(text: Indices, kinds: Kinds, start: int, end: int) -> int:
    while start < end and _kind(text, kinds, start) & _SPACE:
        start += 1
    return start


@helper
def _trimmed(text: Indices, kinds: Kinds, start: int, stop: int) -> tuple[int, int]:
    start = _past_spaces(text, kinds, start, stop)
    while start < stop and _kind(text, kinds, stop - 1) & _SPACE:
        stop -= 1
    return start, stop


@helper
def _count_words(text: Indices, kinds: Kinds, span: tuple[int, int]) -> int:
    count = int(span[0] < span[1])
    for at in range(span[0] + 1, span[1]):
        count += int(_kind(text, kinds, at - 1) & _SPACE > _kind(text, kinds, at) & _SPACE)
    return count


@helper
def _kind(text: Indices, kinds: Kinds, at: int) -> int:
    return int(kinds[min(text[at], _LAST_CHARACTER)])


@helper
def _emit(found: Ints, n: int, row: int, span: tuple[int, int], rest: int) -> int:
    found[n, 0], found[n, 1], found[n, 2], found[n, 3] = row, span[0], span[1], rest
    return n + int(span[0] < span[1])
