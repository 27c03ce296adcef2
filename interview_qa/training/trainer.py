"""From labelled questions to a model: featurize, calibrate on held-out rows, fit on all."""

import hashlib
import itertools
import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata

import numpy as np

from featurizers.embedding import DEFAULT_ENCODER, Encoder
from featurizers.engine.kernels import Ints, expect_work
from interview_qa.errors import DataWarning
from interview_qa.model.decision import ANSWERED
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.model.stage import Scored, Stage
from interview_qa.perceptron.splits import NEVER_TESTED, assign_folds
from interview_qa.training.abstention import is_right, set_levels
from interview_qa.training.calibration import HeldOut, calibrate
from interview_qa.training.copies import fingerprints
from interview_qa.training.examples import Examples
from interview_qa.training.fitting import fit_stages, plan_stages
from interview_qa.training.recipe import Recipe, further_texts
from interview_qa.training.training_set import LabelledRows, flags_of, strata_of

MIN_HELD_OUT = 30
_SCARCE = 50  # rows a category
_N_FOLDS = 5
# Further folds are fitted only until this many rows have been held out.
_ENOUGH_IN_ALL, _ENOUGH_OF_EACH = 1000, 5


def train_model(
    labelled: LabelledRows,
    off_topic: Iterable[object],
    recipe: Recipe,
    progress: Callable[[float], object],
) -> Model:
    expect_work()
    others = further_texts(off_topic, labelled.questions)
    several, n_categories = labelled.multi_label, len(labelled.categories)
    categories = recipe.categories(labelled.categories, has_off_topic=bool(others) and not several)
    questions = labelled.questions + others
    nothing = (
        np.zeros((len(others), n_categories), bool)
        if several
        else np.full(len(others), n_categories)
    )
    y, prints = np.concatenate([labelled.y, nothing]), fingerprints(questions)
    folds = _held_out_folds(strata_of(labelled.y), prints[: len(labelled.y)], recipe.seed)

    scarce = len(questions) < _SCARCE * n_categories
    encoder = (
        Encoder(str(recipe.encoder or DEFAULT_ENCODER)) if recipe.preset == "accurate" else None
    )
    plans = plan_stages(embedded=encoder is not None, scarce=scarce, several=several)
    embedded, passes = itertools.count(1), itertools.count(1)
    head_start = 0.7 if encoder else 0.0  # embedding's usual share of the work
    n_passes = (len(folds) + 1) * sum(plan.settings.iterations for plan in plans)
    examples = Examples.of(
        questions,
        recipe.language,
        recipe.featurizers,
        encoder,
        scarce=scarce,
        advance=lambda: progress(head_start * next(embedded) / len(questions)),
    )

    def fit(rows: Ints) -> list[Stage]:
        return fit_stages(
            examples,
            rows,
            y[rows],
            categories,
            plans,
            int(recipe.seed),
            lambda: progress(head_start + (1 - head_start) * next(passes) / n_passes),
        )

    def score(stages: list[Stage], rows: Ints) -> list[Scored]:
        texts, blocks = [questions[row] for row in rows], examples.blocks_at(rows)
        return [stage.score(texts, blocks) for stage in stages]

    everything = np.arange(len(y))
    scored = [score(fit(np.setdiff1d(everything, rows)), rows) for rows in folds]
    text = "\0".join([*categories.names, *questions]).encode(errors="ignore")
    record = TrainingRecord(
        preset=recipe.preset,
        seed=int(recipe.seed),
        target_precision=float(recipe.target_precision),
        calibrated=sum(map(len, folds)) >= MIN_HELD_OUT,
        support=flags_of(labelled.y, n_categories).sum(axis=0).tolist(),
        n_off_topic=len(others),
        held_out_support=[0] * n_categories,
        held_out_correct=[0] * n_categories,
        corpus_digest=hashlib.sha256(text + y.astype("<i8").tobytes()).hexdigest(),
        settings={k: float(v) for k, v in asdict(plans[-1].settings).items()},
        versions=_versions(),
    )
    model = Model(
        categories, fit(everything), "several" if several else "one", np.unique(prints), record
    )
    progress(1.0)
    if not record.calibrated:
        warnings.warn(
            f"With fewer than {MIN_HELD_OUT} labelled questions to hold out, the corpus is too "
            "small to calibrate. The model works, but its confidence is unmeasured, and it "
            "abstains only on unfamiliar text.",
            DataWarning,
            stacklevel=3,
        )
    if not folds:
        return model
    held = HeldOut(
        model, list(map(Scored.joined, zip(*scored, strict=True))), y[np.concatenate(folds)]
    )
    if record.calibrated:
        calibrate(held)
        set_levels(held, scarce=scarce)
    final, truth = held.decide(), flags_of(held.y, n_categories)
    given = (
        final.probabilities >= held.model.threshold
        if several
        else flags_of(final.best, n_categories)
    )
    answered = final.reasons == ANSWERED
    record = replace(
        record,
        held_out_support=truth.sum(axis=0).tolist(),
        held_out_correct=(truth & given).sum(axis=0).tolist(),
        held_out_precision=float(is_right(final, held.y)[answered].mean())
        if answered.any()
        else None,
        held_out_answered=float(answered.mean()),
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


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ("interview-qa", "spacy")}
