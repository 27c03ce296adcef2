"""Learn from a review's labels so far: whose suggestions to show, what to ask next, and recall."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from interview_qa.categorizer import Categorizer
from interview_qa.errors import InputError
from interview_qa.labelling.choosing import Chooser
from interview_qa.labelling.duplicates import find_duplicates
from interview_qa.labelling.store import Decision
from interview_qa.perceptron.splits import assign_folds
from interview_qa.prediction import Prediction
from interview_qa.service.review.files import unified
from interview_qa.service.review.opinions import agrees, opinions_of
from interview_qa.training.copies import fingerprints

_N_CHOSEN = 50  # more than anyone labels before the next lesson
_MANY_LABELS = 2000  # from here on, fewer folds measure as well


@dataclass
class Learner:
    """`start` suggests until a model trained on the labels does better on them.

    Its methods take each row's label: the reviewer's or else the file's, and never a guess.
    """

    start: Categorizer
    questions: list[str]
    context: dict[str, Any]

    def glance(self, labels: Sequence[Decision], decided: frozenset[int]) -> dict[str, Any]:
        """The starting model's opinions, which are quick to get."""
        return opinions_of(self._first_predictions, labels, decided=decided)

    def lesson(self, labels: Sequence[Decision], decided: frozenset[int]) -> dict[str, Any]:
        """Opinions after training. A labelled row is judged by a model that has not seen it."""
        labels = unified(labels)
        held_out = self._held_out(labels)
        predictions = self._first_predictions
        if retrained := self._has_caught_up(held_out, labels):
            fitted = self.train(labels).predictions(self.questions, **self.context)
            predictions = [held_out.get(position, each) for position, each in enumerate(fitted)]
        left_out = [position for position, label in enumerate(labels) if label == ()]
        first = self._chooser.choose(self._targets(labels), _N_CHOSEN, skip=left_out)
        return opinions_of(predictions, labels, first=first, decided=decided) | {
            "duplicates": self._duplicates,
            "retrained": retrained,
            "recall": _recall(held_out, labels),
        }

    def train(self, labels: Sequence[Decision]) -> Categorizer:
        """A model of the labelled rows, with the starting model's preset and language."""
        targets = self._targets(unified(labels))
        rows = [position for position, target in enumerate(targets) if target]
        if len({name for label in labels for name in label or ()}) < 2:
            raise InputError("Label questions of at least two categories first.")
        return Categorizer.train(
            [self.questions[position] for position in rows],
            [targets[position] for position in rows],
            preset="accurate" if self.start.encoder else "fast",
            language=self.start.language,
            encoder=self.start.encoder.record.source if self.start.encoder else None,
        )

    def _held_out(self, labels: Sequence[Decision]) -> dict[int, Prediction]:
        rows = np.flatnonzero(list(map(bool, labels)))
        if not len(rows):
            return {}
        _, classes = np.unique([label[0] for label in labels if label], return_inverse=True)
        n_folds = 5 if len(rows) < _MANY_LABELS else 3
        folds = assign_folds(classes, n_folds, groups=self._copies[rows])
        predictions: dict[int, Prediction] = {}
        for fold in range(min(n_folds, folds.max() + 1)):
            tested = dict.fromkeys(rows[folds == fold].tolist())
            try:
                model = self.train([None if at in tested else own for at, own in enumerate(labels)])
            except InputError:  # too few labels so far
                return {}
            found = model.predictions([self.questions[position] for position in tested])
            predictions.update(zip(tested, found, strict=True))
        return predictions

    def _has_caught_up(self, held_out: dict[int, Prediction], labels: Sequence[Decision]) -> bool:
        lead = sum(
            agrees(prediction, label) - agrees(self._first_predictions[position], label)
            for position, prediction in held_out.items()
            if (label := labels[position]) and not self._seen_by_start[position]
        )
        # Rows that `start` learnt from cannot tell. Then it is a matter of having as much to go on.
        has_as_much = 2 * len(held_out) >= sum(self.start.record.support)
        return bool(held_out) and (lead > 0 or (lead == 0 and has_as_much))

    def _targets(self, labels: Sequence[Decision]) -> list[Any]:
        several = self.start.multi_label or any(len(label or ()) > 1 for label in labels)
        return [(list(label) if several else label[0]) if label else None for label in labels]

    @cached_property
    def _first_predictions(self) -> list[Prediction]:
        return self.start.predictions(self.questions, **self.context)

    @cached_property
    def _seen_by_start(self) -> list[bool]:
        return list(self.start.was_trained_on(self.questions))

    @cached_property
    def _copies(self) -> Any:
        return fingerprints(self.questions)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self.questions, encoder=self.start.encoder, language=self.start.language)

    @cached_property
    def _duplicates(self) -> list[int]:
        start = self.start
        return find_duplicates(
            self.questions, encoder=start.encoder, language=start.language
        ).tolist()


def _recall(held_out: dict[int, Prediction], labels: Sequence[Decision]) -> list[Any]:
    """For each category that could be tested: its name, the rows found, and the rows tested."""
    trials = [
        (name, name in prediction.categories)
        for position, prediction in held_out.items()
        for name in labels[position] or ()
    ]
    tested, found = Counter(name for name, _ in trials), Counter(n for n, hit in trials if hit)
    return [(name, found[name], n_tested) for name, n_tested in tested.items()]
