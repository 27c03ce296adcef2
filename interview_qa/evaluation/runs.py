"""The two usual experiments, each ending in a report."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from corpora.labels import first_few, label_key
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.evaluation.algorithms import FixedModelAlgo, PerceptronAlgo
from interview_qa.evaluation.notes import keeping_notes
from interview_qa.evaluation.protocol import Result, Task, question_task
from interview_qa.evaluation.report import Report
from interview_qa.evaluation.views import KFold, TrainTest


def evaluate(
    categorizer: Categorizer,
    questions: Iterable[object],
    categories: Iterable[object],
    *,
    beta: float = 1.0,
) -> Report:
    """Measure a trained model on labelled questions."""
    with keeping_notes() as row_notes:
        task = question_task(questions, categories)
    known = {label_key(name): name for name in categorizer.categories}
    unknown = [name for name in task.categories if label_key(name) not in known]
    if len(unknown) == len(task.categories):
        raise InputError(
            f"The model has none of these categories ({first_few(unknown)}). Measure another "
            "model, or cross-validate with `folds` 5."
        )
    task.categories = tuple(known.get(label_key(name), name) for name in task.categories)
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
    beta: float = 1.0,
    **train_options: Any,
) -> Report:
    """Measure each question with a model that `Categorizer.train` made from the other folds."""
    with keeping_notes() as row_notes:
        task = question_task(questions, categories)
    results = run_folds(task, folds, **train_options)
    tested = set(np.concatenate([result.task.y for result in results]).tolist())
    untested = [name for label, name in enumerate(task.categories) if label not in tested]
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
    train_options["off_topic"] = list(train_options.get("off_topic", ()))
    algo: PerceptronAlgo = PerceptronAlgo(
        seed=seed,
        progress=lambda share: progress((len(algo.results) + share) / folds),
        **train_options,
    )
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # once for each fold
        return KFold(task, folds, seed).protocol(algo).results


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=3)
