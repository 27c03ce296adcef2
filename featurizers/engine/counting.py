"""How often each question has each feature, with the features' names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from featurizers.engine.chunk_cache import ChunkCache
from featurizers.engine.kernels import Indices, Ints, kernel
from featurizers.engine.token_table import TokenTable, whole
from featurizers.placeholders import with_placeholders
from featurizers.templates import (
    CHARS,
    FOUND_COLUMNS,
    WORD,
    FeatureSpec,
    emit_one,
    key_of,
    most_features,
    names_of,
)
from featurizers.tokenizer import Tokenizer
from featurizers.words.bag_of_words import bracketed, ngrams, word_pairs
from featurizers.words.question_form import question_form


@dataclass(frozen=True)
class Counts:
    matrix: sparse.csr_array  # (questions, features)
    names: list[str]
    templates: Indices  # of each feature


def count_features(questions: Sequence[str], tokenizer: Tokenizer, spec: FeatureSpec) -> Counts:
    cache = ChunkCache(tokenizer)
    texts = list(map(with_placeholders, questions)) if spec.placeholders else questions
    numbers, bounds, _, _ = cache.encode(texts)
    numbers, bounds = numbers[: bounds[len(texts)]], bounds[: len(texts) + 1]
    of_questions = _count_token_features(numbers, bounds, cache.tokens, spec.near)
    of_tokens = _count_ngrams(cache.tokens, spec.ngram_bits)
    tokens_used = _tally(numbers, bounds, len(cache.tokens.texts))
    return Counts(
        sparse.hstack([of_questions.matrix, tokens_used @ of_tokens.matrix], format="csr"),
        of_questions.names + of_tokens.names,
        np.concatenate([of_questions.templates, of_tokens.templates]),
    )


def _count_token_features(
    numbers: Indices, token_bounds: Indices, tokens: TokenTable, near: bool
) -> Counts:
    size = most_features(len(numbers), len(token_bounds))
    found, keys = np.empty((size, FOUND_COLUMNS), np.int32), np.empty(size, np.int64)
    bounds = np.zeros_like(token_bounds)
    _find_token_features(numbers, token_bounds, tokens.table, near, found, keys, bounds)
    _, examples, columns = np.unique(keys[: bounds[-1]], return_index=True, return_inverse=True)
    distinct = found[examples]
    return Counts(
        _tally(columns, bounds, len(examples)), names_of(distinct, tokens), distinct[:, 0]
    )


def _count_ngrams(tokens: TokenTable, sizes: int) -> Counts:
    text = bracketed(tokens.texts)
    found = np.empty((sizes.bit_count() * len(text), 3), np.int64)
    bounds = np.zeros(len(tokens.texts) + 1, np.int32)
    _find_ngrams(text, sizes, found, bounds)
    _, examples, columns = np.unique(found[: bounds[-1], 0], return_index=True, return_inverse=True)
    spans = zip(*found[examples, 1:].T.tolist(), strict=True)
    names = [f"chars={text[start:stop].decode()}" for start, stop in spans]
    return Counts(_tally(columns, bounds, len(names)), names, np.full(len(names), CHARS, np.int32))


def _tally(columns: Ints | Indices, bounds: Indices, n_columns: int) -> sparse.csr_array:
    ones = np.ones(len(columns), np.float32)
    shape = (len(bounds) - 1, n_columns)
    matrix = sparse.csr_array((ones, columns.astype(np.int32), bounds.copy()), shape=shape)
    matrix.sum_duplicates()
    return matrix


@kernel
def _find_token_features(
    numbers: Indices,
    token_bounds: Indices,
    table: Ints,
    near: bool,
    found: Indices,
    keys: Ints,
    bounds: Indices,
) -> None:
    n = 0
    for question in range(len(bounds) - 1):
        tokens = numbers[token_bounds[question] : token_bounds[question + 1]]
        for token in tokens:
            n = emit_one(found, n, WORD, whole(token))
        n = word_pairs(tokens, table, near, found, n)
        n = bounds[question + 1] = question_form(tokens, table, found, n)
    for feature in range(n):
        keys[feature] = key_of(found, feature, table)


@kernel
def _find_ngrams(text: bytes, sizes: int, found: Ints, bounds: Indices) -> None:
    n = start = 0
    for word in range(len(bounds) - 1):
        n, start = ngrams(text, start, sizes, found, n)
        bounds[word + 1] = n
