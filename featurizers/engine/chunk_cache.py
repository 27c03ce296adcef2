"""Questions as arrays of token numbers, with each distinct chunk tokenized only once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Indices, Ints, expect_work, grown, kernel, prefetch
from featurizers.engine.keys import expect_look_up, joined, look_up
from featurizers.engine.numbering import LOOK_AHEAD, Numbering, copy_string, scan
from featurizers.engine.shapes import Shapes
from featurizers.engine.sharing import LOCK, Scratch
from featurizers.engine.token_table import TokenTable
from featurizers.placeholders import LEAST_DIGITS
from featurizers.tokenizer import Tokenizer

_MAX_TOKENS_PER_BYTE = 6  # normalising turns the three bytes of U+FDFA into 18 characters
_EMPTY, _UNKNOWN = 0, -1  # in place of a chunk's number
# A chunk's entry: its span of the pool of tokens, its suspicion, and a copy of two of its tokens.
_FIRST, _COUNT, _SUSPICION, _TOKEN, _NEXT_TOKEN = range(5)


class ChunkCache:
    """Remembers the tokens of every chunk that it meets. Safe to share between threads.

    Entries are only ever added. A reader takes `_memory` once, and treats chunks past that
    snapshot's end as missing, so that only writers need the lock.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokens = TokenTable(tokenizer.language.grammar)
        self.n_chunks = self._n_bytes = self._n_pooled = 0
        self._insert_spaces = None if tokenizer.language.spaced else tokenizer.insert_spaces
        self._chunks = chunks = Numbering()
        self._shapes = Shapes(tokenizer, chunks.salt)
        entries, pool = np.zeros((1, 5), np.uint32), np.zeros(2, np.uint32)
        self._memory = chunks.salt, chunks.table, entries, pool, self.n_chunks

    def encode(self, questions: Sequence[str]) -> tuple[Indices, Indices, int, Sequence[int]]:
        """The questions' tokens, in arrays that this thread's next call overwrites.

        Returns `numbers` and `bounds`, where question i has numbers[bounds[i]:bounds[i + 1]]; the
        most tokens in one question; and the questions that may hold something private.
        """
        spaced = list(map(self._insert_spaces, questions)) if self._insert_spaces else questions
        text = joined(spaced).encode("utf-8", "ignore")
        expect_work(len(text))
        chunks, unknown, numbers, bounds, suspects = _SCRATCH.for_size(len(text))
        salt, table, entries, pool, n_known = self._memory
        n_chunks, size = _look_up(text, salt, table, n_known, chunks, unknown)
        if size:
            with LOCK:
                learnt = self._learn(unknown[:size].tobytes())
                _, _, entries, pool, _ = self._memory
            chunks[np.flatnonzero(chunks[:n_chunks, 0] == _UNKNOWN), 0] = learnt
        longest, n_suspects = _expand(
            text, chunks, n_chunks, entries, pool, numbers, bounds, suspects
        )
        if self._insert_spaces:  # its tokens no longer show what was an address
            return numbers, bounds, longest, range(len(questions))
        return numbers, bounds, longest, suspects[:n_suspects].tolist() if n_suspects else ()

    def _learn(self, unknown: bytes) -> Indices:
        learnt = self._chunks.add(unknown)
        new = self._chunks.text_from(self._n_bytes)
        salt, _, entries, pool, n_chunks = self._memory
        entries = grown(entries, 1 + n_chunks + new.count(0))
        for places, tokens, counts, suspicions in self._shapes.split(new):
            numbers, start = self.tokens.numbers_of(tokens), self._n_pooled
            self._n_pooled += len(numbers)
            pool = grown(pool, self._n_pooled + 2)
            pool[start : self._n_pooled] = numbers
            firsts = start + np.cumsum(counts) - counts
            entries[1 + n_chunks + places] = np.array(
                [firsts, counts, suspicions, pool[firsts], pool[firsts + 1]]
            ).T
        self.n_chunks, self._n_bytes = n_chunks + new.count(0), self._n_bytes + len(new)
        self._memory = salt, self._chunks.table, entries, pool, self.n_chunks
        return learnt


def _arrays_for_text(size: int) -> tuple[Ints, NDArray[np.uint8], Indices, Indices, Indices]:
    return (
        np.empty((size, 2), np.int64),
        np.empty(size, np.uint8),
        np.empty(size * _MAX_TOKENS_PER_BYTE, np.uint32),
        np.empty(size + 1, np.int32),
        np.empty(size, np.int32),
    )


_SCRATCH = Scratch(_arrays_for_text, most_kept=1 << 20)


@kernel
def _look_up(
    text: bytes, salt: int, table: Ints, n_known: int, chunks: Ints, unknown: NDArray[np.uint8]
) -> tuple[int, int]:
    """Write each chunk's (number, end), and copy new ones. Return their count, and its size."""
    start, size, n_chunks = 0, 0, scan(text, salt, chunks)
    for chunk in range(n_chunks):
        expect_look_up(table, chunks[min(chunk + LOOK_AHEAD, n_chunks - 1), 0])
        number, end = look_up(table, chunks[chunk, 0]), chunks[chunk, 1]
        if end == start:
            number = _EMPTY
        elif not 0 < number <= n_known:
            number, size = _UNKNOWN, copy_string(text, start, end, unknown, size)
        chunks[chunk, 0], start = number, end + 1
    return n_chunks, size


@kernel
def _expand(
    text: bytes,
    chunks: Ints,
    n_chunks: int,
    entries: Indices,
    pool: Indices,
    numbers: Indices,
    bounds: Indices,
    suspects: Indices,
) -> tuple[int, int]:
    """From chunks to tokens. Returns the most tokens in a question, and the count of suspects."""
    n_questions = n_tokens = n_suspects = suspicion = bounds[0] = 0
    for chunk in range(n_chunks):
        prefetch(entries, chunks[min(chunk + LOOK_AHEAD, n_chunks - 1), 0])
        entry = entries[np.uint64(chunks[chunk, 0])]
        first, count = int(entry[_FIRST]), int(entry[_COUNT])
        # Nearly all chunks have one token or two. Copying two every time saves a branch.
        numbers[np.uint64(n_tokens)], numbers[np.uint64(n_tokens + 1)] = (
            entry[_TOKEN],
            entry[_NEXT_TOKEN],
        )
        if count > 2:
            for offset in range(2, count):
                numbers[n_tokens + offset] = pool[first + offset]
        n_tokens, suspicion = n_tokens + count, suspicion + int(entry[_SUSPICION])
        ended = int(text[np.uint64(chunks[chunk, 1])] == 0)
        bounds[np.uint64(n_questions + 1)], suspects[np.uint64(n_suspects)] = n_tokens, n_questions
        n_suspects += ended & (suspicion >= LEAST_DIGITS)
        n_questions, suspicion = n_questions + ended, suspicion * (1 - ended)
    longest = 0
    for question in range(n_questions):
        longest = max(longest, int(bounds[question + 1] - bounds[question]))
    return longest, n_suspects
