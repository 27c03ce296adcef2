"""What each feature, and each token, adds to a question's scores.

A feature's row holds its value times its weights and, after those, its value squared. So one sum
of rows gives both a group's scores and the length by which to scale them.
"""

from typing import NamedTuple

import numpy as np

from featurizers.engine.chunk_cache import ChunkCache
from featurizers.engine.kernels import Floats, Indices, Ints, grown, helper, kernel, prefetch
from featurizers.engine.keys import build_table, expect_look_up, hashes_of, look_up
from featurizers.engine.matrices import MAX_DENSE_CELLS, Matrix, add_rows, padded
from featurizers.engine.sharing import LOCK
from featurizers.engine.sparse_rows import SparseRows
from featurizers.engine.token_table import ROLE
from featurizers.feature_index import FeatureIndex
from featurizers.templates import CHARS, TEMPLATES, WORD, FeatureSpec
from featurizers.tokenizer import Tokenizer
from featurizers.words.bag_of_words import MAX_NGRAMS, bracketed, ngrams, word_key
from featurizers.words.grammar import PUNCTUATION, VAGUE

# A row's last two columns. A token has a row for its word and one for its n-grams, side by side.
# The first keeps in EXTRA how much the word counts if known, and the second how much in any case.
SQUARES, EXTRA = -2, -1

_FUNCTION_WORD_SHARE = np.float32(0.3)  # knowing "how do I" says little about knowing the topic
_MAX_CHUNKS = 200_000
_MAX_ROW_BYTES = 96 << 20


class FeatureRows(NamedTuple):
    """The first rows stand for unknown features, one for each template. The index's follow."""

    matrix: Matrix
    width: int
    rarities: Floats
    # From key to row. Features of several tokens are apart, so that their table stays in cache.
    of_one_token: Ints
    of_several: Ints

    @classmethod
    def of(cls, spec: FeatureSpec, index: FeatureIndex, weights: SparseRows) -> "FeatureRows":
        n_unknown, width = len(TEMPLATES), padded(weights.n_columns + 2)
        templates = np.append(np.arange(n_unknown), index.templates)
        rarities = np.append(np.full(n_unknown, index.rarities[0]), index.rarities[1:])
        values = rarities * spec.template_weights[templates]
        known = weights.between(1, len(weights))
        bounds = np.append(np.zeros(n_unknown, np.int64), known.bounds)
        products = known.values * np.repeat(values, np.diff(bounds))
        rows = SparseRows(bounds, known.columns, products, width)
        if len(rows) * width <= MAX_DENSE_CELLS:
            matrix: Matrix = rows.dense()
            matrix[:, SQUARES] = values * values  # type: ignore[index]
        else:
            matrix = rows.with_column(width + SQUARES, values * values).for_kernels()
        keys, numbers = hashes_of(index.names), np.arange(n_unknown, len(rows))
        own = np.isin(index.templates, (WORD, CHARS))
        tables = (build_table(keys[k], numbers[k], room=int(k.sum())) for k in (own, ~own))
        return cls(matrix, width, rarities, *tables)


class TokenRows:
    """The chunks met so far, and for each token the sum of its own features' rows."""

    def __init__(self, tokenizer: Tokenizer, spec: FeatureSpec, features: FeatureRows) -> None:
        self.chunks = ChunkCache(tokenizer)
        self.is_full = False
        self._features, self._sizes = features, spec.ngram_bits
        # Untouched pages cost nothing, so the rows rarely need to be moved.
        self._capacity = _MAX_ROW_BYTES // (8 * features.width)
        shape = min(self._capacity * 5 // 4, _MAX_CHUNKS), 2 * features.width
        self._rows, self._n_rows = np.zeros(shape, np.float32), 0

    def rows(self) -> Floats:
        """A row for each token that `chunks` has met."""
        if self._n_rows < len(self.chunks.tokens.texts):
            with LOCK:
                self._catch_up()
        self.is_full = self._n_rows > self._capacity or self.chunks.n_chunks > _MAX_CHUNKS
        return self._rows

    def _catch_up(self) -> None:
        tokens, features = self.chunks.tokens, self._features
        start, stop = self._n_rows, len(tokens.texts)
        rows, room = grown(self._rows, stop), MAX_NGRAMS * self._sizes.bit_count() + 1
        _fill_rows(
            bracketed(tokens.texts[start:]),
            tokens.table[start:stop],
            self._sizes,
            features.of_one_token,
            features.rarities,
            features.matrix,
            np.empty((room, 3), np.int64),
            np.empty(room, np.uint32),
            rows[start:stop],
        )
        self._rows, self._n_rows = rows, stop


@helper
def find_row(key: np.int64, template: int, table: Ints, matrix: Matrix) -> int:
    row = max(look_up(table, key), template)  # known features come later
    prefetch(matrix, row)
    return row


@kernel
def _fill_rows(
    text: bytes,
    tokens: Ints,
    sizes: int,
    table: Ints,
    rarities: Floats,
    matrix: Matrix,
    found: Ints,
    rows: Indices,
    token_rows: Floats,
) -> None:
    start, width = 0, token_rows.shape[1] // 2
    for token in range(len(tokens)):
        of_word, of_chars = token_rows[token][:width], token_rows[token][width:]
        n, start = ngrams(text, start, sizes, found, 0)
        found[n, 0] = word_key(token, tokens)
        for i in range(n + 1):
            expect_look_up(table, found[i, 0])
        for i in range(n + 1):
            rows[i] = find_row(found[i, 0], CHARS if i < n else WORD, table, matrix)
        add_rows(of_chars, matrix, rows[:n], None)
        add_rows(of_word, matrix, rows[n : n + 1], None)
        if tokens[token, ROLE] != PUNCTUATION:
            share = np.float32(1) if tokens[token, ROLE] <= VAGUE else _FUNCTION_WORD_SHARE
            of_chars[EXTRA] = rarities[rows[n]] * share
            of_word[EXTRA] = of_chars[EXTRA] * np.float32(rows[n] != WORD)
