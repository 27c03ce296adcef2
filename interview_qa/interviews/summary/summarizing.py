"""Classify the questions that were found, and gather what a reader wants to know of them."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from corpora.labels import label_key
from interview_qa.categorizer import Categorizer
from interview_qa.errors import InputError
from interview_qa.inputs import all_cores, as_texts
from interview_qa.interviews.found import CANDIDATE
from interview_qa.interviews.summary.coverage import coverage_of
from interview_qa.interviews.summary.summary import Summary
from interview_qa.labelling.duplicates import find_duplicates
from interview_qa.prediction import Prediction
from interview_qa.routing.guidance import SENSITIVE, SensitiveGuidance, guide

_KEPT = (
    "question",
    "source",
    "place",
    "section",
    "speaker",
    "asked_by",
    "follows",
    "probes",
    "group",
)
_TIME = re.compile(r"(?:(\d+):)?(\d+):(\d\d)")


def summarize(
    found: pd.DataFrame, categorizer: Categorizer | None = None, *, context: bool = True
) -> Summary:
    """Coverage, sensitive questions and near-duplicates among the rows of `find_questions`.

    Any DataFrame with a `question` column will do. The default model is the built-in one. With
    `context`, each question's speaker and section help to classify it.
    """
    categorizer = categorizer or Categorizer.load()
    questions = _with_probes(_described(found))
    is_probe, groups = questions.pop("is_probe"), questions.pop("group")
    known: dict[str, Any] = {"asked_by": questions["asked_by"], "groups": groups} if context else {}
    predictions = categorizer.predictions(questions["question"], threads=all_cores(), **known)

    named = filter(None, [categorizer.find_category(SENSITIVE), *categorizer.overriding])
    watched = tuple(dict.fromkeys(named))
    open_to_candidates = {*watched, *categorizer.candidate_asks}
    counted = [
        [name for name in _counted(p, watched) if asker != CANDIDATE or name in open_to_candidates]
        for p, asker in zip(predictions, questions["asked_by"], strict=True)
    ]
    questions = questions.assign(
        sheet=questions["section"].where(questions["place"].str.startswith("row "), ""),
        seconds=pd.array(list(map(_seconds, questions["place"])), float),
        predicted_category=pd.array([p.category for p in predictions], "str"),
        confidence=[p.confidence for p in predictions],
        abstain_reason=pd.array([p.abstain_reason for p in predictions], "str"),
        categories=pd.Series(counted, dtype=object),
    )
    sensitive = _sensitive(questions, predictions, watched)
    questions = questions[~is_probe | questions.index.isin(sensitive.index)]
    expected = tuple(name for name in categorizer.categories if name not in open_to_candidates)
    return Summary(
        questions,
        coverage_of(questions, expected),
        sensitive,
        _duplicates(questions, categorizer),
        expected,
        watched,
        unread={},
        notes=(),
    )


def _described(found: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that describe a question, so that no answer can reach the summary."""
    if not isinstance(found, pd.DataFrame) or "question" not in found:
        raise InputError("`found` is a DataFrame with a question column, as find_questions gives.")
    texts = {name: as_texts(found[name].tolist()) for name in _KEPT if name in found}
    table = pd.DataFrame(texts, dtype="str").reindex(columns=_KEPT, fill_value="")
    return table.assign(asked_by=table["asked_by"].str.strip().str.lower())


def _with_probes(questions: pd.DataFrame) -> pd.DataFrame:
    """The follow-ups that a guide lists under a question can be sensitive too, so they get rows."""
    lines = questions.pop("probes").str.split("\n").explode()
    probes = questions.assign(follows=questions["question"], group="").drop(columns="question")
    probes = probes.join(lines[lines != ""].astype("str").rename("question"), how="inner")
    both = pd.concat([questions.assign(is_probe=False), probes.assign(is_probe=True)])
    return both.sort_index(kind="stable").reset_index(drop=True)


def _counted(prediction: Prediction, watched: tuple[str, ...]) -> list[str]:
    """A doubtful guess fills no gap. A doubtful sensitive one is still worth a look."""
    if prediction.abstain_reason is None:
        return prediction.categories
    is_worth_a_look = prediction.abstain_reason != "unfamiliar"
    return [name for name in watched if name == prediction.category and is_worth_a_look]


def _seconds(place: str) -> float | None:
    if not (time := _TIME.fullmatch(place)):
        return None
    hours, minutes, seconds = map(int, time.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def _sensitive(
    questions: pd.DataFrame, predictions: list[Prediction], watched: tuple[str, ...]
) -> pd.DataFrame:
    rows = questions.loc[[not set(watched).isdisjoint(names) for names in questions["categories"]]]
    advice = [_advice(predictions[row], rows.at[row, "categories"]) for row in rows.index]
    columns = pd.DataFrame(advice, rows.index, ["part", "ground", "instead"], dtype="str")
    # What to ask instead is advice for an interviewer.
    columns["instead"] = columns["instead"].where(rows["asked_by"] != CANDIDATE)
    return rows.join(columns).assign(unsure=rows["abstain_reason"].notna())


def _advice(prediction: Prediction, counted: Any) -> tuple[str, str | None, str | None]:
    """The part, the ground and what to ask instead. A user's own category has only a part."""
    if SENSITIVE in map(label_key, counted):
        guidance = guide(replace(prediction, category=SENSITIVE, abstain_reason=None))
        if isinstance(guidance, SensitiveGuidance):
            return guidance.part, guidance.ground, guidance.instead
    return prediction.part or prediction.question, None, None


def _duplicates(questions: pd.DataFrame, categorizer: Categorizer) -> pd.DataFrame:
    """Follow-ups are left out: "What happened then?" asks something new each time."""
    rows = questions[questions["follows"] == ""]
    groups = find_duplicates(
        rows["question"], encoder=categorizer.encoder, language=categorizer.language
    )
    repeated = groups[groups.duplicated(keep=False)]
    numbered = rows.loc[repeated.index].assign(group=pd.factorize(repeated)[0] + 1)
    return numbered.sort_values("group", kind="stable")
