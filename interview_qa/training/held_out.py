"""A model, and what each of its stages made of rows that it did not learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from interview_qa.model.cascade import cascade
from interview_qa.model.decision import ANSWERED, Decisions
from interview_qa.model.model import Model
from interview_qa.model.stage import Scored, Stage
from interview_qa.training.training_set import Targets, flags_of


class HeldOut:
    """Tuning changes `model` step by step. Whatever changes its scores changes `scored` too."""

    def __init__(self, model: Model, scored: Iterable[Scored], y: Targets) -> None:
        self.model, self.scored, self.y = model, list(scored), y
        self.truth = flags_of(y, len(model.categories))

    def decide(self) -> Decisions:
        return decide_scored(self.model, self.scored)

    def support(self) -> list[int]:
        return list(map(int, self.truth.sum(axis=0)))

    def correct(self) -> list[int]:
        """How many rows of each category the model finds, whether or not it abstains."""
        decisions = self.decide()
        found = flags_of(decisions.best, len(self.model.categories))
        if self.model.decision == "several":
            found = decisions.probabilities >= self.model.threshold
        return list(map(int, (self.truth & found).sum(axis=0)))

    def answers(self) -> tuple[float, float | None]:
        """The share of rows that the model answers, and the precision of those answers."""
        decisions = self.decide()
        rows = np.flatnonzero(decisions.reasons == ANSWERED)
        right = self.truth[rows, decisions.best[rows]]
        return len(rows) / len(self.y), float(right.mean()) if len(rows) else None

    def set_stage(self, number: int, stage: Stage) -> None:
        stages = [stage if n == number else old for n, old in enumerate(self.model.stages)]
        self.model = replace(self.model, stages=stages)

    def shift(self, log_odds: ArrayLike) -> None:
        """Add to each column's log odds, in every stage."""
        for number, stage in enumerate(self.model.stages):
            more = np.asarray(log_odds, np.float32) * np.float32(stage.calibration.temperature)
            self.scored[number].scores[:] += more
            weights = replace(stage.weights, bias=stage.weights.bias + more)
            self.set_stage(number, replace(stage, weights=weights))


def decide_scored(model: Model, scored: Sequence[Scored]) -> Decisions:
    first = scored[0]._replace(scores=scored[0].scores.copy())
    return cascade(model, first, lambda number, rows: scored[number].take(rows))
