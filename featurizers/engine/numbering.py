"""A dict from strings to consecutive numbers, for many at once and with no Python objects."""

import secrets

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Indices, Ints, grown, helper, kernel
from featurizers.engine.keys import (
    KEY,
    SPACE,
    VALUE,
    build_table,
    expect_look_up,
    find_slot,
    mix,
)

LOOK_AHEAD = 16  # strings whose slots are on their way from memory


class Numbering:
    """Numbers start from 1. One thread at a time may add, while any may read `table`."""

    def __init__(self) -> None:
        self.salt = secrets.randbits(63)  # so that nobody can plan a collision
        self.table = np.zeros((1, 2), np.int64)
        self._text = np.zeros(0, np.uint8)
        self._used = np.zeros(2, np.int64)  # strings, and bytes of `_text`

    def add(self, text: bytes) -> Indices:
        """The number of each string. A space or a NUL ends each."""
        n_strings, size = self._used.tolist()
        n_strings += text.count(0) + text.count(SPACE)
        if 3 * n_strings >= len(self.table):
            taken = self.table[self.table[:, VALUE] != 0]
            self.table = build_table(taken[:, KEY], taken[:, VALUE], room=n_strings)
        self._text = grown(self._text, size + len(text))
        found, numbers = np.empty((len(text), 2), np.int64), np.empty(len(text), np.uint32)
        return numbers[: _add(text, self.salt, self.table, self._text, self._used, found, numbers)]

    def text_from(self, position: int) -> bytes:
        """The strings in order of their numbers, with a NUL after each."""
        return self._text[position : self._used[1]].tobytes()


@helper
def scan(text: bytes, salt: int, found: Ints) -> int:
    """Write (key, end) for whatever comes before each space or NUL, and return the count."""
    count, key = 0, np.int64(salt)
    for position in range(len(text)):  # no branch on the text, since none could be predicted
        string = found[np.uint64(count)]
        string[0], string[1] = key, position
        ended = int(text[position] <= SPACE)
        key = np.int64(salt) if ended else mix(key, text[position])
        count += ended
    return count


@helper
def copy_string(text: bytes, start: int, stop: int, out: NDArray[np.uint8], size: int) -> int:
    """Append the string and a NUL to `out`, and return its new size."""
    for position in range(start, stop):
        out[size + position - start] = text[position]
    out[size + stop - start] = 0
    return size + stop - start + 1


@kernel
def _add(
    text: bytes,
    salt: int,
    table: Ints,
    kept: NDArray[np.uint8],
    used: Ints,
    found: Ints,
    numbers: Indices,
) -> int:
    start, count = 0, scan(text, salt, found)
    for i in range(count):
        expect_look_up(table, found[min(i + LOOK_AHEAD, count - 1), 0])
        key, end = found[i, 0], found[i, 1]
        slot = find_slot(table, key)
        if table[slot, VALUE] == 0:
            used[0], used[1] = used[0] + 1, copy_string(text, start, end, kept, used[1])
            table[slot, KEY], table[slot, VALUE] = key, used[0]
        numbers[i], start = table[slot, VALUE], end + 1
    return count
