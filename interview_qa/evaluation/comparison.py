"""Two models on the same questions: what the newer one fixed, and what it broke."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from corpora.labels import label_key
from interview_qa.errors import InputError
from interview_qa.evaluation.report import Report, by_category


@dataclass(frozen=True)
class Comparison:
    accuracy_before: float
    accuracy_after: float
    categories: pd.DataFrame  # recall_before, recall_after, fixed, broken, support
    fixed: pd.DataFrame  # question, category, before, after
    broken: pd.DataFrame

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy_before": self.accuracy_before,
            "accuracy_after": self.accuracy_after,
            "categories": by_category(self.categories),
            "fixed": self.fixed.reset_index().to_dict("records"),
            "broken": self.broken.reset_index().to_dict("records"),
        }


def compare(before: Report, after: Report) -> Comparison:
    """The category that lost most comes first."""
    old, new = (report.predictions.sort_index(kind="stable") for report in (before, after))
    if any(
        list(map(label_key, old[c])) != list(map(label_key, new[c]))
        for c in ("question", "category")
    ):
        raise InputError("Two reports can be compared only on the same labelled questions.")
    was, now = ((t["category"] == t["predicted_category"]).to_numpy() for t in (old, new))
    rows = new[["question", "category"]].assign(
        before=old["predicted_category"].array, after=new["predicted_category"].array
    )
    outcomes = pd.DataFrame({"was": was, "now": now, "fixed": now & ~was, "broken": was & ~now})
    categories = outcomes.groupby(pd.Index(rows["category"])).agg(
        recall_before=("was", "mean"),
        recall_after=("now", "mean"),
        fixed=("fixed", "sum"),
        broken=("broken", "sum"),
        support=("was", "size"),
    )
    change = categories["recall_after"] - categories["recall_before"]
    return Comparison(
        before.accuracy,
        after.accuracy,
        categories.loc[change.sort_values(kind="stable").index],
        rows[now & ~was],
        rows[was & ~now],
    )
