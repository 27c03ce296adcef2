"""Make confidence a probability, and say where each stage is out of its depth."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit

from featurizers.engine.kernels import Floats, Ints
from interview_qa.model.stage import Weights
from interview_qa.training.fitting import LEAST_FAMILIARITY, rounded
from interview_qa.training.held_out import HeldOut, decide_scored

_BLENDS = (-0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
_TEMPERATURES = (0.01, 100.0)
# Shares of the held-out rows: those called unfamiliar, and those that a first stage passes on.
_UNFAMILIAR_SHARE, _DOUBTED_SHARE = 0.005, 0.1
# A scarce corpus knows few words even of its own rows. Up to this share of them may be given up
# to reject text of which it knows only the function words.
_SCARCE_SHARE, _FUNCTION_WORDS_ONLY = 0.15, 0.3
_ENOUGH_FAMILIARITY = 0.5  # however much a repetitive corpus knows of its own rows
_CASCADE_LOSS = 0.001  # held-out accuracy that may be given up to embed fewer questions
_LEAST_EMBEDDED = 0.2


def calibrate(held: HeldOut, *, scarce: bool) -> None:
    is_cascade = len(held.scored) > 1
    if is_cascade:
        _blend(held)
    if held.model.decision == "several":
        _fit_sigmoid(held)
    else:
        for number, stage in enumerate(held.model.stages):
            temperature, _ = _fit_temperature(held.scored[number].scores, held.y)
            held.set_stage(number, stage.calibrated(temperature=temperature))
    _set_familiarity(held, scarce)
    if is_cascade:
        _set_hand_over(held)


def _blend(held: HeldOut) -> None:
    """Add to the second stage the share of the first that gives the greatest likelihood.

    With many examples the embedding drowns what the words know; with few, words are overrated.
    """
    (first, second), (fast, embedded) = held.model.stages, (s.scores for s in held.scored)
    share = min(_BLENDS, key=lambda share: _fit_temperature(embedded + share * fast, held.y)[1])
    embedded += share * fast
    own, other = second.weights, first.weights
    weights = Weights(
        rounded(own.text.scipy() + share * other.text.scipy()),
        {name: block + share * other.blocks.get(name, 0) for name, block in own.blocks.items()},
        own.bias + share * other.bias,
        own.landmarks,
    )
    held.set_stage(1, replace(second, weights=weights))


def _fit_temperature(scores: Floats, y: Ints) -> tuple[float, float]:
    """The softmax temperature of the greatest likelihood, and the loss there."""
    gaps = scores - scores.max(axis=1, keepdims=True)
    # One imagined mistake keeps a faultless sample from giving certainty.
    mistake = np.partition(gaps, -2, axis=1)[:, -2].mean()
    observed = (gaps[np.arange(len(y)), y].sum() + mistake) / (len(y) + 1)

    def loss(log_temperature: float) -> float:
        coldness = np.float32(np.exp(-log_temperature))
        return float(np.log(np.exp(gaps * coldness).sum(axis=1)).mean() - observed * coldness)

    best = minimize_scalar(loss, bounds=np.log(_TEMPERATURES), options={"xatol": 0.005})
    return round(float(np.exp(best.x)), 4), float(best.fun)


def _fit_sigmoid(held: HeldOut) -> None:
    """Platt's method, with one slope and one offset for all the categories."""
    scores, truth = held.scored[0].scores.ravel().astype(float), held.truth.ravel()
    n_true, n_false = truth.sum(), (~truth).sum()
    wanted = np.where(truth, (n_true + 1) / (n_true + 2), 1 / (n_false + 2))

    def loss(line: Floats) -> tuple[float, list[float]]:
        odds = line[0] * scores + line[1]
        errors = expit(odds) - wanted
        return (np.logaddexp(0, odds) - wanted * odds).sum(), [errors @ scores, errors.sum()]

    slope, offset = minimize(loss, [1, 0], jac=True, bounds=[_TEMPERATURES, (-20, 20)]).x
    held.set_stage(0, held.model.stages[0].calibrated(temperature=round(1 / float(slope), 4)))
    held.shift(round(offset, 4))


def _set_familiarity(held: HeldOut, scarce: bool) -> None:
    for number, (stage, scored) in enumerate(zip(held.model.stages, held.scored, strict=True)):
        familiarity = scored.known if scored.likeness is None else scored.likeness
        is_last = number == len(held.scored) - 1
        level = _level(familiarity, _UNFAMILIAR_SHARE if is_last else _DOUBTED_SHARE)
        if is_last:
            level = min(level, _ENOUGH_FAMILIARITY)
        if scarce and scored.likeness is None:
            level = max(level, min(_level(familiarity, _SCARCE_SHARE), _FUNCTION_WORDS_ONLY))
        held.set_stage(number, stage.calibrated(min_familiarity=level))


def _level(familiarity: Floats, share: float) -> float:
    share = max(share, 1 / len(familiarity))  # lest one odd row of a small corpus set the level
    return max(math.floor(np.quantile(familiarity, share) * 1e4) / 1e4, LEAST_FAMILIARITY)


def _set_hand_over(held: HeldOut) -> None:
    """Find the lowest confidence from which the second stage has next to nothing to add."""
    fast, embedded = (
        decide_scored(replace(held.model, stages=[stage]), [scored])
        for stage, scored in zip(held.model.stages, held.scored, strict=True)
    )
    gains = (embedded.best == held.y).astype(int) - (fast.best == held.y)
    order = np.argsort(fast.confidences, kind="stable")
    forgone = np.cumsum(gains[order][::-1])[::-1]
    costly = np.flatnonzero(forgone > _CASCADE_LOSS * len(order))
    last = max(costly.max(initial=0), int(_LEAST_EMBEDDED * len(order)))
    cut = round(float(fast.confidences[order[last]]) + 1e-6, 6)
    held.set_stage(0, held.model.stages[0].calibrated(min_confidence=cut))
