"""Run a model's stages: the first for every question, each later one where that is unsure."""

from collections.abc import Callable, Sequence

import numpy as np

from featurizers.engine.kernels import Ints
from interview_qa.model.decision import UNFAMILIAR, Decisions, decide
from interview_qa.model.model import Model
from interview_qa.model.stage import Scored


def run_stages(model: Model, questions: Sequence[str]) -> Decisions:
    def score(number: int, rows: Ints) -> Scored:
        return model.stages[number].score([questions[row] for row in rows])

    return cascade(model, model.stages[0].score(questions), score)


def cascade(model: Model, first: Scored, score: Callable[[int, Ints], Scored]) -> Decisions:
    """`score` gives a later stage's scores for some of the rows."""
    n_categories = len(model.categories.names)
    decisions = decide(first, n_categories, model.decision, model.stages[0].calibration)
    for number in range(1, len(model.stages)):
        if len(rows := np.flatnonzero(decisions.reasons >= UNFAMILIAR)):
            calibration = model.stages[number].calibration
            later = decide(score(number, rows), n_categories, model.decision, calibration)
            decisions.overrule(rows, later)
    return decisions


def deciding_stages(model: Model, questions: Sequence[str]) -> Ints:
    """Which stage has the last word on each question."""
    stages = np.zeros(len(questions), np.int64)

    def score(number: int, rows: Ints) -> Scored:
        stages[rows] = number
        return model.stages[number].score([questions[row] for row in rows])

    if len(model.stages) > 1:
        cascade(model, model.stages[0].score(questions), score)
    return stages
