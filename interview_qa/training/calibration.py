"""Fit temperatures and thresholds to the scores of held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from featurizers.engine.kernels import Floats, Ints
from interview_qa.model.cascade import passed_on
from interview_qa.model.decision import UNFAMILIAR, Decisions, decide
from interview_qa.model.model import Calibration, Model, Stage

Scored = tuple[Floats, Floats]  # one stage's scores and familiarities

MIN_ROWS = 30

# Shares of the held-out rows: those called unfamiliar, and those that a first stage passes on.
_UNFAMILIAR_SHARE, _DOUBTED_SHARE = 0.005, 0.1
# A scarce corpus knows few words even of its own rows. Up to this share of them may be given up
# to reject text of which it knows only the function words.
_SCARCE_SHARE, _FUNCTION_WORDS_ONLY = 0.15, 0.3
_LEAST_FAMILIARITY = 0.05
_CASCADE_LOSS = 0.001  # held-out accuracy that may be given up to embed fewer questions
_LEAST_EMBEDDED = 0.2
_BLENDS = (-0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)


def uncalibrated(margins: Sequence[float]) -> list[Calibration]:
    """Typical values, for a corpus too small to measure its own. A cascade embeds everything."""
    *earlier, last = [Calibration(margin / 5, _LEAST_FAMILIARITY, 2.0) for margin in margins]
    return [*earlier, replace(last, min_confidence=0.0)]


def calibrated(model: Model, scored: Sequence[Scored], y: Ints, *, scarce: bool) -> Model:
    """The model, fitted to what each of its stages made of some held-out rows."""
    n_categories, enough = len(model.categories), len(y) >= MIN_ROWS
    if enough:
        model, scored = _blend(model, scored, y)
        model = _with_stages(model, _fit_stages(scored, y, n_categories, scarce))
    final = _run_cascade([stage.calibration for stage in model.stages], scored, n_categories)
    correct, familiar = final.best == y, final.reasons != UNFAMILIAR
    record = replace(
        model.record,
        calibrated=enough,
        held_out_support=np.bincount(y, minlength=n_categories).tolist(),
        held_out_correct=np.bincount(y[correct], minlength=n_categories).tolist(),
    )
    threshold = _fit_threshold(
        final.confidences[familiar], correct[familiar], record.target_precision
    )
    return replace(model, record=record).with_threshold(threshold if enough else 0.0)


def _fit_stages(
    scored: Sequence[Scored], y: Ints, n_categories: int, scarce: bool
) -> list[Calibration]:
    levels = [_least_familiarity(familiarity, _UNFAMILIAR_SHARE) for _, familiarity in scored]
    known_words = scored[0][1]
    if scarce:
        affordable = _least_familiarity(known_words, _SCARCE_SHARE)
        levels[0] = max(levels[0], min(affordable, _FUNCTION_WORDS_ONLY))
    if len(scored) > 1:
        levels[0] = max(levels[0], _least_familiarity(known_words, _DOUBTED_SHARE))
    calibrations = [
        Calibration(_fit_temperature(scores, y), level, 0.0)
        for (scores, _), level in zip(scored, levels, strict=True)
    ]
    if len(scored) > 1:
        fast, embedded = (
            _run_cascade([calibration], [stage], n_categories)
            for calibration, stage in zip(calibrations, scored, strict=True)
        )
        cut = _fit_cut(fast.confidences, (embedded.best == y).astype(int) - (fast.best == y))
        calibrations[0] = replace(calibrations[0], min_confidence=cut)
    return calibrations


def _with_stages(model: Model, calibrations: Sequence[Calibration]) -> Model:
    pairs = zip(model.stages, calibrations, strict=True)
    return replace(model, stages=[Stage(stage.weights, fitted) for stage, fitted in pairs])


def _run_cascade(
    calibrations: Sequence[Calibration], scored: Sequence[Scored], n_categories: int
) -> Decisions:
    (scores, familiarity), *later = scored
    final = decide(scores.copy(), familiarity, n_categories, calibrations[0])
    for (scores, familiarity), calibration in zip(later, calibrations[1:], strict=True):
        rows = passed_on(final)
        final.overrule(rows, decide(scores[rows], familiarity[rows], n_categories, calibration))
    return final


def _blend(model: Model, scored: Sequence[Scored], y: Ints) -> tuple[Model, Sequence[Scored]]:
    """Add to the second stage the share of the first that gives the greatest likelihood.

    With many examples the embedding drowns what the words know; with few, words are overrated.
    """
    if len(scored) == 1:
        return model, scored
    (fast, _), (embedded, familiarity) = scored

    def likelihood(share: float) -> float:
        scores = embedded + share * fast
        logs = log_softmax(scores / _fit_temperature(scores, y), axis=1)
        return float(logs[np.arange(len(y)), y].sum())

    share = max(_BLENDS, key=likelihood)
    first, second = model.stages
    blended = replace(second, weights=second.weights.blended(first.weights, share))
    return replace(model, stages=[first, blended]), [
        scored[0],
        (embedded + share * fast, familiarity),
    ]


def _fit_temperature(scores: Floats, y: Ints) -> float:
    """The temperature of the greatest likelihood, by bisection on its slope."""
    gaps = scores - scores.max(axis=1, keepdims=True)
    # One imagined mistake keeps a faultless sample from giving certainty.
    mistake = np.partition(gaps, -2, axis=1)[:, -2].mean()
    observed = (gaps[np.arange(len(y)), y].sum() + mistake) / (len(y) + 1)
    low, high = 0.01, 100.0
    for _ in range(14):
        middle = float(np.sqrt(low * high))
        odds = np.exp(gaps / np.float32(middle))
        expected = ((odds * gaps).sum(axis=1) / odds.sum(axis=1)).mean()
        low, high = (middle, high) if expected > observed else (low, middle)
    return round(low, 4)


def _least_familiarity(familiarity: Floats, share: float) -> float:
    share = max(share, 1 / len(familiarity))  # lest one odd row of a small corpus set the level
    return max(round(float(np.quantile(familiarity, share)), 4), _LEAST_FAMILIARITY)


def _fit_cut(confidences: NDArray[np.float64], gains: Ints) -> float:
    """The lowest confidence from which the second stage has next to nothing to add."""
    order = np.argsort(confidences, kind="stable")
    forgone = np.cumsum(gains[order][::-1])[::-1]
    costly = np.flatnonzero(forgone > _CASCADE_LOSS * len(order))
    last = max(costly.max(initial=0), int(_LEAST_EMBEDDED * len(order)))
    return round(float(confidences[order[last]]) + 1e-6, 6)


def _fit_threshold(
    confidences: NDArray[np.float64], correct: NDArray[np.bool_], target: float
) -> float:
    """The lowest confidence from which answers reach the target precision."""
    order = np.argsort(-confidences, kind="stable")
    precisions = np.cumsum(correct[order]) / np.arange(1, len(order) + 1)
    reached = np.flatnonzero(precisions >= target)
    if not len(reached):
        return target
    if reached[-1] == len(order) - 1:
        return target / 2
    # An easy corpus meets any target overall, but a long shot is still no answer.
    return max(float(confidences[order[reached[-1]]]), target / 2)
