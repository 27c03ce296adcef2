"""Fit temperatures and thresholds to the scores of held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from featurizers.kernels import Floats, Ints
from interview_qa.cascade import passed_on
from interview_qa.decision import UNFAMILIAR, decide
from interview_qa.model import Calibration

MIN_ROWS = 30

_UNFAMILIAR_SHARE = 0.01  # of held-out rows
_LEAST_FAMILIARITY = 0.05
_CASCADE_LOSS = 0.001  # held-out accuracy that may be given up to embed fewer questions
_LEAST_EMBEDDED = 0.2


def uncalibrated(margins: Sequence[float]) -> list[Calibration]:
    """Typical values, for a corpus too small to measure its own. A cascade embeds everything."""
    *earlier, last = [Calibration(margin / 5, _LEAST_FAMILIARITY, 2.0) for margin in margins]
    return [*earlier, replace(last, min_confidence=0.0)]


def calibrate(
    scored: Sequence[tuple[Floats, Floats]], y: Ints, n_categories: int, target_precision: float
) -> tuple[list[Calibration], Ints]:
    """From each stage's (scores, familiarity): its calibration. Also the final best guesses."""
    calibrations = [
        Calibration(_fit_temperature(scores, y), _least_familiarity(familiarity), 0.0)
        for scores, familiarity in scored
    ]
    final, *later = [
        decide(scores.copy(), familiarity, n_categories, calibration)
        for (scores, familiarity), calibration in zip(scored, calibrations, strict=True)
    ]
    if later:
        gains = (later[0].best == y).astype(int) - (final.best == y)
        calibrations[0] = replace(calibrations[0], min_confidence=_fit_cut(final.confidences, gains))
        rows = passed_on(decide(scored[0][0].copy(), scored[0][1], n_categories, calibrations[0]))
        for whole, part in zip(final, later[0], strict=True):
            whole[rows] = part[rows]
    familiar = final.reasons != UNFAMILIAR
    correct = final.best == y
    threshold = _fit_threshold(final.confidences[familiar], correct[familiar], target_precision)
    calibrations[-1] = replace(calibrations[-1], min_confidence=threshold)
    return calibrations, final.best.astype(np.int64)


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


def _least_familiarity(familiarity: Floats) -> float:
    return max(round(float(np.quantile(familiarity, _UNFAMILIAR_SHARE)), 4), _LEAST_FAMILIARITY)


def _fit_cut(confidences: Floats, gains: Ints) -> float:
    """The lowest confidence from which the second stage has next to nothing to add."""
    order = np.argsort(confidences, kind="stable")
    forgone = np.cumsum(gains[order][::-1])[::-1]
    costly = np.flatnonzero(forgone > _CASCADE_LOSS * len(order))
    last = max(costly.max(initial=0), int(_LEAST_EMBEDDED * len(order)))
    return float(np.nextafter(confidences[order[last]], np.float32(2)))


def _fit_threshold(confidences: Floats, correct: NDArray[np.bool_], target: float) -> float:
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
