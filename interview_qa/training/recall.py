"""Raise some categories' recall, at the others' cost."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from interview_qa.training.held_out import HeldOut

_ROUNDS = 40  # since one category's gain can be another's loss
_NUDGE = 0.01  # log odds, to settle a tie; it grows, lest two categories trade one row for ever


def raise_recall(held: HeldOut, min_recall: Mapping[str, float]) -> None:
    """Shift each category's odds by just enough, or not at all if it is there already."""
    categories, support = held.model.categories, held.support()
    # One row more is counted, since the next question may be harder than any held out.
    needed = {
        (k := categories.column(name)): min(math.ceil(share * (support[k] + 1) - 1e-9), support[k])
        for name, share in min_recall.items()
    }
    shifts, attempts = np.zeros(categories.n_columns), []
    for attempt in range(1, _ROUNDS + 1):
        correct = held.correct()
        short = {k: count - correct[k] for k, count in needed.items() if correct[k] < count}
        if not short:
            return
        attempts.append((sum(short.values()), attempt, shifts))
        step = np.zeros_like(shifts)
        for k in short:
            step[k] = np.sort(_shortfalls(held, k))[needed[k] - 1] + _NUDGE * attempt
        held.shift(step)
        shifts = shifts + step
    # The wishes exclude each other. Go back to the smallest shift that came nearest.
    held.shift(min(attempts)[-1] - shifts)


def _shortfalls(held: HeldOut, column: int) -> NDArray[np.float64]:
    """By how much, in log odds, each of the category's rows misses it."""
    chances = held.decide().probabilities[held.truth[:, column], : len(held.model.categories)]
    chances = np.clip(chances.astype(float), 1e-20, 1 - 1e-9)
    if held.model.decision == "several":
        return np.asarray(logit(held.model.threshold) - logit(chances[:, column]))
    return np.asarray(np.log(np.delete(chances, column, axis=1).max(axis=1) / chances[:, column]))
