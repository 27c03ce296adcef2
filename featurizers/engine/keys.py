"""Integer keys for feature names, and the hash table that finds them.

A feature's key is a polynomial hash of its name and a closing space. The hash of two joined
strings follows from their own hashes, so a kernel gets the key of "pair=why us " from those
of "pair=", "why " and "us " without building the name.
"""

from collections.abc import Sequence

import numpy as np

from featurizers.engine.kernels import Ints, helper, prefetch

BASE = np.int64(0x2545F4914F6CDD1D)
SPACE = ord(" ")
KEY, VALUE = 0, 1  # a table's columns; the value 0 marks a free slot


def hashes_of(texts: Sequence[str], *, closing: str = " ") -> Ints:
    """Hash many texts at once. None may be empty or hold a line break."""
    if not texts:
        return np.empty(0, np.int64)
    data = np.frombuffer((f"{closing}\n".join(texts) + f"{closing}\n").encode(), np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    sizes = np.diff(breaks, prepend=-1)
    # Each byte is weighted by its distance from the line break, which itself counts for nothing.
    powers = np.concatenate([[0, 1], np.cumprod(np.full(sizes.max(), BASE))])
    distances = np.repeat(breaks.astype(np.int32), sizes)
    distances -= np.arange(len(data), dtype=np.int32)
    terms = powers[distances]
    terms *= data  # in place: a model's names are megabytes, and fresh memory is slow
    return np.add.reduceat(terms, breaks - sizes + 1)


def joined(texts: Sequence[str]) -> str:
    """With a NUL after each text, and none inside one."""
    text = "\0".join(texts) + "\0"
    if text.count("\0") == len(texts):
        return text
    return joined([own.replace("\0", " ") for own in texts]) if texts else ""


@helper
def mix(key: np.int64, byte: int) -> np.int64:
    """A step of the hash for users' text. Unlike a name's, it starts from a secret."""
    return (key ^ byte) * BASE


@helper
def extend(hashed: np.int64, text: bytes, start: int, stop: int) -> np.int64:
    """The hash after appending `text[start:stop]`."""
    for position in range(start, stop):
        hashed = hashed * BASE + text[position]
    return hashed


@helper
def close(hashed: np.int64) -> np.int64:
    return hashed * BASE + SPACE


@helper
def home_slot(key: np.int64, n_slots: int) -> np.int64:
    return (key * BASE >> 32) & (n_slots - 1)


@helper
def find_slot(table: Ints, key: np.int64) -> np.int64:
    """The slot that holds the key, or else the free slot where it belongs."""
    slot = home_slot(key, len(table))
    while (table[slot, KEY] != key) & (table[slot, VALUE] != 0):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def expect_look_up(table: Ints, key: np.int64) -> None:
    """Announcing several keys first lets their waits for memory overlap."""
    prefetch(table, home_slot(key, len(table)))


@helper
def look_up(table: Ints, key: np.int64) -> int:
    """The key's value, or 0."""
    value: int = table[find_slot(table, key), VALUE]
    return value


def build_table(keys: Ints, values: Ints, *, room: int = 0) -> Ints:
    """A (slots, 2) linear-probing table for positive values, with room for more keys."""
    n_slots = 1 << (3 * (len(keys) + room) + 1).bit_length()
    homes = np.asarray(home_slot(keys, n_slots))  # type: ignore[arg-type]
    order = np.argsort(homes)
    # In order of home slot, each key takes its home or else the slot after the previous key.
    ranks = np.arange(len(keys))
    slots = np.maximum.accumulate(homes[order] - ranks) + ranks
    table = np.zeros((n_slots, 2), np.int64)
    entries = np.column_stack([keys, values])[order]
    inside = slots < n_slots
    table[slots[inside]] = entries[inside]
    wrapped = entries[~inside]
    table[np.flatnonzero(table[: len(keys), VALUE] == 0)[: len(wrapped)]] = wrapped
    return table
