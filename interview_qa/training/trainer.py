"""From labelled questions to a model: fit on all of them, and calibrate on held-out rows."""

import hashlib
import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata

import numpy as np

from featurizers.engine.kernels import Ints, expect_work
from interview_qa.errors import DataWarning
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.model.stage import Scored
from interview_qa.perceptron.splits import NEVER_TESTED, assign_folds
from interview_qa.training.abstention import set_threshold
from interview_qa.training.calibration import calibrate
from interview_qa.training.copies import fingerprints
from interview_qa.training.held_out import HeldOut
from interview_qa.training.learner import Learner
from interview_qa.training.recall import raise_recall
from interview_qa.training.recipe import Recipe
from interview_qa.training.training_set import LabelledRows, members_of, strata_of

MIN_HELD_OUT = 30
_N_FOLDS = 5
# Further folds are fitted only until this many rows have been held out.
_ENOUGH_IN_ALL, _ENOUGH_OF_EACH = 1000, 5


def train_model(
    labelled: LabelledRows, recipe: Recipe, progress: Callable[[float], object]
) -> Model:
    expect_work()
    prints = fingerprints(labelled.questions)
    folds = _held_out_folds(strata_of(labelled.y), prints, recipe.seed)
    learner = Learner(labelled, recipe, len(folds) + 1, progress)
    scored = [learner.score(learner.fit(without=rows), rows) for rows in folds]
    model = Model(
        learner.categories,
        learner.fit(),
        "several" if labelled.multi_label else "one",
        np.union1d(prints, fingerprints(learner.off_topic)),
        _record(labelled, recipe, learner, calibrated=sum(map(len, folds)) >= MIN_HELD_OUT),
    )
    if folds:
        by_stage = map(Scored.joined, zip(*scored, strict=True))
        held = HeldOut(model, by_stage, labelled.y[np.concatenate(folds)])
        model = _tuned(held, recipe, learner)
    progress(1.0)
    for note in _notes(model, recipe):
        warnings.warn(note, DataWarning, stacklevel=3)
    return model


def _tuned(held: HeldOut, recipe: Recipe, learner: Learner) -> Model:
    record = held.model.record
    if record.calibrated:
        calibrate(held, scarce=learner.scarce)
    if recipe.min_recall:
        record = replace(record, held_out_correct_unshifted=held.correct())
        raise_recall(held, recipe.min_recall)
    if record.calibrated and held.model.decision == "one":
        set_threshold(held, learner.unlabelled, scarce=learner.scarce)
    answered, precision = held.answers()
    record = replace(
        record,
        held_out_support=held.support(),
        held_out_correct=held.correct(),
        held_out_answered=answered,
        held_out_precision=precision,
    )
    return replace(held.model, record=record)


def _held_out_folds(strata: Ints, prints: Ints, seed: int) -> list[Ints]:
    """The rows of each fold to calibrate on."""
    fold_of = assign_folds(strata, _N_FOLDS, groups=prints, seed=seed)
    testable = np.bincount(strata[fold_of != NEVER_TESTED])
    folds, held = [], np.zeros_like(testable)
    for fold in range(_N_FOLDS):
        if held.sum() >= _ENOUGH_IN_ALL and (held >= np.minimum(testable, _ENOUGH_OF_EACH)).all():
            break
        if len(rows := np.flatnonzero(fold_of == fold)):
            folds.append(rows)
            held += np.bincount(strata[rows], minlength=len(held))
    return folds


def _record(
    labelled: LabelledRows, recipe: Recipe, learner: Learner, *, calibrated: bool
) -> TrainingRecord:
    n_categories = len(labelled.categories)
    text = "\0".join([*labelled.categories, *learner.questions]).encode(errors="ignore")
    return TrainingRecord(
        preset=recipe.preset,
        seed=int(recipe.seed),
        target_precision=float(recipe.target_precision),
        calibrated=calibrated,
        support=members_of(labelled.y, n_categories).sum(axis=0).astype(int).tolist(),
        n_off_topic=len(learner.off_topic),
        n_unlabelled=len(learner.unlabelled),
        held_out_support=[0] * n_categories,
        held_out_correct=[0] * n_categories,
        corpus_digest=hashlib.sha256(text + learner.y.astype("<i8").tobytes()).hexdigest(),
        settings={name: float(v) for name, v in asdict(learner.plans[-1].settings).items()},
        versions=_versions(),
    )


def _notes(model: Model, recipe: Recipe) -> list[str]:
    """Whatever was asked for, and could not be done."""
    record, notes = model.record, []
    reached = record.held_out_precision or 0.0
    if not record.calibrated:
        notes.append(
            f"With fewer than {MIN_HELD_OUT} labelled questions to hold out, the corpus is too "
            "small to calibrate. The model works, but its confidence is unmeasured, and it "
            "abstains only on unfamiliar text."
        )
    elif model.decision == "one" and reached < record.target_precision:
        notes.append(
            f"This corpus cannot reach the target precision of {record.target_precision:.1%}. The "
            f"model answers {record.held_out_answered:.1%} of held-out rows, at a precision of "
            f"{reached:.1%}. Add rows, or lower `target_precision`."
        )
    uses_traffic = record.calibrated and model.decision == "one"
    if record.n_unlabelled and not (recipe.descriptions or uses_traffic):
        notes.append("This model has no use for `unlabelled` without `descriptions`.")
    for name, wanted in recipe.min_recall.items():
        column = model.categories.column(name)
        correct, held = record.held_out_correct[column], record.held_out_support[column]
        if not held or correct / held < wanted:
            notes.append(
                f"The category {name!r} does not reach a recall of {wanted:.0%}: it finds "
                f"{correct} of {held} held-out rows."
            )
    return notes


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ("interview-qa", "spacy")}
