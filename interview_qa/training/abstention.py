"""Choose the confidence below which a model abstains.

Held-out rows all have a category, and live traffic does not. So the threshold that reaches the
target precision on them is only a floor, and rises for as long as the strangers that it refuses
outweigh the right answers that it loses.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from interview_qa.model.batches import in_blocks
from interview_qa.model.decision import UNFAMILIAR, Decisions
from interview_qa.training.held_out import HeldOut, decide_scored

Confidences = NDArray[np.float64]

# The share of right answers that may be given up to refuse strangers. A large corpus has met
# most ways of asking, and strangers seldom look as sure to it as its own rows do.
_COST, _COST_IF_SCARCE = 0.04, 0.2
_STAND_IN_WEIGHT = 2  # since a real stranger looks surer than a stand-in
_LEAST_ANSWERED = 0.72  # of held-out rows
_LEAST_EVIDENCE = 10  # answers, for their precision to mean anything
_HIGHEST = 0.99
_SMOOTHING = 0.3  # log odds; keeps a few rows from deciding
_MOST_TRAFFIC = 5000  # questions are enough to measure
_RULED_OUT = -1e6


def set_threshold(held: HeldOut, traffic: Sequence[str], *, scarce: bool) -> None:
    target, decisions = held.model.record.target_precision, held.decide()
    confidences, right = _confidences(decisions), decisions.best == held.y
    floor = _for_precision(confidences, right, target)
    held.model = held.model.with_threshold(floor)
    if floor <= 0:
        return
    choices = expit(np.arange(logit(min(floor, _HIGHEST)), logit(_HIGHEST) + 0.1, 0.1))

    def above(values: Confidences) -> Confidences:
        """The share of the values that reaches each choice."""
        odds = logit(np.clip(values, 1e-9, 1 - 1e-9))
        return np.asarray(expit((odds - logit(choices)[:, None]) / _SMOOTHING).mean(axis=1))

    answered, gains = above(confidences), above(confidences * right)
    affordable = answered >= _LEAST_ANSWERED
    if traffic:
        live = _live_confidences(held, traffic)
        # The surest questions are hardly ever strangers, so they tell the share of the rest.
        sure = min(float(np.median(confidences)), _HIGHEST)
        own = min(1.0, float(np.mean(live >= sure) / np.mean(confidences >= sure)))
        worth = own * gains - target * (above(live) - own * answered)
    else:
        worth = gains - target * _STAND_IN_WEIGHT * above(_stand_in_confidences(held))
        affordable &= gains >= (1 - (_COST_IF_SCARCE if scarce else _COST)) * gains[0]
    if choice := np.where(affordable, worth, -np.inf).argmax():
        held.model = held.model.with_threshold(round(float(choices[choice]), 3))


def _confidences(decisions: Decisions) -> Confidences:
    """Zero for what is refused at any threshold."""
    return np.where(decisions.reasons == UNFAMILIAR, 0, decisions.confidences)


def _stand_in_confidences(held: HeldOut) -> Confidences:
    """A held-out row stands in for a stranger when its own category is taken away."""
    scored = [stage._replace(scores=stage.scores.copy()) for stage in held.scored]
    for stage in scored:
        stage.scores[np.arange(len(held.y)), held.y] = _RULED_OUT
    return _confidences(decide_scored(held.model, scored))


def _live_confidences(held: HeldOut, traffic: Sequence[str]) -> Confidences:
    sample = traffic[:: 1 + len(traffic) // _MOST_TRAFFIC]
    return np.concatenate(in_blocks(held.model, sample, lambda v: _confidences(v.decisions)))


def _for_precision(confidences: Confidences, right: NDArray[np.bool_], target: float) -> float:
    """The lowest confidence from which answers reach the target precision."""
    order = np.argsort(-confidences, kind="stable")[: np.count_nonzero(confidences)]
    counts = np.arange(1, len(order) + 1)
    reached = np.flatnonzero(
        (np.cumsum(right[order]) >= target * counts) & (counts >= _LEAST_EVIDENCE)
    )
    if not len(reached):
        return target
    # An easy corpus meets any target overall, but a long shot is still no answer.
    last = 0.0 if reached[-1] == len(order) - 1 else float(confidences[order[reached[-1]]])
    return max(last, target / 2)
