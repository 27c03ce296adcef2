"""The product of questions' features with a weight matrix, without building the features.

A token's own features (the word and its n-grams) are the same wherever it stands, so they are
multiplied by the weights once and kept as one row. Only features of several tokens are looked
up for each question.
"""

import threading
from collections.abc import Sequence

import numpy as np

from featurizers.bag_of_words import MAX_NGRAMS, bracketed, ngrams, word_key, word_pairs
from featurizers.engine.chunk_cache import ChunkCache
from featurizers.engine.kernels import (
    Floats,
    Indices,
    Ints,
    add_rows,
    grown,
    helper,
    kernel,
    prefetch,
)
from featurizers.engine.keys import expect_look_up, look_up
from featurizers.engine.sparse_rows import SparseRows
from featurizers.engine.token_table import ROLE
from featurizers.feature_index import FeatureIndex
from featurizers.grammar import PUNCTUATION, VAGUE
from featurizers.placeholders import with_placeholders
from featurizers.question_form import question_form
from featurizers.templates import CHARS, FOUND_COLUMNS, WORD, FeatureSpec, key_of, most_features
from featurizers.tokenizer import Tokenizer

NO_WORDS = -1.0  # in place of a familiarity

# A token's row holds its word's scores, its n-grams' scores and, counted from the end, these.
_WORD_SQUARES, _CHARS_SQUARES, _KNOWN_WORDS, _WORDS = -4, -3, -2, -1
_ZERO, _TINY = np.float32(0), np.float32(1e-12)
_FUNCTION_WORD_SHARE = np.float32(0.3)  # knowing "how do I" says little about knowing the topic

_MAX_CHUNKS = 200_000
_MAX_ROW_BYTES = 96 << 20


