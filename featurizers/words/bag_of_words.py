"""Words, word pairs and character n-grams."""

import numpy as np

from featurizers.engine.kernels import Indices, Ints, helper
from featurizers.engine.keys import BASE, SPACE, close
from featurizers.engine.token_table import (
    END,
    HASH,
    ROLE,
    START,
    STEM,
    after_letters,
    append_part,
    stem,
    whole,
)
from featurizers.templates import CHARS, NEAR, NEAR_WINDOW, PAIR, PREFIXES, WORD, emit_two
from featurizers.text import MAX_CHUNK_LENGTH
from featurizers.words.grammar import VAGUE

MAX_NGRAMS = 2 * MAX_CHUNK_LENGTH + 2  # of one size in one token; lower case may double its length


@helper
def word_key(number: int, table: Ints) -> np.int64:
    return append_part(PREFIXES[WORD], whole(number), table)


@helper
def word_pairs(tokens: Indices, table: Ints, near: bool, found: Indices, n: int) -> int:
    """Neighbouring tokens, with the question's two ends; if `near`, looser pairs too."""
    previous = START
    for token in tokens:
        n = emit_two(found, n, PAIR, whole(previous), whole(token))
        previous = token
    n = emit_two(found, n, PAIR, whole(previous), whole(END))
    return _nearby_words(tokens, table, found, n) if near else n


@helper
def _nearby_words(tokens: Indices, table: Ints, found: Indices, n: int) -> int:
    """Each content word with the next few, in either order."""
    for position in range(len(tokens)):
        first, wanted = tokens[position], NEAR_WINDOW
        if table[first, ROLE] > VAGUE:
            continue
        for second in tokens[position + 1 :]:
            if table[second, ROLE] <= VAGUE:
                if table[first, STEM + HASH] <= table[second, STEM + HASH]:
                    n = emit_two(found, n, NEAR, stem(first), stem(second))
                else:
                    n = emit_two(found, n, NEAR, stem(second), stem(first))
                wanted -= 1
                if not wanted:
                    break
    return n


def bracketed(words: list[str]) -> bytes:
    """The text that n-grams are cut from: "<why> <us> "."""
    return ("<" + "> <".join(words) + "> ").encode()


@helper
def ngrams(text: bytes, start: int, sizes: int, found: Ints, n: int) -> tuple[int, int]:
    """Write (key, start, stop) for each n-gram of the bracketed word at `start`.

    `sizes` is a spec's `ngram_bits`. Returns the new count, and where the next word starts.
    """
    while text[start] != SPACE:
        key, stop, wanted = PREFIXES[CHARS], start, sizes
        while wanted > 1 and text[stop] != SPACE:
            key, stop = key * BASE + text[stop], stop + 1
            if text[stop] & 0xC0 != 0x80:  # a character ends
                wanted >>= 1
                if wanted & 1:
                    found[n, 0], found[n, 1], found[n, 2] = close(key), start, stop
                    n += 1
        start = after_letters(text, start, 1)
    return n, start + 1
