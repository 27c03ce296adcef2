"""Ways to split a task. All are stratified, and keep copies of a question together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Ints
from interview_qa.errors import InputError
from interview_qa.evaluation.protocol import Task, View, labels_of
from interview_qa.perceptron.splits import assign_folds, hold_out
from interview_qa.training.copies import fingerprints
from interview_qa.training.training_set import strata_of


@dataclass(frozen=True)
class TrainTest(View):
    """A split that is already made."""

    train: Task
    test: Task

    def splits(self) -> Iterator[tuple[Task, Task]]:
        yield self.train, self.test


@dataclass(frozen=True)
class HoldOut(View):
    """One split, with about `test_share` of the rows to test on."""

    task: Task
    test_share: float = 0.25
    seed: int = 0

    def splits(self) -> Iterator[tuple[Task, Task]]:
        if not 0 < self.test_share < 1:
            raise InputError(f"`test_share` lies between 0 and 1, but got {self.test_share}.")
        held = hold_out(
            _strata(self.task), self.test_share, groups=_copies(self.task), seed=self.seed
        )
        _require_any(held)
        yield _subset(self.task, ~held, "train"), _subset(self.task, held, "test")


@dataclass(frozen=True)
class KFold(View):
    """Every row is tested once, except a class's only example, which is always trained on."""

    task: Task
    k: int = 5
    seed: int = 0

    def splits(self) -> Iterator[tuple[Task, Task]]:
        if self.k < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, but got {self.k}.")
        folds = assign_folds(_strata(self.task), self.k, groups=_copies(self.task), seed=self.seed)
        _require_any(folds >= 0)
        for fold in range(folds.max() + 1):
            name = f"fold {fold + 1}"
            yield _subset(self.task, folds != fold, name), _subset(self.task, folds == fold, name)


@dataclass(frozen=True)
class LearningCurve(View):
    """Growing shares of the training rows, each measured on the same held-out rows."""

    task: Task
    shares: Sequence[float] = (0.1, 0.25, 0.5, 1.0)
    test_share: float = 0.25
    seed: int = 0

    def splits(self) -> Iterator[tuple[Task, Task]]:
        if not all(0 < share <= 1 for share in self.shares):
            raise InputError(f"Shares are above 0 and at most 1, but got {self.shares}.")
        ((train, test),) = HoldOut(self.task, self.test_share, self.seed).splits()
        for share in self.shares:
            unused = hold_out(_strata(train), 1 - share, groups=_copies(train), seed=self.seed)
            name = f"{np.sum(~unused)} rows"
            yield _subset(train, ~unused, name), Task(**vars(test) | {"name": name})


def _strata(task: Task) -> Ints:
    """With several labels a row, its rarest. A row that no label depends on can go anywhere."""
    y, copies = labels_of(task), _copies(task)
    if y.ndim == 1:
        return y
    strata = strata_of(y.astype(bool))
    distinct = np.arange(len(y)) if copies is None else np.unique(copies, return_index=True)[1]
    sizes = np.bincount(strata[distinct], minlength=y.shape[1] + 1)
    is_needed = y[:, y[distinct].sum(axis=0) == 1].any(axis=1)
    return np.where((sizes[strata] == 1) & ~is_needed, sizes.argmax(), strata)


def _copies(task: Task) -> Ints | None:
    return fingerprints(task.questions) if hasattr(task, "questions") else None


def _require_any(tested: NDArray[np.bool_]) -> None:
    if not tested.any():
        raise InputError("No category has two distinct examples, so none can be held out.")


def _subset(task: Task, mask: NDArray[np.bool_], name: str) -> Task:
    """Every attribute with an entry for each row is cut, but for `categories` and `all_...`."""
    rows = np.flatnonzero(mask)
    cut = {
        key: _take(values, rows)
        for key, values in vars(task).items()
        if _length(values) == len(mask) and key != "categories" and not key.startswith("all_")
    }
    return Task(**vars(task) | cut | {"name": name})


def _length(values: Any) -> int | None:
    if isinstance(values, Sequence) and not isinstance(values, str | bytes):
        return len(values)
    return next(iter(getattr(values, "shape", ())), None)


def _take(values: Any, rows: Ints) -> Any:
    if isinstance(values, Sequence):
        return [values[row] for row in rows]
    return getattr(values, "iloc", values)[rows]
