"""Two models on the same questions: what the newer one fixed, and what it broke."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corpora.labels import label_key
from interview_qa.errors import InputError
from interview_qa.evaluation.report import Report, plain
from interview_qa.evaluation.verdicts import chosen_in
from interview_qa.perceptron.metrics import defined


@dataclass(frozen=True)
class Comparison:
    """With several labels a question, each label that was set right or wrong is one change."""

    accuracy_before: float
    accuracy_after: float
    categories: pd.DataFrame  # recall_before, recall_after, fixed, broken, support
    fixed: pd.DataFrame  # question, category, before, after
    broken: pd.DataFrame
    earlier: str  # the earlier model's name
    notes: list[str]  # on the earlier model
    micro_f1_before: float | None  # only with several labels a question
    micro_f1_after: float | None

    @property
    def headline(self) -> str:
        """The main figure, before and after, in words."""
        if self.micro_f1_before is None or self.micro_f1_after is None:
            return f"Accuracy from {self.accuracy_before:.1%} to {self.accuracy_after:.1%}"
        return f"Micro F1 from {self.micro_f1_before:.1%} to {self.micro_f1_after:.1%}"

    def to_dict(self) -> dict[str, Any]:
        """The figures and questions as plain data."""
        figures = {name: value for name, value in vars(self).items() if value is not None}
        return figures | {
            "categories": plain(self.categories).to_dict("index"),
            "fixed": self.fixed.reset_index().to_dict("records"),
            "broken": self.broken.reset_index().to_dict("records"),
        }


def compare(before: Report, after: Report, *, earlier: str = "") -> Comparison:
    """The category that lost most comes first. `earlier` names the model behind `before`."""
    (old_rows, old), (rows, new) = _in_row_order(before), _in_row_order(after)
    old_questions, questions = (list(map(label_key, r["question"])) for r in (old_rows, rows))
    if old_questions != questions or set(old.index[old["true"]]) != set(new.index[new["true"]]):
        raise InputError("Two reports can be compared only on the same labelled questions.")

    multi_label = before.multi_label or after.multi_label
    labels = new.combine_first(old)  # two models may spell a category differently
    labels = labels if multi_label else labels[labels["true"]]
    true = labels["true"].astype(bool)
    was, now = (
        side["chosen"].reindex(labels.index, fill_value=False) == true for side in (old, new)
    )
    outcomes = pd.DataFrame(
        {
            "recall_before": was.astype(float).where(true),
            "recall_after": now.astype(float).where(true),
            "fixed": now & ~was,
            "broken": was & ~now,
            "support": true,
        }
    )
    spellings = {label_key(name): name for r in (before, after) for name in r.categories.index}
    names = pd.Index(labels.index.get_level_values("key").map(spellings), name="category")
    categories = outcomes.groupby(names).agg(
        {name: "mean" if "recall" in str(name) else "sum" for name in outcomes}
    )
    change = categories["recall_after"] - categories["recall_before"]

    places = labels.index.get_level_values("place")
    changes = rows.iloc[places][["question"]].assign(
        category=names.array,
        before=old_rows["chosen"].array[places],
        after=rows["chosen"].array[places],
    )
    return Comparison(
        before.accuracy,
        after.accuracy,
        categories.loc[change.sort_values(kind="stable").index],
        changes[outcomes["fixed"].to_numpy()],
        changes[outcomes["broken"].to_numpy()],
        earlier,
        [f"The earlier model {caveat}" for caveat in before.caveats],
        *(defined(report.micro_f1) if multi_label else None for report in (before, after)),
    )


def _in_row_order(report: Report) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its questions, and its verdicts by place among them. Folds leave the rows in any order."""
    order = np.argsort(report.predictions.index.to_numpy(), kind="stable")
    rows = report.predictions[["question"]].assign(chosen=chosen_in(report.predictions).array)
    verdicts = report.verdicts.assign(
        place=np.argsort(order)[report.verdicts["position"]],
        key=report.verdicts["category"].map(label_key),
    )
    return rows.iloc[order], verdicts.set_index(["place", "key"])[["true", "chosen"]].sort_index()
