"""Labels that a model, not having seen their rows, finds very unlikely."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from interview_qa.training.recipe import Recipe
from interview_qa.training.trainer import held_out_probabilities
from interview_qa.training.training_set import LabelledRows

# Plus the number of categories: the more there are, the rarer any one slip is.
_SUSPECT_ODDS = 15
_LEAST_PROBABILITY = 1e-7


class Suspect(NamedTuple):
    """`odds` says how many times likelier the suggestion is than the label."""

    position: int  # in the input
    suggested: str | list[str]
    odds: float


def find_suspects(
    labelled: LabelledRows, recipe: Recipe, progress: Callable[[float], object]
) -> list[Suspect]:
    """The likeliest mistakes first."""
    if len(labelled.categories) < 2:
        return []
    rows, probabilities = held_out_probabilities(labelled, recipe, progress)
    chances = probabilities[:, : len(labelled.categories)].astype(float)
    chances = chances.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    names, y = np.array(labelled.categories, object), labelled.y[rows]
    least = _SUSPECT_ODDS + len(names)
    suggested: list[Any]
    if labelled.multi_label:
        against = np.where(y, (1 - chances) / chances, chances / (1 - chances))
        odds, suggested = against.max(axis=1), [names[f].tolist() for f in y ^ (against >= least)]
    else:
        odds = chances.max(axis=1) / chances[np.arange(len(y)), y]
        suggested = names[chances.argmax(axis=1)].tolist()
    suspects = [
        Suspect(labelled.positions[rows[i]], suggested[i], round(float(odds[i]), 1))
        for i in np.flatnonzero(odds >= least)
    ]
    return sorted(suspects, key=lambda suspect: (-suspect.odds, suspect.position))
