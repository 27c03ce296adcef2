"""Questions as arrays of token numbers, with each distinct chunk tokenized only once."""

import secrets
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Indices, Ints, expect_work, grown, helper, kernel
from featurizers.engine.keys import (
    BASE,
    KEY,
    SPACE,
    VALUE,
    build_table,
    expect_look_up,
    find_slot,
    look_up,
)
from featurizers.engine.token_table import TokenTable
from featurizers.tokenizer import Tokenizer

_MAX_TOKENS_PER_BYTE = 6  # normalising turns the three bytes of U+FDFA into 18 characters
_COUNT_BITS = 24
_LOOK_AHEAD = 16  # chunks


class Tokens(NamedTuple):
    numbers: Indices  # every question's tokens, end to end, as numbers in `TokenTable`
    bounds: Indices  # question i has numbers[bounds[i]:bounds[i + 1]]


class ChunkCache:
    """Remembers the tokens of every chunk that it meets. Safe to share between threads.

    Entries are only ever added. A reader takes `_memory` once, and treats entries past that
    snapshot's end as missing, so that only writers need the lock.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.tokens = TokenTable(tokenizer.language.grammar)
        self.n_chunks = 0
        nothing = np.empty(0, np.int64)
        # A table from chunk to a span of the pool, the pool of token numbers, and its used size.
        self._memory = (build_table(nothing, nothing), np.zeros(1, np.uint32), 1)
        self._salt = np.int64(secrets.randbits(63))  # so that nobody can plan a collision
        self._lock = threading.Lock()

    def encode(self, questions: Sequence[str]) -> Tokens:
        if not self.tokenizer.language.spaced:
            questions = [self.tokenizer.insert_spaces(question) for question in questions]
        text = _pack(questions)
        expect_work(len(text))
        numbers = np.empty(len(text) * _MAX_TOKENS_PER_BYTE, np.uint32)
        bounds = np.empty(len(questions) + 1, np.int32)
        chunks = np.empty((len(text), 2), np.int64)
        unknown = np.empty(len(text), np.uint8)
        while size := _recall(text, self._salt, *self._memory, chunks, numbers, bounds, unknown):
            with self._lock:
                self._learn(list(dict.fromkeys(unknown[:size].tobytes().decode().split("\0")[:-1])))
        return Tokens(numbers, bounds)

    def _learn(self, chunks: list[str]) -> None:
        tokens, counts = self.tokenizer.split(chunks)
        numbers = self.tokens.numbers_of(tokens)
        table, pool, used = self._memory
        self.n_chunks += len(chunks)
        if 2 * self.n_chunks >= len(table):
            taken = table[table[:, VALUE] != 0]
            table = build_table(taken[:, KEY], taken[:, VALUE], room=self.n_chunks)
        pool = grown(pool, used + len(numbers) + 2)
        pool[used : used + len(numbers)] = numbers
        scratch = np.empty((len(chunks), 2), np.int64)
        _remember(_pack(chunks), self._salt, table, used, np.array(counts, np.int64), scratch)
        self._memory = (table, pool, used + len(numbers))


def _pack(texts: Sequence[str]) -> bytes:
    """UTF-8, with a NUL after each text."""
    packed = "\0".join([*texts, ""]).encode(errors="ignore")
    if packed.count(0) != len(texts):
        return _pack([text.replace("\0", " ") for text in texts])
    return packed


@helper
def _scan(text: bytes, salt: np.int64, chunks: Ints) -> int:
    """Write (key, end) for whatever comes before each space or NUL, and return the count."""
    count, key = 0, salt
    for position in range(len(text)):  # no branch on the text, since none could be predicted
        chunk = chunks[np.uint64(count)]
        chunk[0], chunk[1] = key, position
        ended = int(text[position] <= SPACE)
        key = salt if ended else (key ^ text[position]) * BASE
        count += ended
    return count


@kernel
def _recall(
    text: bytes,
    salt: np.int64,
    table: Ints,
    pool: Indices,
    used: int,
    chunks: Ints,
    numbers: Indices,
    bounds: Indices,
    unknown: NDArray[np.uint8],
) -> int:
    """Fill `numbers` and `bounds`. Chunks not met before go to `unknown`; return their size."""
    start = n_questions = n_tokens = n_unknown = bounds[0] = 0
    n_chunks = _scan(text, salt, chunks)
    for chunk in range(n_chunks):
        expect_look_up(table, chunks[min(chunk + _LOOK_AHEAD, n_chunks - 1), 0])
        key, end = chunks[chunk, 0], chunks[chunk, 1]
        span = look_up(table, key)
        first, count = span >> _COUNT_BITS, span & ((1 << _COUNT_BITS) - 1)
        if 0 < first <= used - count:
            # Nearly all chunks have one token or two. Copying two every time saves a branch.
            numbers[n_tokens], numbers[n_tokens + 1] = pool[first], pool[first + 1]
            for offset in range(2, count):
                numbers[n_tokens + offset] = pool[first + offset]
            n_tokens += count
        elif end > start:
            for position in range(start, end):
                unknown[n_unknown] = text[position]
                n_unknown += 1
            unknown[n_unknown] = 0
            n_unknown += 1
        bounds[n_questions + 1] = n_tokens
        n_questions += int(text[end] == 0)
        start = end + 1
    return n_unknown


@kernel
def _remember(
    text: bytes, salt: np.int64, table: Ints, first: int, counts: Ints, chunks: Ints
) -> None:
    for chunk in range(_scan(text, salt, chunks)):
        slot = find_slot(table, chunks[chunk, 0])
        if table[slot, VALUE] == 0:  # another thread may have been first
            table[slot, KEY] = chunks[chunk, 0]
            table[slot, VALUE] = first << _COUNT_BITS | counts[chunk]
        first += counts[chunk]
