"""Fit a vectorizer and each stage's weights to some rows of a featurized corpus."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from featurizers.embedding import halves_of, topic_of
from featurizers.engine.kernels import Floats, Ints
from featurizers.engine.sparse_rows import SparseRows
from featurizers.vectorizer import EMBEDDING, Vectorizer, index_features
from interview_qa.model.categories import Categories
from interview_qa.model.stage import Calibration, Stage, Weights
from interview_qa.perceptron.learning import Settings, train_weights
from interview_qa.training.examples import Examples
from interview_qa.training.training_set import Targets, members_of


@dataclass(frozen=True)
class StagePlan:
    settings: Settings
    # The typical lengths of the embedding's two halves, if the stage has the embedding.
    embedding_lengths: tuple[float, float] | None = None


# Chosen by cross-validation on training rows; docs/how-it-works.md has the method.
FAST = Settings(iterations=20, margin=5, dropout=0.3, average=True, shuffle=True, bias_step=0.05)
_WORDS = StagePlan(FAST)
_EMBEDDED = StagePlan(replace(FAST, margin=18), (1.7, 0.7))
# With few examples, the topic must count for more.
_EMBEDDED_IF_SCARCE = StagePlan(replace(FAST, iterations=50, margin=30, dropout=0.5), (2.4, 0.4))
_WORDS_FOR_SEVERAL = StagePlan(replace(FAST, margin=3))
_EMBEDDED_FOR_SEVERAL = StagePlan(replace(FAST, margin=5), (1.3, 0.3))

LEAST_FAMILIARITY = 0.05


def plan_stages(*, embedded: bool, scarce: bool, several: bool) -> list[StagePlan]:
    """Being sure of one category says nothing of the others, so `several` has no cascade."""
    if several:
        return [_EMBEDDED_FOR_SEVERAL if embedded else _WORDS_FOR_SEVERAL]
    return [_WORDS, _EMBEDDED_IF_SCARCE if scarce else _EMBEDDED] if embedded else [_WORDS]


def fit_stages(
    examples: Examples,
    rows: Ints,
    y: Targets,
    categories: Categories,
    plans: list[StagePlan],
    seed: int,
    advance: Callable[[], object],
) -> list[Stage]:
    """With typical calibrations, under which a cascade passes every question on."""
    counts = replace(examples.counts, matrix=examples.counts.matrix[rows])
    index, text = index_features(counts, examples.spec, lone_pairs=examples.scarce)
    vectorizer = Vectorizer(
        examples.tokenizer, examples.spec, index, examples.custom, examples.encoder
    )
    members = members_of(y, categories.n_columns)
    steps, visits = _step_sizes(text, members), _balanced_visits(members)
    text.data *= steps.take(text.indices)
    unknown = sparse.csr_array((len(rows), 1), dtype=np.float32)  # row 0 of the weights

    def train(plan: StagePlan) -> Weights:
        blocks = examples.blocks_at(rows)
        embeddings = blocks.pop(EMBEDDING, None)
        if plan.embedding_lengths:
            blocks[EMBEDDING], mean, scale = _standardise(embeddings, plan.embedding_lengths)
        x = sparse.hstack([unknown, text, *map(sparse.csr_array, blocks.values())], format="csr")
        learnt, bias = train_weights(
            x, y, categories.n_columns, plan.settings, rows=visits, seed=seed, advance=advance
        )
        # Steps and scales go into the weights, so that scoring need not know of them.
        matrix, stop = learnt.scipy(), 1 + text.shape[1]
        of_text, of_blocks = matrix[:stop], {}
        of_text.data *= np.repeat(steps, np.diff(of_text.indptr)[1:])
        for name, block in blocks.items():
            start, stop = stop, stop + block.shape[1]
            of_blocks[name] = matrix[start:stop].toarray()
        if not plan.embedding_lengths:
            return Weights(rounded(of_text), of_blocks, bias)
        of_blocks[EMBEDDING] *= scale[:, None]
        landmarks = _centroids(topic_of(embeddings), members[:, : len(categories)])
        return Weights(rounded(of_text), of_blocks, bias - mean @ of_blocks[EMBEDDING], landmarks)

    floors = [2.0] * (len(plans) - 1) + [0.5 * (y.ndim == 2)]
    return [
        Stage(vectorizer, train(p), Calibration(p.settings.margin / 5, LEAST_FAMILIARITY, floor))
        for p, floor in zip(plans, floors, strict=True)
    ]


def rounded(weights: sparse.csr_array) -> SparseRows:
    """As in the file, so that a model predicts the same before and after saving."""
    values = SparseRows.of(weights)
    return replace(values, values=values.values.astype(np.float16).astype(np.float32))


def _standardise(embeddings: Floats, lengths: tuple[float, float]) -> tuple[Floats, Floats, Floats]:
    """Centre the embeddings and set each half's typical length. Also return the mean and scale."""
    mean = embeddings.mean(axis=0)
    scale = np.concatenate(
        [
            np.full(len(variances), length / max(np.sqrt(variances.sum()), 0.1), np.float32)
            for variances, length in zip(halves_of(embeddings.var(axis=0)), lengths, strict=True)
        ]
    )
    return (embeddings - mean) * scale, mean, scale


def _centroids(topics: Floats, members: sparse.csr_array) -> Floats:
    sums = members.T @ topics
    centroids: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return centroids


def _step_sizes(x: sparse.csr_array, members: sparse.csr_array) -> Floats:
    """Larger steps for features that keep to few categories, by how much they tell apart."""
    present = sparse.csr_array((np.ones(x.nnz, np.float32), x.indices, x.indptr), shape=x.shape)
    joint = (members.T.tocsr() @ present).tocoo()
    columns, features = joint.coords
    totals = np.bincount(features, joint.data, x.shape[1])
    prior = np.maximum(members.sum(axis=0), 1) / max(members.nnz, 1)
    shares = joint.data / totals[features]
    divergence = np.bincount(features, shares * np.log(shares / prior[columns]), x.shape[1])
    entropy = max(-(prior * np.log(prior)).sum(), 1e-6)
    evidence = np.maximum(divergence, 0) / entropy * totals / (totals + 3)
    return np.asarray((0.3 + 2 * evidence) ** 0.4, np.float32)


def _balanced_visits(members: sparse.csr_array) -> Ints:
    """Rows to visit in a pass: those of rare categories several times, lest they be drowned."""
    sizes = members.sum(axis=0)
    rarities = members.multiply(sizes.mean() / np.maximum(sizes, 1)).max(axis=1).toarray()
    repeats = np.round(np.sqrt(np.maximum(rarities, 1)))
    return np.repeat(np.arange(len(repeats)), repeats.astype(np.int64))
