"""From scores to a best guess, a confidence and perhaps a reason to abstain."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Floats, Indices, Ints, helper, kernel
from featurizers.engine.scorer import NO_WORDS
from interview_qa.model.model import Calibration

REASONS = (None, "no_words", "too_long", "unfamiliar", "uncertain")
ANSWERED, WORDLESS, TOO_LONG, UNFAMILIAR, UNCERTAIN = range(len(REASONS))
NO_CATEGORY = -1

_TAYLOR = tuple(np.float32(1 / math.factorial(n)) for n in range(7, -1, -1))


class Decisions(NamedTuple):
    best: Indices  # a category's position, or NO_CATEGORY
    reasons: Indices  # positions in REASONS
    probabilities: Floats  # (questions, columns); all zero without words
    confidences: NDArray[np.float64]  # to six places, the same in every interface

    def overrule(self, rows: Ints, later: "Decisions") -> None:
        """Put a later stage's decisions in place of these rows."""
        self.best[rows], self.reasons[rows] = later.best, later.reasons
        self.probabilities[rows], self.confidences[rows] = later.probabilities, later.confidences


def decide(
    scores: Floats, familiarity: Floats, n_categories: int, calibration: Calibration
) -> Decisions:
    """Turns `scores` into probabilities in place. A column past the categories is off-topic."""
    n = len(scores)
    decisions = Decisions(np.empty(n, np.int32), np.empty(n, np.int32), scores, np.empty(n))
    _decide(
        familiarity,
        n_categories,
        calibration.temperature,
        calibration.min_familiarity,
        calibration.min_confidence,
        *decisions,
    )
    return decisions


@helper
def _exp(x: np.float32) -> np.float32:
    """exp(x / 64) ** 64, for x <= 0. Unlike a call to the C library, it runs on many x at once."""
    y = max(x, np.float32(-40)) * np.float32(1 / 64)
    power = np.float32(0)
    for coefficient in _TAYLOR:
        power = power * y + coefficient
    for _ in range(6):
        power *= power
    return power


@kernel
def _decide(
    familiarity: Floats,
    n_categories: int,
    temperature: float,
    min_familiarity: float,
    min_confidence: float,
    best: Indices,
    reasons: Indices,
    scores: Floats,
    confidences: NDArray[np.float64],
) -> None:
    coldness = np.float32(1 / temperature)
    for question in range(len(scores)):
        row = scores[question]
        if familiarity[question] == NO_WORDS:
            best[question], reasons[question], confidences[question] = NO_CATEGORY, WORDLESS, 0
            row[:] = 0
            continue
        winner, top = 0, row[0]
        for k in range(1, n_categories):
            winner, top = k if row[k] > top else winner, max(top, row[k])
        off_topic = row[-1] > top
        top, total = max(top, row[-1]), np.float32(0)
        for k in range(len(row)):
            row[k] = _exp((row[k] - top) * coldness)
        for k in range(len(row)):
            total += row[k]
        for k in range(len(row)):
            row[k] /= total
        best[question] = winner
        confidences[question] = np.rint(np.float64(row[winner]) * 1e6) / 1e6
        if off_topic or np.float64(familiarity[question]) < min_familiarity:
            reasons[question] = UNFAMILIAR
        elif confidences[question] < min_confidence:
            reasons[question] = UNCERTAIN
        else:
            reasons[question] = ANSWERED
