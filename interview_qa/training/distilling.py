"""Let one model label text for a fast one to learn from."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from corpora.labels import first_few
from interview_qa.errors import DataWarning, InputError
from interview_qa.inputs import all_cores
from interview_qa.model.batches import in_blocks
from interview_qa.model.model import Model
from interview_qa.model.verdicts import Verdicts
from interview_qa.training.recipe import Recipe, further_texts
from interview_qa.training.trainer import train_model
from interview_qa.training.training_set import LabelledRows

_SURE_ENOUGH = 0.4
_TOO_FEW = 5  # rows of a category


def distil(
    teacher: Model,
    unlabelled: Iterable[object],
    min_recall: Mapping[str, float],
    progress: Callable[[float], object],
) -> Model:
    blocks = in_blocks(
        teacher, further_texts(unlabelled), Verdicts.predictions, threads=all_cores()
    )
    predictions = [prediction for block in blocks for prediction in block]
    several = teacher.decision == "several"
    taught = [
        prediction
        for prediction in predictions
        if prediction.abstain_reason != "unfamiliar"
        and (several or prediction.confidence >= _SURE_ENOUGH)
    ]
    if not taught:
        raise InputError("The model can label none of `unlabelled`, so it has nothing to teach.")
    vectorizer, categories = teacher.vectorizer, teacher.categories
    labelled = LabelledRows.of(
        [prediction.part or prediction.question for prediction in taught],
        [prediction.categories if several else prediction.category for prediction in taught],
        categories.names,
    )
    recipe = Recipe(
        preset="fast",
        language=vectorizer.tokenizer.language.code,
        seed=teacher.record.seed,
        target_precision=teacher.record.target_precision,
        off_topic=[p.question for p in predictions if p.abstain_reason == "unfamiliar"],
        min_recall=min_recall,
        overriding=categories.overriding,
        candidate_asks=categories.candidate_asks,
        featurizers=vectorizer.custom.featurizers if vectorizer.custom else (),
    )
    student = train_model(labelled, recipe, progress)
    support = zip(categories.names, student.record.support, strict=True)
    if rare := [name for name, count in support if count < _TOO_FEW]:
        message = (
            f"`unlabelled` has too few questions to teach these categories: {first_few(rare)}. "
            "Add questions of theirs."
        )
        warnings.warn(message, DataWarning, stacklevel=3)
    # The student's confidence is measured against the teacher, so is no better founded.
    calibrated = student.record.calibrated and teacher.record.calibrated
    return replace(student, record=replace(student.record, distilled=True, calibrated=calibrated))
