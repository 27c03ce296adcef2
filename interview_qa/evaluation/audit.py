"""Faults in a labelled corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interview_qa.evaluation.protocol import Result, question_task
from interview_qa.evaluation.runs import run_folds
from interview_qa.perceptron.splits import assign_folds
from interview_qa.training.copies import fingerprints

TINY = 10  # distinct questions

_FOLDS = 5
# Plus the number of categories: the more there are, the rarer any one slip is.
_SUSPECT_ODDS = 15
_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class Audit:
    """`row` and `rows` are labels from the index of the questions, or else their positions."""

    duplicates: pd.DataFrame  # question, category, rows
    conflicts: pd.DataFrame  # question, categories, rows
    tiny_categories: pd.DataFrame  # category, questions, rows
    suspects: pd.DataFrame  # row, question, category, suggested, odds; the likeliest first

    def to_dict(self) -> dict[str, Any]:
        return {name: table.to_dict("records") for name, table in vars(self).items()}


def audit(questions: Iterable[object], categories: Iterable[object], **train_options: Any) -> Audit:
    """A label is suspect if a model that has not seen the row finds another far likelier."""
    task = question_task(questions, categories)
    labels = [task.categories[label] for label in task.y]
    prints = fingerprints(task.questions)
    copies: dict[int, list[int]] = {}
    members: dict[str, list[int]] = {}
    for position, (fingerprint, label) in enumerate(zip(prints.tolist(), labels, strict=True)):
        copies.setdefault(fingerprint, []).append(position)
        members.setdefault(label, []).append(position)

    def rows(positions: list[int]) -> list[Any]:
        return [task.rows[position] for position in positions]

    duplicates, conflicts = [], []
    for group in (group for group in copies.values() if len(group) > 1):
        question, given = task.questions[group[0]], [labels[position] for position in group]
        if len(set(given)) > 1:
            conflicts.append((question, given, rows(group)))
        else:
            duplicates.append((question, given[0], rows(group)))
    sizes = {label: len(set(prints[group].tolist())) for label, group in members.items()}
    tiny = [
        (name, sizes[name], rows(members[name])) for name in sorted(sizes, key=sizes.__getitem__)
    ]
    testable = task.n_classes > 1 and (assign_folds(task.y, _FOLDS, groups=prints) >= 0).any()
    results = run_folds(task, _FOLDS, **train_options) if testable else []
    suspects = [suspect for result in results for suspect in _suspects(result)]
    return Audit(
        pd.DataFrame(duplicates, columns=["question", "category", "rows"]),
        pd.DataFrame(conflicts, columns=["question", "categories", "rows"]),
        pd.DataFrame([t for t in tiny if t[1] < TINY], columns=["category", "questions", "rows"]),
        pd.DataFrame(
            sorted(suspects, key=lambda suspect: -suspect[-1]),
            columns=["row", "question", "category", "suggested", "odds"],
        ),
    )


def _suspects(result: Result) -> list[tuple[Any, str, str, str, float]]:
    task = result.task
    table = result.model.probabilities(task.questions).reindex(columns=task.categories)
    chances = np.maximum(table.to_numpy(), _LEAST_PROBABILITY)
    everyone = np.arange(len(task.y))
    odds = chances[everyone, result.predicted] / chances[everyone, task.y]
    return [
        (
            task.rows[i],
            task.questions[i],
            task.categories[task.y[i]],
            task.categories[result.predicted[i]],
            round(float(odds[i]), 1),
        )
        for i in np.flatnonzero(odds >= _SUSPECT_ODDS + task.n_classes)
    ]
