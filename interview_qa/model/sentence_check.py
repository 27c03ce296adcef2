"""Look inside a question, so that an overriding category cannot hide beside another question."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from interview_qa.model.cascade import run_stages
from interview_qa.model.decision import UNFAMILIAR, Decisions
from interview_qa.model.model import Model

_JOINERS = {
    "en": "and|but|or|also|plus",
    "de": "und|aber|oder",
    "es": "y|pero|o",
    "fr": "et|mais|ou",
}
_SENTENCE_END = re.compile(r"(?<=[.?!])[\"')]?\s+|(?<=[?\u3002\uff01\uff1f])(?=\w)|\n+")
_REMARK_WORDS = 3
_PART_CONFIDENCE = 0.5  # a clause has less to go on than a whole question


def check_sentences(model: Model, questions: Sequence[str], decisions: Decisions) -> dict[int, str]:
    """Overrule decisions in place. Returns the text that decided, for the rows that changed."""
    language = model.vectorizer.tokenizer.language.code
    has_break = _clause_break(language).search
    split = {row: parts_of(q, language) for row, q in enumerate(questions) if has_break(q)}
    parts = [part for own in split.values() for part in own]
    if not parts:
        return {}
    rows = np.repeat(list(split), list(map(len, split.values())))
    of_parts = run_stages(model, parts)
    deciding = {}

    if model.categories.has_off_topic:
        is_remark = of_parts.probabilities[:, -1] > of_parts.confidences
        remarks = {parts[i] for i in np.flatnonzero(is_remark)}
        rests = {row: _past(remarks, questions[row], language) for row in split}
        deciding = {row: rest for row, rest in rests.items() if rest != questions[row]}
        decisions.overrule(list(deciding), run_stages(model, list(deciding.values())))

    overriding = model.categories.columns(model.categories.overriding)
    wins = np.isin(of_parts.best, overriding) & (of_parts.reasons != UNFAMILIAR)
    winners = np.flatnonzero(wins & (of_parts.confidences >= _PART_CONFIDENCE))
    for i in winners[np.argsort(of_parts.confidences[winners], kind="stable")]:  # the surest last
        row, winner = int(rows[i]), of_parts.take(i)
        if model.decision == "several":  # the question's other categories still apply
            np.maximum(winner.probabilities, decisions.probabilities[row], out=winner.probabilities)
        decisions.overrule(row, winner)
        deciding[row] = parts[i]
    return deciding


def parts_of(question: str, language: str) -> list[str]:
    """The question's sentences and clauses, or none if it is all of one piece."""
    sentences = _SENTENCE_END.split(question)
    clauses = [clause for s in sentences for clause in _clause_break(language).split(s)]
    parts = dict.fromkeys(map(str.strip, sentences + clauses))
    return [part for part in parts if part and part != question.strip()]


def _past(remarks: set[str], question: str, language: str) -> str:
    """The question without an opening such as "Good." or "Okay, thanks,"."""
    while found := _clause_break(language).search(question):
        opening, rest = question[: found.start()].strip(), question[found.end() :]
        if opening not in remarks or len(opening.split()) > _REMARK_WORDS or " " not in rest:
            break
        question = rest
    return question


@cache
def _clause_break(language: str) -> re.Pattern[str]:
    joiner = rf"(?i:{_JOINERS.get(language, '(?!)')})\s+"
    return re.compile(
        rf"(?:{_SENTENCE_END.pattern}|[,;:\u2013\u2014]\s+| - )(?:{joiner})?| {joiner}"
    )
