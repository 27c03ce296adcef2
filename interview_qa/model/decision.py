"""Scores to a decision: a best guess, a confidence and perhaps a reason to abstain."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.exponentials import sigmoids, softmax
from featurizers.engine.kernels import Floats, Indices, kernel
from featurizers.vectorizer import NO_WORDS
from interview_qa.model.stage import Calibration, Scored

DecisionKind = Literal["one", "several"]  # categories for a question

REASONS = (None, "no_words", "too_long", "unfamiliar", "uncertain")
ANSWERED, WORDLESS, TOO_LONG, UNFAMILIAR, UNCERTAIN = range(len(REASONS))
NO_CATEGORY = -1


class Decisions(NamedTuple):
    best: Indices  # a category's column, or NO_CATEGORY
    reasons: Indices  # positions in REASONS
    probabilities: Floats  # (questions, columns); all zero without words
    confidences: NDArray[np.float64]  # to six places, the same in every interface

    @classmethod
    def around(cls, scores: Floats) -> "Decisions":
        """Yet to be made, from these scores."""
        n = len(scores)
        return cls(np.empty(n, np.int32), np.empty(n, np.int32), scores, np.empty(n))

    def take(self, rows: Any) -> "Decisions":
        return Decisions(*(array[rows] for array in self))

    def overrule(self, rows: Any, later: "Decisions") -> None:
        """Put other decisions in place of these rows."""
        self.best[rows], self.reasons[rows] = later.best, later.reasons
        self.probabilities[rows], self.confidences[rows] = later.probabilities, later.confidences


def decide(
    scored: Scored, n_categories: int, kind: DecisionKind, calibration: Calibration
) -> Decisions:
    """Turns the scores into probabilities in place."""
    scores, known, likeness = scored
    decisions = Decisions.around(scores)
    familiarity = known if likeness is None else np.where(known == NO_WORDS, known, likeness)
    decide_into(decisions, familiarity, n_categories, kind, calibration)
    return decisions


def decide_into(
    decisions: Decisions,
    familiarity: Floats,
    n_categories: int,
    kind: DecisionKind,
    calibration: Calibration,
) -> None:
    best, reasons, scores, confidences = decisions
    _decide(
        familiarity,
        n_categories,
        kind == "several",
        calibration.temperature,
        calibration.min_familiarity,
        calibration.min_confidence,
        best,
        reasons,
        scores,
        confidences,
    )


@kernel
def _decide(
    familiarity: Floats,
    n_categories: int,
    several: bool,
    temperature: float,
    min_familiarity: float,
    min_confidence: float,
    best: Indices,
    reasons: Indices,
    scores: Floats,
    confidences: NDArray[np.float64],
) -> None:
    for question in range(len(scores)):
        row = scores[question]
        if familiarity[question] == NO_WORDS:
            best[question], reasons[question], confidences[question] = NO_CATEGORY, WORDLESS, 0
            row[:] = 0
            continue
        winner, top = 0, row[0]
        for k in range(1, n_categories):
            winner, top = k if row[k] > top else winner, max(top, row[k])
        off_topic = row[-1] > top  # a column past the categories
        if several:
            sigmoids(row, np.float32(1 / temperature))
        else:
            softmax(row, max(top, row[-1]), np.float32(1 / temperature))
        best[question] = winner
        confidences[question] = np.rint(np.float64(row[winner]) * 1e6) / 1e6
        if off_topic or np.float64(familiarity[question]) < min_familiarity:
            reasons[question] = UNFAMILIAR
        elif confidences[question] < min_confidence:
            reasons[question] = UNCERTAIN
        else:
            reasons[question] = ANSWERED
