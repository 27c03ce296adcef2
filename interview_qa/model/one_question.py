"""One question, without the arrays and lists that would take most of its time."""

from functools import cache

import numpy as np

from featurizers.engine.kernels import Floats
from featurizers.engine.sharing import Scratch
from interview_qa.model.clauses import find_parts
from interview_qa.model.decision import NO_CATEGORY, REASONS, UNFAMILIAR, Decisions, decide_into
from interview_qa.model.model import Model
from interview_qa.model.verdicts import Verdicts
from interview_qa.prediction import Prediction


def predict_one(model: Model, question: str) -> Prediction:
    """As `Verdicts` would, which it leaves all that the first stage's text does not settle."""
    stage, categories, questions = model.stages[0], model.categories, (question,)
    has_parts = categories.overriding and find_parts(
        questions, stage.vectorizer.tokenizer.language.code
    )
    if not (has_parts or stage.weights.blocks or model.decision == "several"):
        familiarity, decisions = _scratch(len(stage.weights.bias)).for_size(0)
        best, reasons, scores, confidences = decisions
        stage.scorer.score_into(questions, scores, familiarity)
        decide_into(decisions, familiarity, len(categories.names), "one", stage.calibration)
        column, reason = best.item(), reasons.item()
        if reason < UNFAMILIAR or len(model.stages) == 1:
            name = None if column == NO_CATEGORY else categories.names[column]
            return Prediction(question, name, confidences.item(), REASONS[reason])
    return Verdicts.of(model, [question]).predictions()[0]


@cache
def _scratch(n_columns: int) -> Scratch[tuple[Floats, Decisions]]:
    def make(_: int) -> tuple[Floats, Decisions]:
        return np.empty(1, np.float32), Decisions.around(np.empty((1, n_columns), np.float32))

    return Scratch(make, most_kept=0)