class Scorer:
    """Safe to share between threads. Its memory of tokens starts afresh when it is full."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        spec: FeatureSpec,
        vocabulary: FeatureIndex,
        sparse_weights: SparseRows,
        bias: Floats,
    ) -> None:
        self._tokenizer, weights = tokenizer, sparse_weights.dense()
        self._for_tokens, self._model = (
            (table, vocabulary.rarities, weights) for table in vocabulary.tables
        )
        self._for_tokens += (spec.ngram_lengths, spec.template_weights)
        self._spec = spec.near, spec.template_weights, np.array(spec.group_lengths, np.float32)
        self._bias, self._placeholders = bias, spec.placeholders
        self._memory = _TokenRows(tokenizer, *self._for_tokens)

    def score(self, questions: Sequence[str]) -> tuple[Floats, Floats]:
        """Scores (questions, columns of the weights), and each question's familiarity.

        Familiarity is the share of a question's own words, by rarity, that the model knows.
        """
        if self._placeholders:
            questions = list(map(with_placeholders, questions))
        memory = self._memory
        if memory.is_full:
            memory = self._memory = _TokenRows(self._tokenizer, *self._for_tokens)
        numbers, bounds = memory.lexicon.encode(questions)
        rows = memory.rows()
        room = most_features(int(bounds[-1]), 1)
        scores = np.empty((len(questions), len(self._bias)), np.float32)
        familiarity = np.empty(len(questions), np.float32)
        _score(
            numbers,
            bounds,
            memory.lexicon.tokens.table,
            rows,
            *self._spec,
            *self._model,
            self._bias,
            np.empty((room, FOUND_COLUMNS), np.uint32),
            np.empty(room, np.int64),
            np.empty(room, np.uint32),
            np.empty(room + rows.shape[1], np.float32),
            scores,
            familiarity,
        )
        return scores, familiarity


class _TokenRows:
    def __init__(
        self,
        tokenizer: Tokenizer,
        table: Ints,
        rarities: Floats,
        weights: Floats,
        sizes: Ints,
        template_weights: Floats,
    ):
        self.lexicon = ChunkCache(tokenizer)
        self.is_full = False
        self._model = (table, rarities, weights, sizes, template_weights)
        self._room = MAX_NGRAMS * len(sizes) + 1
        width = 2 * weights.shape[1] - _WORD_SQUARES
        # Untouched pages cost nothing, so the rows rarely need to be moved.
        self._capacity = _MAX_ROW_BYTES // (4 * width)
        self._rows = np.zeros((min(self._capacity * 5 // 4, _MAX_CHUNKS), width), np.float32)
        self._n_rows = 0
        self._lock = threading.Lock()

    def rows(self) -> Floats:
        """A row for each token that the lexicon has met."""
        words = self.lexicon.tokens
        if self._n_rows < len(words.texts):
            with self._lock:
                if new := words.texts[self._n_rows :]:
                    start, stop = self._n_rows, self._n_rows + len(new)
                    rows = grown(self._rows, stop)
                    _fill_rows(
                        bracketed(new),
                        words.table[start:stop],
                        *self._model,
                        np.empty((self._room, 3), np.int64),
                        np.empty(self._room, np.uint32),
                        np.empty(self._room, np.float32),
                        rows[start:stop],
                    )
                    self._rows, self._n_rows = rows, stop
        self.is_full = self._n_rows > self._capacity or self.lexicon.n_chunks > _MAX_CHUNKS
        return self._rows


@kernel
def _fill_rows(
    text: bytes,
    words: Ints,
    table: Ints,
    rarities: Floats,
    weights: Floats,
    sizes: Ints,
    template_weights: Floats,
    found: Ints,
    rows: Indices,
    values: Floats,
    token_rows: Floats,
) -> None:
    start = 0
    for number in range(len(words)):
        out = token_rows[number]
        count, start = ngrams(text, start, sizes, found, 0)
        found[count, 0] = word_key(number, words)
        for key in found[: count + 1, 0]:
            expect_look_up(table, key)
        _find_rows(found[: count + 1, 0], table, rarities, weights, rows)
        for i in range(count):
            values[i] = rarities[rows[i]] * template_weights[CHARS]
            out[_CHARS_SQUARES] += values[i] * values[i]
        add_rows(out[weights.shape[1] :], weights, rows, values, count)
        rows[0] = rows[count]
        rarity = rarities[rows[0]]
        values[0] = rarity * template_weights[WORD]
        add_rows(out, weights, rows, values, 1)
        out[_WORD_SQUARES] = values[0] * values[0]
        if words[number, ROLE] != PUNCTUATION:
            is_content = words[number, ROLE] <= VAGUE
            out[_WORDS] = rarity if is_content else rarity * _FUNCTION_WORD_SHARE
            out[_KNOWN_WORDS] = out[_WORDS] if rows[0] else _ZERO


@kernel
def _score(
    numbers: Indices,
    bounds: Indices,
    words: Ints,
    token_rows: Floats,
    near: bool,
    template_weights: Floats,
    group_lengths: Floats,
    table: Ints,
    rarities: Floats,
    weights: Floats,
    bias: Floats,
    found: Indices,
    keys: Ints,
    rows: Indices,
    scratch: Floats,
    scores: Floats,
    familiarity: Floats,
) -> None:
    n_scores = scores.shape[1]
    sums, values = scratch[: token_rows.shape[1]], scratch[token_rows.shape[1] :]
    for question in range(len(scores)):
        tokens = numbers[bounds[question] : bounds[question + 1]]
        for upcoming in numbers[bounds[question + 1] : bounds[min(question + 2, len(scores))]]:
            prefetch(words, upcoming)
            prefetch(token_rows, upcoming)
        n_pairs = word_pairs(tokens, words, near, found, 0)
        n_found = question_form(tokens, words, found, n_pairs)
        for i in range(n_found):
            keys[i] = key_of(found, i, words)
            expect_look_up(table, keys[i])

        sums[:] = 0
        values[: len(tokens)] = 1
        add_rows(sums, token_rows, tokens, values, len(tokens))
        if sums[_WORDS] == 0:
            familiarity[question] = NO_WORDS
            scores[question] = 0
            continue
        familiarity[question] = sums[_KNOWN_WORDS] / sums[_WORDS]
        _find_rows(keys[:n_found], table, rarities, weights, rows)

        count, squares = _keep_known(found, 0, n_pairs, template_weights, rarities, rows, values)
        add_rows(sums, weights, rows, values, count)
        word_scale = group_lengths[0] / np.sqrt(max(sums[_WORD_SQUARES] + squares, _TINY))
        chars_scale = group_lengths[1] / np.sqrt(max(sums[_CHARS_SQUARES], _TINY))
        out, of_chars = scores[question], sums[n_scores:]
        for k in range(n_scores):
            out[k] = bias[k] + word_scale * sums[k] + chars_scale * of_chars[k]

        count, _ = _keep_known(found, n_pairs, n_found, template_weights, rarities, rows, values)
        add_rows(out, weights, rows, values, count)


@helper
def _find_rows(keys: Ints, table: Ints, rarities: Floats, weights: Floats, rows: Indices) -> None:
    for i in range(len(keys)):
        rows[i] = look_up(table, keys[i])
        prefetch(rarities, rows[i])
        prefetch(weights, rows[i])


@helper
def _keep_known(
    found: Indices,
    start: int,
    stop: int,
    template_weights: Floats,
    rarities: Floats,
    rows: Indices,
    values: Floats,
) -> tuple[int, np.float32]:
    """Move the known features' rows to the front. Return their count, and all values' squares."""
    known, squares = 0, _ZERO
    for i in range(start, stop):
        row = rows[i]
        value = rarities[row] * template_weights[found[i, 0]]
        squares += value * value
        rows[known], values[known] = row, value
        known += int(row != 0)
    return known, squares
