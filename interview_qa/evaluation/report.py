"""What an experiment on questions found, as DataFrames, JSON and HTML."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpora.atomic import replacing
from interview_qa import look
from interview_qa.evaluation.guesses import best_guesses, label_guesses, predictions_of
from interview_qa.evaluation.mistakes import mistakes_of
from interview_qa.evaluation.protocol import Result
from interview_qa.evaluation.thresholds import coverage_curve, thresholds_for_targets
from interview_qa.evaluation.verdicts import score_categories, slips_of, verdicts_of
from interview_qa.perceptron.metrics import defined, ratio
from interview_qa.storage.container import Location

if TYPE_CHECKING:
    from interview_qa.evaluation.comparison import Comparison

_CALIBRATION_BINS = 10


class Report:
    """Accuracy and recall count the best guess, whether or not the model abstained.

    `predictions` has a row for each question, and `categories` one for each category, worst
    recall first. An undefined figure is NaN. If `multi_label`, a question is right only when all
    its categories are; calibration and `answered_accuracy` still concern the best guess.
    """

    def __init__(
        self,
        results: Sequence[Result],
        *,
        beta: float = 1.0,
        notes: Sequence[str] = (),
        caveats: Sequence[str] = (),  # sentences about the model, without their subject
        n_trained_on: int = 0,
    ) -> None:
        self.results, self.beta, self.n_trained_on = list(results), beta, n_trained_on
        self.caveats = list(caveats)
        self.notes = [*notes, *(f"The model {caveat}" for caveat in caveats)]
        self.multi_label = np.ndim(results[0].task.y) == 2
        self._by_label = results[0].model.multi_label
        self.predictions = predictions_of(results)
        self.verdicts = verdicts_of(self.predictions)
        names = sorted({*results[0].task.categories, *self.verdicts["category"].unique()})
        self.categories = score_categories(self.verdicts, names, beta)
        self._slips, self._guesses = slips_of(self.verdicts), best_guesses(self.predictions)

    @property
    def accuracy(self) -> float:
        """The share of questions that are wholly right."""
        total = len(self.predictions)
        return (total - self._slips["position"].nunique()) / total

    @property
    def micro_f1(self) -> float:
        """F1 over all labels at once. With one label a question, it equals the accuracy."""
        true, chosen = self.verdicts["true"], self.verdicts["chosen"]
        return float(ratio(2 * (true & chosen).sum(), true.sum() + chosen.sum()))

    @property
    def macro_recall(self) -> float:
        """The mean of the categories' recalls."""
        return float(self.categories["recall"].mean())

    @property
    def abstention_rate(self) -> float:
        """The share of questions on which the model abstained, for any reason."""
        return float(self._guesses["abstain_reason"].notna().mean())

    @property
    def answered_accuracy(self) -> float:
        """How often the best guess is right where the model did not abstain."""
        return float(self._guesses["right"][self._guesses["abstain_reason"].isna()].mean())

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over the bins of `calibration`."""
        bins = self.calibration
        return float(np.average(abs(bins["confidence"] - bins["accuracy"]), weights=bins["count"]))

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """Each pair of a missed and a wrongly predicted category, the commonest first."""
        counts = self._slips.groupby(["category", "predicted_category"], dropna=False).size()
        return counts.rename("count").sort_values(ascending=False, kind="stable").reset_index()

    @cached_property
    def confusion_matrix(self) -> pd.DataFrame:
        """True categories down, predicted ones across."""
        names = sorted(self.categories.index)
        found = self.verdicts["category"][self.verdicts["true"] & self.verdicts["chosen"]]
        pairs = pd.concat([self._slips, found.to_frame().assign(predicted_category=found)])
        counts = pairs.groupby(["category", "predicted_category"]).size()
        return pd.DataFrame(counts.unstack(fill_value=0)).reindex(
            index=names, columns=names, fill_value=0
        )

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """Mean confidence and accuracy in ten bins of equal count."""
        confidences, right = (self._guesses[name].to_numpy() for name in ("confidence", "right"))
        bins = np.array_split(np.argsort(confidences, kind="stable"), _CALIBRATION_BINS)
        rows = [(confidences[b].mean(), right[b].mean(), len(b)) for b in bins if len(b)]
        return pd.DataFrame(rows, columns=["confidence", "accuracy", "count"])

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """For a range of thresholds: the share of questions answered, and their precision.

        For a multi-label model: the share of true labels found, and the labels' precision.
        """
        return coverage_curve(label_guesses(self.results) if self._by_label else self._guesses)

    @cached_property
    def thresholds(self) -> pd.DataFrame:
        """For 90, 95 and 99% precision: the threshold, and the `coverage` figures that it gives."""
        if self._by_label:
            return thresholds_for_targets(lambda t: label_guesses(self.results, t))
        return thresholds_for_targets(lambda t: best_guesses(predictions_of(self.results, t)))

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The wrong predictions, most confident first, with the words that misled the model."""
        return mistakes_of(self.predictions, self.results, self._slips["position"].unique())

    def below(self, min_recall: float) -> list[str]:
        """The categories whose recall is under the mark."""
        return self.categories.index[self.categories["recall"] < min_recall].tolist()

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data, with None for an undefined one."""
        headline = ["accuracy", "macro_recall", "abstention_rate", "answered_accuracy"]
        headline += ["calibration_error", *["micro_f1"] * self.multi_label]
        return {name: defined(getattr(self, name)) for name in headline} | {
            "questions": len(self.predictions),
            "trained_on": self.n_trained_on,
            "beta": self.beta,
            "categories": plain(self.categories).to_dict("index"),
            "confusions": plain(self.confusions).to_dict("records"),
            "calibration": self.calibration.to_dict("records"),
            "coverage": self.coverage.to_dict("records"),
            "thresholds": plain(self.thresholds.reset_index()).to_dict("records"),
            "notes": self.notes,
        }

    def to_json(self) -> str:
        """`to_dict`, as JSON text."""
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_html(self, title: str = "Evaluation", *, comparison: "Comparison | None" = None) -> str:
        """One page that loads nothing from elsewhere, perhaps with a `Comparison` in it."""
        from interview_qa.evaluation.page import render

        return render(self, title, comparison)

    def save_html(
        self, path: Location, title: str = "Evaluation", *, comparison: "Comparison | None" = None
    ) -> None:
        """Write `to_html` to a file."""
        page = self.to_html(title, comparison=comparison).encode()
        with replacing(Path(path)) as file:
            file.write(page)

    def _repr_html_(self) -> str:
        return look.framed(self.to_html(), "Evaluation")

    def __repr__(self) -> str:
        name, score = (
            ("Micro F1", self.micro_f1) if self.multi_label else ("Accuracy", self.accuracy)
        )
        headline = f"{name} {score:.1%} on {len(self.predictions):,} questions"
        return f"{headline}\n{self.categories.round(3).to_string()}"


def plain(table: pd.DataFrame) -> pd.DataFrame:
    """With None for NaN, as JSON needs."""
    return table.astype(object).where(table.notna(), None)
