"""The product of questions' features with a weight matrix, without building the features.

A token's own features (the word and its n-grams) are the same wherever it stands, so they are
multiplied by the weights once and kept as one row. Only features of several tokens are looked
up for each question.
"""

from collections.abc import Sequence

import numpy as np

from featurizers.engine.contributions import EXTRA, SQUARES, FeatureRows, TokenRows, find_row
from featurizers.engine.kernels import Floats, Indices, Ints, kernel, prefetch
from featurizers.engine.keys import expect_look_up
from featurizers.engine.matrices import Matrix, add_rows
from featurizers.engine.sharing import Scratch
from featurizers.engine.sparse_rows import SparseRows
from featurizers.feature_index import FeatureIndex
from featurizers.placeholders import with_placeholders
from featurizers.templates import FOUND_COLUMNS, FeatureSpec, key_of, most_features
from featurizers.tokenizer import Tokenizer
from featurizers.words.bag_of_words import word_pairs
from featurizers.words.question_form import question_form

NO_WORDS = -1.0  # in place of a familiarity

_TINY = np.float32(1e-12)
_BLOCK_SCORES = 1 << 18  # a block's scores stay in cache, and its new tokens' rows stay few


class Scorer:
    """Safe to share between threads. Its memory of tokens starts afresh when it is full."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        spec: FeatureSpec,
        index: FeatureIndex,
        weights: SparseRows,
        bias: Floats,
    ) -> None:
        self._tokenizer, self._spec = tokenizer, spec
        self._features = features = FeatureRows.of(spec, index, weights)
        lengths = np.array(spec.group_lengths, np.float32)
        self._model = spec.near, lengths, features.of_several, features.matrix, bias
        self._memory = TokenRows(tokenizer, spec, features)
        self._scratch = Scratch(lambda size: _arrays_for(size, features.width), most_kept=1 << 12)
        self._n_scores, self._block = len(bias), _BLOCK_SCORES // len(bias)

    def score(self, questions: Sequence[str]) -> tuple[Floats, Floats]:
        """Scores (questions, columns of the weights), and each question's familiarity.

        Familiarity is the share of a question's own words, by rarity, that the model knows.
        """
        scores = np.empty((len(questions), self._n_scores), np.float32)
        familiarity = np.empty(len(questions), np.float32)
        for start in range(0, len(questions), self._block):
            block = slice(start, start + self._block)
            self.score_into(questions[block], scores[block], familiarity[block])
        return scores, familiarity

    def score_into(
        self, questions: Sequence[str], scores: Floats, familiarity: Floats, masked: bool = False
    ) -> None:
        """As `score`, for one block. Few questions need placeholders; those are scored again."""
        memory = self._memory
        if memory.is_full:
            memory = self._memory = TokenRows(self._tokenizer, self._spec, self._features)
        numbers, bounds, longest, suspects = memory.chunks.encode(questions)
        rows, table = memory.rows(), memory.chunks.tokens.table
        near, lengths, features, matrix, bias = self._model
        found, keys, chosen, sums = self._scratch.for_size(longest)
        _score(
            numbers, bounds, rows, table, scores, familiarity,
            near, lengths, features, matrix, bias, found, keys, chosen, sums,
        )  # fmt: skip
        if suspects and self._spec.placeholders and not masked:
            texts = {row: with_placeholders(questions[row]) for row in suspects}
            if changed := [row for row in suspects if texts[row] is not questions[row]]:
                again = scores[changed], familiarity[changed]
                self.score_into([texts[row] for row in changed], *again, masked=True)
                scores[changed], familiarity[changed] = again


def _arrays_for(n_tokens: int, width: int) -> tuple[Indices, Ints, Indices, Floats]:
    room = most_features(n_tokens, 1)
    return (
        np.empty((room, FOUND_COLUMNS), np.uint32),
        np.empty(room, np.int64),
        np.empty(room, np.uint32),
        np.empty(2 * width, np.float32),
    )


@kernel
def _score(
    numbers: Indices,
    bounds: Indices,
    token_rows: Floats,
    token_table: Ints,
    scores: Floats,
    familiarity: Floats,
    near: bool,
    group_lengths: Floats,
    table: Ints,
    matrix: Matrix,
    bias: Floats,
    found: Indices,
    keys: Ints,
    rows: Indices,
    sums: Floats,
) -> None:
    of_words, of_chars = sums[: len(sums) // 2], sums[len(sums) // 2 :]
    for question in range(len(scores)):
        tokens = numbers[bounds[question] : bounds[question + 1]]
        for upcoming in numbers[bounds[question + 1] : bounds[min(question + 2, len(scores))]]:
            prefetch(token_table, upcoming)
            prefetch(token_rows, upcoming)
        n_pairs = word_pairs(tokens, token_table, near, found, 0)
        n_found = question_form(tokens, token_table, found, n_pairs)
        for i in range(n_found):
            keys[i] = key_of(found, i, token_table)
            expect_look_up(table, keys[i])

        sums[:] = 0
        add_rows(sums, token_rows, tokens, None)
        if of_chars[EXTRA] == 0:
            scores[question], familiarity[question] = 0, NO_WORDS
            continue
        familiarity[question] = of_words[EXTRA] / of_chars[EXTRA]
        for i in range(n_found):
            rows[i] = find_row(keys[i], found[i, 0], table, matrix)

        add_rows(of_words, matrix, rows[:n_pairs], None)
        word_scale = group_lengths[0] / np.sqrt(max(of_words[SQUARES], _TINY))
        chars_scale = group_lengths[1] / np.sqrt(max(of_chars[SQUARES], _TINY))
        for k in range(len(bias)):
            of_words[k] = bias[k] + word_scale * of_words[k] + chars_scale * of_chars[k]
        add_rows(of_words, matrix, rows[n_pairs:n_found], None)
        out = scores[question]
        for k in range(len(bias)):
            out[k] = of_words[k]
