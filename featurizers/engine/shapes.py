"""Cut new chunks by their shapes, so that the tokenizer is asked once for each shape.

The token rules tell "well-known" from "back-end" only if they name one of those words. So a shape
keeps a chunk's marks, and the runs of letters or digits that the rules name. Of any other run it
keeps what rules can see: where its capitals are, or how many digits it has.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Ints, helper, is_compiling, kernel
from featurizers.engine.keys import SPACE, build_table, close, extend, hashes_of, look_up, mix
from featurizers.placeholders import LINK_WORDS, suspicion
from featurizers.text import MAX_CHUNK_LENGTH
from featurizers.tokenizer import Tokenizer

_FEW = 16  # chunks, for which the tokenizer itself is quicker
_NO_SHAPE, _IRREGULAR = 0, -1
_LETTER, _DIGIT, _MARK = range(3)
_SUSPICION_BITS = 3


class Split(NamedTuple):
    places: Ints  # of some of the chunks that were asked about
    tokens: bytes  # theirs, with a space after each
    counts: Ints  # of each chunk's tokens
    suspicions: Ints  # that a chunk is, or is part of, something private


class Shapes:
    """For one thread at a time."""

    def __init__(self, tokenizer: Tokenizer, salt: int) -> None:
        self._tokenizer, self._salt = tokenizer, salt
        # For each shape, a bit for each of its units that starts a token; then its suspicion.
        self._known = {_NO_SHAPE: _IRREGULAR}
        self._named: Ints | None = None

    def split(self, text: bytes) -> list[Split]:
        """Cut the chunks, which have a NUL after each."""
        ends = np.flatnonzero(np.frombuffer(b"\0" + text, np.uint8) == 0)
        places, rules = np.arange(len(ends) - 1), self._tokenizer.language.rules

        def chunks_at(some: Ints) -> list[str]:
            spans = zip(ends[some].tolist(), ends[some + 1].tolist(), strict=True)
            return [text[start : end - 1].decode() for start, end in spans]

        if len(places) <= _FEW or not (is_compiling() and rules and rules.follow_shapes):
            return [self._one_by_one(places, chunks_at(places))]
        if self._named is None:
            words = [*LINK_WORDS, *rules.named_runs()]
            self._named = build_table(hashes_of(words), np.ones(len(words), np.int64))
        keys, units, counts = np.empty((3, len(places)), np.int64)
        _find_shapes(text, self._salt, self._named, keys, units)
        distinct, examples, shapes = np.unique(keys, return_index=True, return_inverse=True)
        examples = examples[[key not in self._known for key in distinct.tolist()]]
        observed = map(self._observe, chunks_at(examples), units[examples].tolist())
        self._known.update(zip(keys[examples].tolist(), observed, strict=True))
        cuts = np.fromiter(map(self._known.get, distinct.tolist()), np.int64)[shapes]

        spaced = np.empty(2 * len(text), np.uint8)
        tokens = spaced[: _cut(text, units, cuts, spaced, counts)].tobytes()
        regular, others = places[cuts != _IRREGULAR], places[cuts == _IRREGULAR]
        return [
            Split(regular, tokens, counts[regular], cuts[regular] % (1 << _SUSPICION_BITS)),
            self._one_by_one(others, chunks_at(others)),
        ]

    def _one_by_one(self, places: Ints, chunks: list[str]) -> Split:
        split = list(map(self._tokenizer.split, chunks))
        return Split(
            places,
            " ".join([*chain.from_iterable(split), ""]).encode(),
            np.fromiter(map(len, split), np.int64),
            np.fromiter(map(suspicion, chunks), np.int64),
        )

    def _observe(self, chunk: str, units: int) -> int:
        cuts = start = 0
        for token in self._tokenizer.split(chunk):
            if not (units >> start & 1 and chunk.startswith(token, start)):
                return _IRREGULAR
            cuts |= 1 << (units & ((1 << start) - 1)).bit_count()
            start += len(token)
        return cuts << _SUSPICION_BITS | suspicion(chunk) if start == len(chunk) else _IRREGULAR


@kernel
def _find_shapes(text: bytes, salt: int, named: Ints, keys: Ints, units: Ints) -> None:
    """Write each chunk's shape, and a bit for each of its bytes that starts a unit.

    A unit is a run that the shape sums up, or else one character.
    """
    start = 0
    for chunk in range(len(keys)):
        first, key, starts, n_dots, has_digit, is_ascii = start, np.int64(salt), 0, 0, False, True
        while text[start]:
            kind, stop = _kind_of(text[start]), start + 1
            while kind != _MARK and _kind_of(text[stop]) == kind:
                stop += 1
            if stop - start > 1 and not look_up(
                named, close(extend(np.int64(0), text, start, stop))
            ):
                key = mix(key, _summary(text, start, stop))
                starts |= 1 << min(start - first, MAX_CHUNK_LENGTH)
            else:
                for position in range(start, stop):
                    key = mix(key, text[position])
                    starts |= 1 << min(position - first, MAX_CHUNK_LENGTH)
            n_dots += text[start] == ord(".")
            has_digit |= kind == _DIGIT
            is_ascii &= text[start] < 0x80
            start = stop
        may_be_an_ip_address = has_digit and n_dots >= 3  # whose rule reads the numbers
        has_shape = is_ascii and start - first <= MAX_CHUNK_LENGTH and not may_be_an_ip_address
        keys[chunk], units[chunk] = key if has_shape else _NO_SHAPE, starts
        start += 1


@helper
def _kind_of(byte: int) -> int:
    if ord("a") <= byte | 0x20 <= ord("z"):
        return _LETTER
    return _DIGIT if ord("0") <= byte <= ord("9") else _MARK


@helper
def _summary(text: bytes, start: int, stop: int) -> int:
    """A number past any byte. For letters: if any, the first, and the last two are capitals."""
    if _kind_of(text[start]) == _DIGIT:
        return 0x200 + stop - start
    summary = 0x100
    for position in range(start, stop):
        summary |= text[position] < ord("a")
    for bit, position in ((2, start), (4, stop - 2), (8, stop - 1)):
        summary |= bit * (text[position] < ord("a"))
    return summary


@kernel
def _cut(text: bytes, units: Ints, cuts: Ints, spaced: NDArray[np.uint8], counts: Ints) -> int:
    """Copy the regular chunks with a space after each token, and return the copy's size."""
    position = size = 0
    for chunk in range(len(cuts)):
        starts, ahead, counts[chunk] = units[chunk], cuts[chunk] >> _SUSPICION_BITS, 0
        while text[position]:
            if cuts[chunk] != _IRREGULAR:
                starts, ahead = starts >> 1, ahead >> (starts & 1)
                ends_token = starts & ahead & 1 | (text[position + 1] == 0)
                spaced[size], spaced[size + 1] = text[position], SPACE
                size += 1 + ends_token
                counts[chunk] += ends_token
            position += 1
        position += 1
    return size
