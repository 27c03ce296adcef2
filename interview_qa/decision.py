"""From scores to a best guess, a confidence and perhaps a reason to abstain."""

import math
from typing import NamedTuple

import numpy as np

from featurizers.kernels import Floats, Indices, kernel
from featurizers.scorer import NO_WORDS
from interview_qa.model import Calibration

REASONS = (None, "no_words", "too_long", "unfamiliar", "uncertain")
ANSWERED, WORDLESS, TOO_LONG, UNFAMILIAR, UNCERTAIN = range(len(REASONS))
NO_CATEGORY = -1


class Decisions(NamedTuple):
    best: Indices  # a category's position, or NO_CATEGORY
    reasons: Indices  # positions in REASONS
    probabilities: Floats  # (questions, columns); all zero without words
    confidences: Floats


def decide(
    scores: Floats, familiarity: Floats, n_categories: int, calibration: Calibration
) -> Decisions:
    """Turns `scores` into probabilities in place. A column past the categories is off-topic."""
    n = len(scores)
    decisions = Decisions(
        np.empty(n, np.int32), np.empty(n, np.int32), scores, np.empty(n, np.float32)
    )
    _decide(
        familiarity,
        n_categories,
        calibration.temperature,
        calibration.min_familiarity,
        calibration.min_confidence,
        *decisions,
    )
    return decisions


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
    confidences: Floats,
) -> None:
    for question in range(len(scores)):
        row = scores[question]
        if familiarity[question] == NO_WORDS:
            best[question], reasons[question], confidences[question] = NO_CATEGORY, WORDLESS, 0
            row[:] = 0
            continue
        winner = 0
        for k in range(1, n_categories):
            if row[k] > row[winner]:
                winner = k
        off_topic = row[-1] > row[winner]
        top, total = max(row[-1], row[winner]), np.float32(0)
        for k in range(len(row)):
            row[k] = math.exp(np.float64(row[k] - top) / temperature)
            total += row[k]
        for k in range(len(row)):
            row[k] /= total
        best[question], confidences[question] = winner, row[winner]
        if off_topic or np.float64(familiarity[question]) < min_familiarity:
            reasons[question] = UNFAMILIAR
        elif np.float64(row[winner]) < min_confidence:
            reasons[question] = UNCERTAIN
        else:
            reasons[question] = ANSWERED
