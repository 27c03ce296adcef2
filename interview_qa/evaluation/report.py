"""What an experiment on questions found, as DataFrames, JSON and HTML."""

import html
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpora.atomic import replacing
from interview_qa.evaluation.protocol import Result
from interview_qa.perceptron.metrics import class_scores, defined, ratio, wilson_interval
from interview_qa.storage.container import Location

_CALIBRATION_BINS = 10
_COVERAGE_STEPS = 50
_MISLEADING_WORDS = 3


class Report:
    """Accuracy and recall count the best guess, whether or not the model abstained.

    `predictions` has a row for each question, and `categories` one for each category, worst
    recall first. An undefined figure is NaN.
    """

    def __init__(
        self,
        results: Sequence[Result],
        *,
        beta: float = 1.0,
        notes: Sequence[str] = (),
        n_trained_on: int = 0,
    ) -> None:
        self.beta, self.notes, self.n_trained_on = beta, list(notes), n_trained_on
        self._models = [result.model for result in results]
        self.predictions = pd.concat(map(_predictions_of, results))
        self._model_of_row = np.repeat(range(len(results)), [len(r.predicted) for r in results])
        self._correct = (
            self.predictions["category"] == self.predictions["predicted_category"]
        ).to_numpy()
        self._answered = self.predictions["abstain_reason"].isna().to_numpy()

        guessed = self.predictions["predicted_category"].dropna().unique()
        names = pd.Index(sorted({*results[0].task.categories, *guessed}), name="category")
        true, predicted = (
            np.asarray(names.get_indexer(pd.Index(self.predictions[column])), np.int64)
            for column in ("category", "predicted_category")
        )
        scores = class_scores(true, predicted, len(names), beta)
        low, high = wilson_interval(scores.correct, scores.support)
        figures = {"recall": scores.recall, "recall_low": low, "recall_high": high}
        others = {"precision": scores.precision, "fbeta": scores.fbeta, "support": scores.support}
        self.categories = pd.DataFrame(figures | others, names).sort_values("recall", kind="stable")

    @property
    def accuracy(self) -> float:
        return float(self._correct.mean())

    @property
    def macro_recall(self) -> float:
        return float(self.categories["recall"].mean())

    @property
    def abstention_rate(self) -> float:
        return float(1 - self._answered.mean())

    @property
    def answered_accuracy(self) -> float:
        return float(ratio(self._correct[self._answered].sum(), self._answered.sum()))

    @property
    def calibration_error(self) -> float:
        bins = self.calibration
        return float(np.average(abs(bins["confidence"] - bins["accuracy"]), weights=bins["count"]))

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """Each pair of a true and a wrongly predicted category, the commonest first."""
        wrong = self.predictions[~self._correct]
        counts = wrong.groupby(["category", "predicted_category"]).size().rename("count")
        return counts.sort_values(ascending=False, kind="stable").reset_index()

    @cached_property
    def confusion_matrix(self) -> pd.DataFrame:
        """True categories down, predicted ones across."""
        names = sorted(self.categories.index)
        counts = self.predictions.groupby(["category", "predicted_category"]).size()
        return pd.DataFrame(counts.unstack(fill_value=0)).reindex(
            index=names, columns=names, fill_value=0
        )

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """Mean confidence and accuracy in ten bins of equal count."""
        confidences = self.predictions["confidence"].to_numpy()
        bins = np.array_split(np.argsort(confidences, kind="stable"), _CALIBRATION_BINS)
        rows = [(confidences[b].mean(), self._correct[b].mean(), len(b)) for b in bins if len(b)]
        return pd.DataFrame(rows, columns=["confidence", "accuracy", "count"])

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """For a range of thresholds: the share of questions that reach it, and their precision."""
        confidences = self.predictions["confidence"].to_numpy()
        steps = np.linspace(0, 1, _COVERAGE_STEPS, endpoint=False)
        thresholds = np.unique(np.quantile(confidences, steps, method="lower"))[::-1]
        rows = [
            (t, (kept := confidences >= t).mean(), self._correct[kept].mean()) for t in thresholds
        ]
        return pd.DataFrame(rows, columns=["threshold", "coverage", "precision"])

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The wrong predictions, most confident first, with the words that misled the model."""
        parts = []
        for number, model in enumerate(self._models):
            wrong = self.predictions[~self._correct & (self._model_of_row == number)]
            rivals = [name if name in model.categories else None for name in wrong["category"]]
            leads = [
                e.leads_by_word() for e in model.explain_many(wrong["question"], against=rivals)
            ]
            words = [[w for w, lead in by.items() if lead > 0][:_MISLEADING_WORDS] for by in leads]
            parts.append(wrong.assign(misleading_words=pd.Series(words, dtype=object).to_numpy()))
        mistakes: pd.DataFrame = pd.concat(parts)
        return mistakes.sort_values("confidence", ascending=False, kind="stable")

    def below(self, min_recall: float) -> list[str]:
        """The categories whose recall is under the mark."""
        return self.categories.index[self.categories["recall"] < min_recall].tolist()

    def to_dict(self) -> dict[str, Any]:
        headline = (
            "accuracy",
            "macro_recall",
            "abstention_rate",
            "answered_accuracy",
            "calibration_error",
        )
        return {name: defined(getattr(self, name)) for name in headline} | {
            "questions": len(self.predictions),
            "trained_on": self.n_trained_on,
            "beta": self.beta,
            "categories": by_category(self.categories),
            "confusions": self.confusions.to_dict("records"),
            "calibration": self.calibration.to_dict("records"),
            "coverage": self.coverage.to_dict("records"),
            "notes": self.notes,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_html(self, title: str = "Evaluation", *, comparison: object = None) -> str:
        """One page that loads nothing from elsewhere, perhaps with a `Comparison` in it."""
        from interview_qa.evaluation.page import render

        return render(self, title, comparison)

    def save_html(
        self, path: Location, title: str = "Evaluation", *, comparison: object = None
    ) -> None:
        page = self.to_html(title, comparison=comparison).encode(errors="replace")
        with replacing(Path(path)) as file:
            file.write(page)

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles and the notebook's leave each other alone.
        return (
            '<iframe sandbox="allow-scripts" style="width:100%;height:760px;border:0" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe>'
        )

    def __repr__(self) -> str:
        headline = f"Accuracy {self.accuracy:.1%} on {len(self.predictions):,} questions"
        return f"{headline}\n{self.categories.round(3).to_string()}"


def by_category(table: pd.DataFrame) -> dict[Any, Any]:
    """As JSON data, with None for NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("index")


def _predictions_of(result: Result) -> pd.DataFrame:
    task = result.task
    asked = {
        "question": pd.array(task.questions, object),
        "category": [task.categories[y] for y in task.y],
    }
    table = (
        pd.DataFrame(asked)
        .astype({"category": "str"})
        .join(result.model.classify_many(task.questions))
    )
    return table.set_axis(pd.Index(getattr(task, "rows", range(len(table))), name="row"))
