"""How unsure the labels so far leave each question, judged quickly enough for a key press."""

from collections.abc import Sequence

import numpy as np

from featurizers.engine.kernels import Floats
from interview_qa.labelling.given import Labels

_RIDGE = 0.05
_SHARPEST = 3  # the power of a question's rank by doubt


def doubts(cosines: Floats, examples: Floats, labels: Sequence[Labels]) -> Floats:
    """A weight for each question, from 1 for the most doubtful down to 0.

    `cosines` is (questions, the first few examples). While most categories have one example, the
    labels say little, and all questions weigh the same.
    """
    names = sorted(frozenset().union(*labels))
    several = any(len(given) != 1 for given in labels)
    if len(names) < (1 if several else 2):
        return np.ones(len(cosines), np.float32)
    columns = {name: column for column, name in enumerate(names)}
    targets = np.zeros((len(labels), len(names)), np.float32)
    for row, given in enumerate(labels):
        targets[row, [columns[name] for name in given]] = 1
    # Ridge regression on likeness to the examples has a closed form, so needs no passes.
    likeness = _likeness(examples @ examples[: cosines.shape[1]].T)
    gram = likeness.T @ likeness + _RIDGE * np.eye(cosines.shape[1])
    scores = _likeness(cosines) @ np.linalg.solve(gram, likeness.T @ targets).astype(np.float32)
    margins = np.abs(scores - 0.5).min(axis=1) if several else _lead(scores)
    ranks = np.empty(len(margins), np.float32)
    ranks[np.argsort(-margins, kind="stable")] = np.arange(1, len(margins) + 1) / len(margins)
    return ranks ** min(max(len(labels) / len(names) - 1, 0), _SHARPEST)


def _likeness(cosines: Floats) -> Floats:
    likeness = 2 * cosines
    likeness -= 2
    return np.exp(likeness, out=likeness)


def _lead(scores: Floats) -> Floats:
    """How far each row's best score is ahead of the next."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    highest = scores[rows, best]
    scores[rows, best] = -np.inf
    leads: Floats = highest - scores.max(axis=1)
    return leads
