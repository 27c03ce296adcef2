"""The two usual experiments, each ending in a report."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from corpora.labels import first_few
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.evaluation.algorithms import FixedModelAlgo, PerceptronAlgo
from interview_qa.evaluation.notes import keeping_notes
from interview_qa.evaluation.protocol import Result, Task, names_of, question_task
from interview_qa.evaluation.report import Report
from interview_qa.evaluation.verdicts import listed
from interview_qa.evaluation.views import KFold, TrainTest
from interview_qa.training.training_set import flags_of


def evaluate(
    categorizer: Categorizer,
    questions: Iterable[object],
    categories: Iterable[object],
    *,
    asked_by: object = None,
    groups: object = None,
    beta: float = 1.0,
) -> Report:
    """Measure a trained model on labelled questions, each with a category or a list of them.

    `asked_by` and `groups` are as in `classify_many`. `beta` is the weight of recall in F-beta.
    """
    task, row_notes = _task(questions, categories, asked_by, groups)
    unknown = [name for name in task.categories if categorizer.find_category(name) is None]
    if len(unknown) == len(task.categories):
        raise InputError(
            f"The model has none of these rows' categories ({first_few(unknown) or 'none'}). "
            "Measure another model, or cross-validate with `folds` 5."
        )
    task.categories = tuple(categorizer.find_category(name) or name for name in task.categories)
    if categorizer.multi_label:
        task.y = flags_of(task.y, task.n_classes)
    caveats = []
    if unknown:
        caveats.append(f"lacks these categories, so misses them all: {first_few(unknown)}.")
    if seen := int(categorizer.was_trained_on(task.questions).sum()):
        caveats.append(
            f"was trained on {seen:,} of these {len(task.y):,} questions, which flatters it. "
            "Test on other questions, or use cross-validation."
        )
    algo = TrainTest(Task(task.semantics), task).protocol(FixedModelAlgo(categorizer))
    report = Report(algo.results, beta=beta, notes=row_notes, caveats=caveats, n_trained_on=seen)
    _warn(report.notes[len(row_notes) :])
    return report


def cross_validate(
    questions: Iterable[object],
    categories: Iterable[object],
    *,
    folds: int = 5,
    asked_by: object = None,
    groups: object = None,
    beta: float = 1.0,
    **train_options: Any,
) -> Report:
    """Measure each question with a model that `Categorizer.train` made from the other folds.

    `train_options` go to it. Only the questions of one fold inform each other through `groups`.
    """
    task, row_notes = _task(questions, categories, asked_by, groups)
    results = run_folds(task, folds, **train_options)
    tested = {name for result in results for own in names_of(result.task) for name in listed(own)}
    untested = [name for name in task.categories if name not in tested]
    notes = []
    if untested:
        notes.append(
            f"Not measurable, having only one distinct question: {first_few(untested, most=20)}."
        )
    if not all(result.model.record.calibrated for result in results):
        notes.append("The folds are too small to calibrate, so confidence figures are rough.")
    _warn(notes)
    return Report(results, beta=beta, notes=row_notes + notes)


def run_folds(
    task: Task,
    folds: int,
    *,
    seed: int = 0,
    progress: Callable[[float], object] = lambda share: None,
    **train_options: Any,
) -> list[Result]:
    """A result for each fold."""
    for name, value in train_options.items():
        if isinstance(value, Iterator):  # or only the first fold would get anything from it
            train_options[name] = list(value)
    algo: PerceptronAlgo = PerceptronAlgo(
        seed=seed,
        progress=lambda share: progress((len(algo.results) + share) / folds),
        **train_options,
    )
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # once for each fold
        return KFold(task, folds, seed).protocol(algo).results


def _task(
    questions: Iterable[object], categories: Iterable[object], asked_by: object, groups: object
) -> tuple[Task, list[str]]:
    """The task, and the notes on its rows."""
    with keeping_notes() as notes:
        task = question_task(questions, categories, asked_by=asked_by, groups=groups)
        if groups is not None and task.y.ndim == 1 and task.n_classes > 1:
            pairs = set(zip(map(str, task.groups), task.y.tolist(), strict=True))
            if len(pairs) == len(set(map(str, task.groups))) == task.n_classes:
                _warn(["Each group is one whole category, which flatters the model."])
    return task, notes


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=3)
