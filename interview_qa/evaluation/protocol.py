"""Tasks, views and learning algorithms, after the design of skdata."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from featurizers.engine.kernels import Ints
from interview_qa.errors import InputError
from interview_qa.inputs import as_list, index_of, one_for_each
from interview_qa.training.training_set import LabelledRows

Algo = TypeVar("Algo")


class Task(SimpleNamespace):
    """A plain container. Its `semantics` says which other attributes to expect."""

    def __init__(self, semantics: str, name: str | None = None, **attributes: Any) -> None:
        super().__init__(semantics=semantics, name=name, **attributes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Task, (self.semantics,), vars(self)


def question_task(
    questions: Iterable[object],
    categories: Iterable[object],
    name: str | None = None,
    *,
    asked_by: object = None,
    groups: object = None,
) -> Task:
    """A `question_classification` task. Its `rows` say where each question came from.

    Lists of categories make `y` a matrix of flags, with a column for each category. `asked_by` and
    `groups` are as in `classify_many`, and reach the model only when it is tested.
    """
    values, index = as_list(questions), index_of(questions)
    labelled = LabelledRows.of(values if index is None else questions, categories)
    kept = labelled.positions
    context = {
        argument: list(map(one_for_each(given, len(values), argument).__getitem__, kept))
        for argument, given in {"asked_by": asked_by, "groups": groups}.items()
        if given is not None
    }
    return Task(
        "question_classification",
        name,
        questions=labelled.questions,
        y=labelled.y,
        n_classes=len(labelled.categories),
        categories=labelled.categories,
        rows=kept if index is None else index[kept].tolist(),
        **context,
    )


def labels_of(task: Task) -> Ints:
    """The labels of a task's active rows: a number each, or a row of 0 and 1 each."""
    if hasattr(task, "idxs"):
        return np.asarray(np.asarray(task.all_labels)[task.idxs], np.int64)
    if not hasattr(task, "y"):
        raise InputError(f"A {task.semantics} task needs y, or all_labels and idxs, to be split.")
    return np.asarray(task.y, np.int64)


def names_of(task: Task) -> list[Any]:
    """Each question's category by name; in a multi-label task, a list of names."""
    if np.ndim(task.y) == 2:
        return [list(compress(task.categories, row)) for row in task.y]
    return [task.categories[label] for label in task.y]


def context_of(task: Task) -> dict[str, Any]:
    """What the task knows of its questions beside their text, as `classify_many` takes it."""
    return {name: getattr(task, name) for name in ("asked_by", "groups") if hasattr(task, name)}


class View(ABC):
    """A data set read as a learning problem. It owns the splits."""

    @abstractmethod
    def splits(self) -> Iterator[tuple[Task, Task]]:
        """Each training task and its test task."""

    def protocol(self, algo: Algo) -> Algo:
        """Have the algorithm train and measure on each split, and return it."""
        learner: Any = algo  # anything with these two methods will do
        for train, test in self.splits():
            learner.loss(learner.best_model(train, valid=None), test)
        return algo


@dataclass(frozen=True)
class Result:
    """What a model predicted for a test task, in the shape of its labels."""

    task: Task
    model: Any
    predicted: Ints
    loss: float


class LearningAlgo:
    """Trains and measures by a task's semantics, and keeps its `results`.

    To handle the semantics "x", a subclass defines `best_model_x(train, valid)` and
    `predict_x(model, task)`.
    """

    def __init__(self) -> None:
        self.results: list[Result] = []

    def best_model(self, train: Task, valid: Task | None = None) -> Any:
        """A model trained on the task."""
        return self._method("best_model", train)(train, valid)

    def loss(self, model: Any, task: Task) -> float:
        """The share of rows that are not wholly right."""
        predicted = np.asarray(self._method("predict", task)(model, task), np.int64)
        loss = float((predicted != labels_of(task)).reshape(len(predicted), -1).any(axis=1).mean())
        self.results.append(Result(task, model, predicted, loss))
        return loss

    @property
    def losses(self) -> list[float]:
        """The loss on each test task so far."""
        return [result.loss for result in self.results]

    def _method(self, verb: str, task: Task) -> Any:
        method = getattr(self, f"{verb}_{task.semantics}", None)
        if method is None:
            raise InputError(
                f"{type(self).__name__} does not know the semantics {task.semantics!r}. "
                f"A subclass can define {verb}_{task.semantics}."
            )
        return method
