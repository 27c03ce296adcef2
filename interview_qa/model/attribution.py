"""Take a model's scores apart, feature by feature."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from featurizers.engine.kernels import Ints
from featurizers.templates import GROUPS
from featurizers.text import MAX_QUESTION_LENGTH
from featurizers.vectorizer import CUSTOM, EMBEDDING, Vectorizer
from interview_qa.model.cascade import deciding_stages
from interview_qa.model.context import Context
from interview_qa.model.decision import NO_CATEGORY
from interview_qa.model.explanation import Contribution, Explanation
from interview_qa.model.model import Model
from interview_qa.model.stage import Stage
from interview_qa.model.verdicts import Verdicts

_BATCH = 256  # questions; in a larger one, each letter group belongs to too many words
_LEAST_PROBABILITY = 1e-30  # stands for a category that is ruled out


def explain(verdicts: Verdicts, context: Context, rivals: Ints) -> list[Explanation]:
    """Each prediction against its rival's column; for NO_CATEGORY, against the runner-up."""
    model, decisions = verdicts.model, verdicts.decisions
    names, everyone = model.categories.names, np.arange(len(rivals))
    others = decisions.probabilities[:, : len(names)].copy()
    shifts = _context_shifts(verdicts, context)
    others[everyone, decisions.best] = -1
    pairs = np.column_stack([decisions.best, np.where(rivals < 0, others.argmax(axis=1), rivals)])
    texts = [
        verdicts.deciding.get(row, question[:MAX_QUESTION_LENGTH])
        for row, question in enumerate(verdicts.questions)
    ]
    explanations = list(map(Explanation, verdicts.predictions()))
    stages = np.where(decisions.best == NO_CATEGORY, -1, deciding_stages(model, texts))
    for stage, rows in _batches(model, stages):
        features, values = _contributions(stage, [texts[row] for row in rows], pairs[rows])
        for name, shift in shifts.items():
            own = np.take_along_axis(shift[rows], pairs[rows], 1) * stage.calibration.temperature
            features.append(name)
            values = sparse.hstack([values, sparse.csr_array(_paired(own)[:, None])], "csr")
        totals = values.sum(axis=1) + _paired(stage.weights.bias[pairs[rows]])
        for row, total, own in zip(rows, totals.tolist(), _by_lead(features, values), strict=True):
            bias, rival_bias = stage.weights.bias[pairs[row]].tolist()
            prediction, rival = explanations[row].prediction, names[pairs[row, 1]]
            explanations[row] = Explanation(
                prediction, total.real, bias, rival, total.imag, rival_bias, own
            )
    return explanations


def _batches(model: Model, stages: Ints) -> Iterator[tuple[Stage, Ints]]:
    for number, stage in enumerate(model.stages):
        rows = np.flatnonzero(stages == number)
        for start in range(0, len(rows), _BATCH):
            yield stage, rows[start : start + _BATCH]


def _context_shifts(verdicts: Verdicts, context: Context) -> dict[str, Any]:
    """Apply the context, and return how far each kind of it moved the log probabilities."""
    decisions, shifts = verdicts.decisions, {}
    steps = {"who asks": replace(context, groups=None), "its group": context}
    alone, before = decisions.take(np.arange(len(decisions.best))), decisions.probabilities.copy()
    for (name, step), given in zip(steps.items(), vars(context).values(), strict=True):
        if given is not None:
            decisions.overrule(slice(None), alone)
            step.apply(verdicts.model, decisions)
            logs = np.log(np.maximum([decisions.probabilities, before], _LEAST_PROBABILITY))
            shifts[name], before = logs[0] - logs[1], decisions.probabilities.copy()
    return shifts


def _paired(values: Any) -> Any:
    """(n, 2) as n complex numbers, so that one sparse matrix holds both categories' parts."""
    return values[:, 0].astype(complex) + 1j * values[:, 1]


def _contributions(
    stage: Stage, questions: Sequence[str], pairs: Ints
) -> tuple[list[str], sparse.csr_array]:
    """Feature names, and what each adds to each question's pair of columns."""
    vectorizer, weights = stage.vectorizer, stage.weights
    names, values = vectorizer.text_features(questions)
    used = weights.text.scipy()[vectorizer.index.rows_of(names)]
    parts = [_under_words(vectorizer, names, values, _times(values, used, pairs))]
    for name, of_block in weights.blocks.items():
        part = _times(sparse.csr_array(vectorizer.block(name, questions)), of_block, pairs)
        if name == EMBEDDING:  # its dimensions mean nothing alone
            names, part = (
                [*names, "sentence embedding"],
                sparse.csr_array(part.sum(axis=1)[:, None]),
            )
        elif vectorizer.custom:
            names = names + vectorizer.custom.names
        parts.append(part)
    return names, sparse.hstack(parts, "csr")


def _times(values: sparse.csr_array, weights: Any, pairs: Ints) -> sparse.csr_array:
    result = values.astype(complex)
    if values.nnz:
        columns = np.repeat(pairs, np.diff(values.indptr), axis=0)
        result.data *= _paired(np.column_stack([weights[result.indices, k] for k in columns.T]))
    return result


def _under_words(
    vectorizer: Vectorizer, names: list[str], values: sparse.csr_array, parts: sparse.csr_array
) -> sparse.csr_array:
    """Share each letter group's part among the question's words that hold it."""
    columns = {name: column for column, name in enumerate(names)}
    words = {column: f"<{name[5:]}>" for name, column in columns.items() if name[:5] == "word="}
    links = {
        (column, columns[group])
        for column, text in words.items()
        for size in vectorizer.spec.ngram_sizes
        for start in range(len(text) - size + 1)
        if (group := f"chars={text[start : start + size]}") in columns
    }
    places = np.array(list(links), np.int64).reshape(-1, 2).T
    holds = sparse.csr_array((np.ones(len(links)), tuple(places)), shape=(len(names), len(names)))
    present = (values != 0).astype(float)
    n_holders = present @ holds
    shared = parts.multiply(n_holders.power(-1.0))
    return (parts - parts.multiply(n_holders != 0) + (shared @ holds.T).multiply(present)).tocsr()


def _by_lead(names: list[str], values: sparse.csr_array) -> list[tuple[Contribution, ...]]:
    values.eliminate_zeros()
    rows = np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))
    order = np.lexsort((values.data.imag - values.data.real, rows))
    features, parts = map(names.__getitem__, values.indices[order].tolist()), values.data[order]
    found = tuple(map(Contribution, features, parts.real.tolist(), parts.imag.tolist()))
    return [found[start:stop] for start, stop in pairwise(values.indptr.tolist())]


def strongest_features(model: Model, column: int, n: int) -> dict[str, float]:
    """By what a feature typically adds in the first stage, times the log of how often it occurs.

    Letter groups mean little alone, and are left out.
    """
    weights, vectorizer = model.stages[0].weights, model.vectorizer
    index, names = vectorizer.index, vectorizer.index.names
    # Before scaling, a typical question's words are about as long as four unknown ones.
    scales = np.array([0.5 / index.rarities[0], 0, 1])[GROUPS[index.templates]]
    values = index.rarities[1:] * vectorizer.spec.template_weights[index.templates] * scales
    strengths = weights.text.scipy()[1:, [column]].toarray()[:, 0] * values
    strengths *= np.log1p(index.frequencies)
    if vectorizer.custom:
        strengths = np.append(strengths, weights.blocks[CUSTOM][:, column])
        names = names + vectorizer.custom.names
    return {names[i]: float(strengths[i]) for i in np.argsort(-strengths)[:n] if strengths[i] > 0}
