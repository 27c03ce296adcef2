"""Make a model's confidence a probability, from the scores of held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from featurizers.engine.kernels import Floats
from interview_qa.model.cascade import cascade
from interview_qa.model.decision import Decisions
from interview_qa.model.model import Model
from interview_qa.model.stage import Scored, Stage, Weights
from interview_qa.training.fitting import rounded
from interview_qa.training.training_set import Targets

_BLENDS = (-0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)


class HeldOut:
    """A model, and what each of its stages made of rows that it did not learn from.

    Whatever changes the model's scores changes these too.
    """

    def __init__(self, model: Model, scored: Sequence[Scored], y: Targets) -> None:
        self.model, self.scored, self.y = model, list(scored), y

    def decide(self, model: Model | None = None) -> Decisions:
        return decide_scored(model or self.model, self.scored)

    def set_stage(self, number: int, stage: Stage) -> None:
        stages = [stage if n == number else old for n, old in enumerate(self.model.stages)]
        self.model = replace(self.model, stages=stages)

    def shift(self, log_odds: Floats) -> None:
        """Add to each column's log odds, in every stage."""
        for number, stage in enumerate(self.model.stages):
            more = np.asarray(log_odds * stage.calibration.temperature, np.float32)
            self.scored[number].scores[:] += more
            weights = replace(stage.weights, bias=stage.weights.bias + more)
            self.set_stage(number, replace(stage, weights=weights))


def decide_scored(model: Model, scored: Sequence[Scored]) -> Decisions:
    first = scored[0]._replace(scores=scored[0].scores.copy())
    return cascade(model, first, lambda number, rows: scored[number].take(rows))


def calibrate(held: HeldOut) -> None:
    if len(held.scored) > 1:
        _blend(held)
    for number, stage in enumerate(held.model.stages):
        temperature, _ = _fit_temperature(held.scored[number].scores, held.y)
        held.set_stage(number, stage.calibrated(temperature=temperature))


def _blend(held: HeldOut) -> None:
    """Add to the second stage the share of the first that gives the greatest likelihood.

    With many examples the embedding drowns what the words know; with few, words are overrated.
    """
    (first, second), (fast, embedded) = held.model.stages, held.scored
    share = min(
        _BLENDS, key=lambda s: _fit_temperature(embedded.scores + s * fast.scores, held.y)[1]
    )
    embedded.scores[:] += share * fast.scores
    own, other = second.weights, first.weights
    weights = Weights(
        rounded(own.text.scipy() + share * other.text.scipy()),
        {name: block + share * other.blocks.get(name, 0) for name, block in own.blocks.items()},
        own.bias + share * other.bias,
        own.landmarks,
    )
    held.set_stage(1, replace(second, weights=weights))


def _fit_temperature(scores: Floats, y: Targets) -> tuple[float, float]:
    """The temperature of the greatest likelihood, and the loss there."""
    if y.ndim == 2:  # each category is a choice between it and nothing
        scores, y = np.column_stack([np.zeros(scores.size, np.float32), scores.ravel()]), y.ravel()
    gaps = scores - scores.max(axis=1, keepdims=True)
    # One imagined mistake keeps a faultless sample from giving certainty.
    mistake = np.partition(gaps, -2, axis=1)[:, -2].mean()
    observed = (gaps[np.arange(len(y)), y.astype(np.int64)].sum() + mistake) / (len(y) + 1)

    def loss(log_temperature: float) -> float:
        coldness = np.float32(np.exp(-log_temperature))
        return float(np.log(np.exp(gaps * coldness).sum(axis=1)).mean() - observed * coldness)

    best = minimize_scalar(loss, bounds=np.log([0.01, 100]), options={"xatol": 0.005})
    return round(float(np.exp(best.x)), 4), float(best.fun)
