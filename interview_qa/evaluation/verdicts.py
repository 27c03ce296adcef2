"""Predictions in one long form, so that one label a question or several are counted alike."""

from typing import Any

import numpy as np
import pandas as pd

from interview_qa.perceptron.metrics import class_scores, wilson_interval


def listed(labels: Any) -> list[str]:
    """A question's one category, or its several, as a list."""
    return [labels] if isinstance(labels, str) else list(labels)


def chosen_in(predictions: pd.DataFrame) -> "pd.Series[Any]":
    """What the model chose for each question: a list if it can choose several, or else a name."""
    return predictions.get("predicted_categories", predictions["predicted_category"])


def verdicts_of(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each question's `position` and each `category` that is `true` or `chosen` there."""
    left, right = (
        pd.DataFrame({"position": range(len(labels)), "category": labels.array})
        .explode("category")
        .dropna()
        .astype({"category": "str"})
        for labels in (predictions["category"], chosen_in(predictions))
    )
    both = left.merge(right, how="outer", indicator=True)
    side = both.pop("_merge")
    return both.assign(true=side != "right_only", chosen=side != "left_only")


def slips_of(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each missed `category` beside each `predicted_category` that its question wrongly got.

    With several labels a question, either can be missing.
    """
    missed, added = (
        verdicts.loc[~verdicts[c], ["position", "category"]] for c in ("chosen", "true")
    )
    return missed.merge(added.rename(columns={"category": "predicted_category"}), how="outer")


def score_categories(verdicts: pd.DataFrame, names: list[str], beta: float) -> pd.DataFrame:
    """Recall with its 95% interval, precision, F-beta and support; the worst recall first."""
    index = pd.Index(names, name="category")
    numbers = index.get_indexer(pd.Index(verdicts["category"]))
    # A category that was chosen but is not true counts under one more class, which is dropped.
    true = np.where(verdicts["true"], numbers, len(names))
    scores = class_scores(true, np.where(verdicts["chosen"], numbers, -1), len(names) + 1, beta)
    low, high = wilson_interval(scores.correct, scores.support)
    figures = {"recall": scores.recall, "recall_low": low, "recall_high": high}
    others = {"precision": scores.precision, "fbeta": scores.fbeta, "support": scores.support}
    return pd.DataFrame(figures | others)[:-1].set_axis(index).sort_values("recall", kind="stable")
