"""From labelled questions to a model: fit on all of them, and calibrate on held-out rows."""

import hashlib
import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata
from itertools import accumulate

import numpy as np

from featurizers.engine.kernels import Floats, Ints
from interview_qa.errors import DataWarning
from interview_qa.model.decision import DecisionKind
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.model.stage import Scored, Stage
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
    prints, strata = fingerprints(labelled.questions), strata_of(labelled.y)
    folds = _enough_of(_folds(strata, prints, recipe.seed), strata)
    learner = Learner(labelled, recipe, len(folds) + 1, progress)
    scored = [learner.score(learner.fit(without=rows), rows) for rows in folds]
    model = _model(labelled, recipe, learner, learner.fit(), folds, prints)
    if folds:
        model = _tuned(_calibrated(model, learner, folds, scored), recipe, learner)
    progress(1.0)
    for note in _notes(model, recipe):
        warnings.warn(note, DataWarning, stacklevel=3)
    return model


def held_out_probabilities(
    labelled: LabelledRows, recipe: Recipe, progress: Callable[[float], object]
) -> tuple[Ints, Floats]:
    """Every row that can be held out, and its probabilities from a fit that did not see it."""
    prints = fingerprints(labelled.questions)
    if not (folds := _folds(strata_of(labelled.y), prints, recipe.seed)):
        return np.empty(0, np.int64), np.empty((0, len(labelled.categories)), np.float32)
    learner, scored = Learner(labelled, recipe, len(folds), progress), []
    for rows in folds:
        stages = learner.fit(without=rows)
        scored.append(learner.score(stages, rows))
    model = _model(labelled, recipe, learner, stages, folds, prints)
    return np.concatenate(folds), _calibrated(model, learner, folds, scored).decide().probabilities


def _calibrated(
    model: Model, learner: Learner, folds: list[Ints], scored: list[list[Scored]]
) -> HeldOut:
    by_stage = map(Scored.joined, zip(*scored, strict=True))
    held = HeldOut(model, by_stage, learner.y[np.concatenate(folds)])
    if model.record.calibrated:
        calibrate(held, scarce=learner.scarce)
    return held


def _tuned(held: HeldOut, recipe: Recipe, learner: Learner) -> Model:
    record = held.model.record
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


def _folds(strata: Ints, prints: Ints, seed: int) -> list[Ints]:
    """The rows of each fold. Copies of a question stay together."""
    fold_of = assign_folds(strata, _N_FOLDS, groups=prints, seed=seed)
    return [np.flatnonzero(fold_of == fold) for fold in np.unique(fold_of) if fold != NEVER_TESTED]


def _enough_of(folds: list[Ints], strata: Ints) -> list[Ints]:
    """The first folds, which suffice to calibrate on."""
    sizes = [np.bincount(strata[rows], minlength=strata.max() + 1) for rows in folds]
    for count, held in enumerate(accumulate(sizes), start=1):
        if held.sum() >= _ENOUGH_IN_ALL and (held >= np.minimum(sum(sizes), _ENOUGH_OF_EACH)).all():
            return folds[:count]
    return folds


def _model(
    labelled: LabelledRows,
    recipe: Recipe,
    learner: Learner,
    stages: list[Stage],
    folds: list[Ints],
    prints: Ints,
) -> Model:
    n_categories = len(labelled.categories)
    text = "\0".join([*labelled.categories, *learner.questions]).encode(errors="ignore")
    record = TrainingRecord(
        preset=recipe.preset,
        seed=int(recipe.seed),
        target_precision=float(recipe.target_precision),
        calibrated=sum(map(len, folds)) >= MIN_HELD_OUT,
        support=members_of(labelled.y, n_categories).sum(axis=0).astype(int).tolist(),
        n_off_topic=len(learner.off_topic),
        n_unlabelled=len(learner.unlabelled),
        held_out_support=[0] * n_categories,
        held_out_correct=[0] * n_categories,
        corpus_digest=hashlib.sha256(text + learner.y.astype("<i8").tobytes()).hexdigest(),
        settings={name: float(v) for name, v in asdict(learner.plans[-1].settings).items()},
        versions=_versions(),
    )
    kind: DecisionKind = "several" if labelled.multi_label else "one"
    seen = np.union1d(prints, fingerprints(learner.off_topic))
    return Model(learner.categories, stages, kind, seen, record)


def _notes(model: Model, recipe: Recipe) -> list[str]:
    """Whatever was asked for, and could not be done."""
    record, notes = model.record, []
    reached = record.held_out_precision or 0.0
    if not record.calibrated:
        notes.append(
            f"With fewer than {MIN_HELD_OUT} labelled questions to hold out, the corpus is too "
            "small to calibrate. The model works, but its confidence is unmeasured until you "
            "label more, and it abstains only on unfamiliar text."
        )
    elif model.decision == "one" and reached < record.target_precision:
        notes.append(
            f"This corpus cannot reach the target precision of {record.target_precision:.1%}. The "
            f"model answers {record.held_out_answered:.1%} of held-out rows, at a precision of "
            f"{reached:.1%}. Add rows, or lower `target_precision`."
        )
    uses_traffic = record.calibrated and model.decision == "one"
    if record.n_unlabelled and not (recipe.descriptions or uses_traffic):
        cause = "is multi-label" if record.calibrated else "is too small to calibrate"
        notes.append(f"`unlabelled` could not set the threshold, since the corpus {cause}.")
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
