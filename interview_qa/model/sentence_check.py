"""Look inside a question, so that an overriding category cannot hide beside another question."""

from collections.abc import Sequence

import numpy as np

from interview_qa.model.cascade import run_stages
from interview_qa.model.clauses import Parts, find_parts
from interview_qa.model.decision import UNFAMILIAR, Decisions
from interview_qa.model.model import Model

_PART_CONFIDENCE = 0.4  # a clause has less to go on than a whole question


def check_sentences(model: Model, questions: Sequence[str], decisions: Decisions) -> dict[int, str]:
    """Overrule decisions in place. Returns the text that decided, for the rows that changed."""
    parts = find_parts(questions, model.vectorizer.tokenizer.language.code)
    if parts is None:
        return {}
    texts = parts.texts()
    of_parts = run_stages(model, texts)

    deciding = _past_remarks(parts, of_parts) if model.categories.has_off_topic else {}
    if deciding:
        decisions.overrule(list(deciding), run_stages(model, list(deciding.values())))

    overrides = np.zeros(len(model.categories) + 1, bool)  # the last stands for no category
    overrides[model.categories.columns(model.categories.overriding)] = True
    wins = overrides[of_parts.best] & (of_parts.reasons != UNFAMILIAR)
    winners = np.flatnonzero(wins & (of_parts.confidences >= _PART_CONFIDENCE))
    for i in winners[np.argsort(of_parts.confidences[winners], kind="stable")]:  # the surest last
        row, winner = int(parts.rows[i]), of_parts.take(i)
        if model.decision == "several":  # the question's other categories still apply
            np.maximum(winner.probabilities, decisions.probabilities[row], out=winner.probabilities)
        decisions.overrule(row, winner)
        deciding[row] = texts[i]
    return deciding


def parts_of(question: str, language: str) -> list[str]:
    """The question's sentences and clauses, or none if it is all of one piece."""
    parts = find_parts([question], language)
    return list(dict.fromkeys(parts.texts())) if parts else []


def _past_remarks(parts: Parts, of_parts: Decisions) -> dict[int, str]:
    """Questions without their openings, where those are such as "Good." or "Okay, thanks,"."""
    openings = np.flatnonzero(parts.rests)
    are_remarks = of_parts.probabilities[openings, -1] > of_parts.confidences[openings]
    rests, settled = {}, -1
    for part, row, is_remark in zip(
        openings.tolist(), parts.rows[openings].tolist(), are_remarks.tolist(), strict=True
    ):
        if row != settled and is_remark and " " in (rest := parts.rest_after(part)):
            rests[row] = rest
        else:
            settled = row
    return rests
