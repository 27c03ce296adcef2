"""What is known beside a question's words: who asks it, and which questions stand with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Ints
from interview_qa.errors import InputError
from interview_qa.inputs import as_texts, one_for_each
from interview_qa.model.decision import ANSWERED, UNCERTAIN, WORDLESS, Decisions
from interview_qa.model.model import Model

SPEAKERS = ("", "interviewer", "candidate")
NO_GROUP = -1

Chances = NDArray[np.float64]

_ROUNDS = 20
_SMOOTHING = 1.0  # imagined questions of each category in a group
_STRANGERS = 0.01  # the share of a group's questions that is taken to owe nothing to it


@dataclass(frozen=True)
class Context:
    speakers: Ints | None  # positions in SPEAKERS
    groups: Ints | None  # numbered from 0

    @classmethod
    def of(cls, asked_by: object, groups: object, n_questions: int) -> "Context":
        """From one value, or one for each question. A missing value says nothing."""
        return cls(
            None
            if asked_by is None
            else _speakers(one_for_each(asked_by, n_questions, "asked_by")),
            None if groups is None else _numbered(one_for_each(groups, n_questions, "groups")),
        )

    def apply(self, model: Model, decisions: Decisions) -> None:
        """Move probability between categories, in place.

        Context never hides an overriding category, and never makes strange text familiar.
        """
        categories, single = model.categories, model.decision == "one"
        overriding = categories.columns(categories.overriding)
        rows = np.flatnonzero(
            (decisions.reasons != WORDLESS) & ~np.isin(decisions.best, overriding)
        )
        before = decisions.probabilities[rows, : len(categories)].astype(float)
        on_topic, after = before.sum(axis=1, keepdims=True), before
        if self.speakers is not None:
            after = after * _could_ask(model)[self.speakers[rows]]
        if self.groups is not None and single:
            after = _among_neighbours(after, self.groups[rows], np.array(model.record.support))
        changed = (after != before).any(axis=1)
        if single:
            after = after * on_topic / after.sum(axis=1, keepdims=True)
        rows, chances = rows[changed], after[changed].astype(np.float32)

        decisions.probabilities[rows, : len(categories)] = chances
        decisions.best[rows] = chances.argmax(axis=1)
        decisions.confidences[rows] = chances.max(axis=1).astype(float).round(6)
        rows = rows[np.isin(decisions.reasons[rows], (ANSWERED, UNCERTAIN))]
        is_sure = decisions.confidences[rows] >= model.threshold
        decisions.reasons[rows] = np.where(is_sure, ANSWERED, UNCERTAIN)


def _could_ask(model: Model) -> NDArray[np.bool_]:
    """(speakers, categories)."""
    candidates = np.isin(model.categories.names, model.categories.candidate_asks)
    anything = np.ones_like(candidates)
    return np.array([anything, ~candidates, candidates if candidates.any() else anything])


def _among_neighbours(chances: Chances, groups: Ints, support: Ints) -> Chances:
    """Estimate the categories' shares among each question's neighbours, and weigh it by them."""
    from scipy import sparse

    rows = np.flatnonzero((groups != NO_GROUP) & (np.bincount(groups + 1)[groups + 1] > 1))
    members = sparse.csr_array(
        (np.ones(len(rows)), groups[rows], np.arange(len(rows) + 1)),
        shape=(len(rows), groups.max(initial=0) + 1),
    )
    prior = (support + 1) / (support + 1).sum()
    current = alone = _normalised(chances[rows])
    for _ in range(_ROUNDS):
        neighbours = np.maximum(members @ (members.T @ current) - current, 0)
        shares = _normalised(neighbours + _SMOOTHING * len(prior) * prior)
        current = _normalised(alone * ((1 - _STRANGERS) * shares / prior + _STRANGERS))
    result = chances.copy()
    result[rows] = current
    return result


def _normalised(values: Chances) -> Chances:
    shares: Chances = values / values.sum(axis=1, keepdims=True)
    return shares


def _speakers(values: list[Any]) -> Ints:
    texts = as_texts(values)
    plain = {text: text.strip().casefold() for text in dict.fromkeys(texts)}
    if unknown := [text for text, name in plain.items() if name not in SPEAKERS]:
        raise InputError(f"`asked_by` is interviewer or candidate, but got {unknown[0]!r}.")
    return np.array([SPEAKERS.index(plain[text]) for text in texts], np.int64)


def _numbered(values: Iterable[Any]) -> Ints:
    import pandas as pd

    try:
        numbers, _ = pd.factorize(pd.Series(values, dtype=object).replace("", None))
    except TypeError as error:
        raise InputError(f"`groups` holds names or numbers: {error}.") from error
    return np.asarray(numbers, np.int64)
