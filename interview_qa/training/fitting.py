"""Fit a vocabulary and each stage's weights to some rows of a featurized corpus."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from featurizers.engine.counting import Counts
from featurizers.engine.kernels import Floats, Ints
from featurizers.feature_index import FeatureIndex
from featurizers.templates import PAIR, TEMPLATE_NAMES
from featurizers.weighting import rarity, weigh
from interview_qa.model.model import Weights, rounded
from interview_qa.perceptron.learning import Settings, train_weights

# Chosen by cross-validation on training rows; docs/how-it-works.md has the method.
FAST = Settings(iterations=20, margin=5, dropout=0.3, average=True, shuffle=True, bias_step=0.05)
EMBEDDED = replace(FAST, margin=18)
EMBEDDED_IF_SCARCE = replace(FAST, iterations=50, margin=30, dropout=0.5)
# The lengths of the embedding's two halves. With few examples, the topic must count for more.
_LENGTHS, _LENGTHS_IF_SCARCE = (1.7, 0.7), (2.4, 0.4)


@dataclass(frozen=True)
class Examples:
    counts: Counts
    custom: sparse.csr_array
    embeddings: Floats | None
    y: Ints
    n_columns: int
    scarce: bool  # so few examples that even a word pair seen once is worth keeping

    @property
    def settings(self) -> list[Settings]:
        if self.embeddings is None:
            return [FAST]
        return [FAST, EMBEDDED_IF_SCARCE if self.scarce else EMBEDDED]


def fit(
    examples: Examples, rows: Ints, seed: int, advance: Callable[[], object]
) -> tuple[FeatureIndex, list[Weights]]:
    y, n_columns = examples.y[rows], examples.n_columns
    vocabulary, text = _text_features(examples, rows)
    steps = _step_sizes(text, y, n_columns)
    text.data *= steps.take(text.indices)
    visits = _balanced_visits(y, n_columns)
    unknown = sparse.csr_array((len(rows), 1), dtype=np.float32)  # row 0 of the weights
    custom = examples.custom[rows]

    def train(settings: Settings, embedding: Floats) -> Weights:
        centred, mean, scale = _standardise(
            embedding, _LENGTHS_IF_SCARCE if examples.scarce else _LENGTHS
        )
        x = sparse.hstack([unknown, text, custom, sparse.csr_array(centred)], format="csr")
        weights, bias = train_weights(
            x, y, n_columns, settings, rows=visits, seed=seed, advance=advance
        )
        of_text, of_custom, of_embedding = np.split(
            weights, np.cumsum([1 + text.shape[1], custom.shape[1]])
        )
        # Steps and scales go into the weights, so that scoring need not know of them.
        of_text[1:] *= steps[:, None]
        of_embedding = of_embedding * scale[:, None]
        return Weights(rounded(of_text), of_custom.copy(), of_embedding, bias - mean @ of_embedding)

    stages = [train(FAST, np.empty((len(rows), 0), np.float32))]
    if examples.embeddings is not None:
        stages.append(train(examples.settings[1], examples.embeddings[rows]))
    return vocabulary, stages


def _standardise(embeddings: Floats, lengths: tuple[float, float]) -> tuple[Floats, Floats, Floats]:
    """Centre the embeddings and set each half's typical length. Also return the mean and scale."""
    mean = embeddings.mean(axis=0)
    centred = embeddings - mean
    spreads = np.sqrt(centred.var(axis=0).reshape(2, len(mean) // 2).sum(axis=1))
    scale = np.repeat(np.array(lengths, np.float32) / np.maximum(spreads, 0.1), len(mean) // 2)
    return centred * scale, mean, scale


def _text_features(examples: Examples, rows: Ints) -> tuple[FeatureIndex, sparse.csr_array]:
    counts, templates = examples.counts.matrix[rows], examples.counts.templates
    frequencies = np.bincount(counts.indices, minlength=len(templates)).astype(np.int32)
    if not examples.scarce:
        frequencies[(templates == PAIR) & (frequencies == 1)] = 0
    values = weigh(counts, rarity(frequencies, templates, len(rows)), templates)
    kept = np.flatnonzero(frequencies)
    kept = kept[np.argsort(templates[kept], kind="stable")]
    vocabulary = FeatureIndex(
        [examples.counts.names[column] for column in kept.tolist()],
        np.bincount(templates[kept], minlength=len(TEMPLATE_NAMES)).tolist(),
        frequencies[kept],
        len(rows),
    )
    return vocabulary, values[:, kept]


def _step_sizes(x: sparse.csr_array, y: Ints, n_columns: int) -> Floats:
    """Larger steps for features that keep to few categories, by how much they tell apart."""
    labels = np.repeat(y.astype(np.int32), np.diff(x.indptr))
    cells, joint = np.unique(x.indices.astype(np.int64) * n_columns + labels, return_counts=True)
    features, columns = np.divmod(cells, n_columns)
    totals = np.bincount(features, joint, x.shape[1])
    prior = np.maximum(np.bincount(y, minlength=n_columns), 1) / len(y)
    shares = joint / totals[features]
    divergence = np.bincount(features, shares * np.log(shares / prior[columns]), x.shape[1])
    entropy = -(prior * np.log(prior)).sum()
    evidence = np.maximum(divergence, 0) / entropy * totals / (totals + 3)
    return np.asarray((0.3 + 2 * evidence) ** 0.4, np.float32)


def _balanced_visits(y: Ints, n_columns: int) -> Ints:
    """Rows to visit in a pass: those of rare categories several times, lest they be drowned."""
    sizes = np.bincount(y, minlength=n_columns)
    repeats = np.round(np.sqrt(np.maximum(sizes.mean() / sizes[y], 1)))
    return np.repeat(np.arange(len(y)), repeats.astype(np.int64))
