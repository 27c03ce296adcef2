"""What a threshold on confidence buys: fewer answers, more of them right.

Each function reads a table of `confidence`, `abstain_reason`, `right` and `counts`, a row a guess.
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

TARGETS = (0.9, 0.95, 0.99)

_CURVE_STEPS = 50
_PLACES = 6  # of a confidence
_COLUMNS = ["threshold", "coverage", "precision"]


def coverage_curve(guesses: pd.DataFrame) -> pd.DataFrame:
    """Evenly spread steps, from the highest threshold to the lowest."""
    steps = _steps(guesses)
    steps = steps.drop_duplicates("coverage")  # a step that adds only wrong labels gains nothing
    kept = np.linspace(0, len(steps) - 1, min(len(steps), _CURVE_STEPS)).round()
    return steps.iloc[kept.astype(int)].reset_index(drop=True)


def thresholds_for_targets(guesses_at: Callable[[float], pd.DataFrame]) -> pd.DataFrame:
    """For each target precision, the lowest threshold that reaches it; NaN where none does.

    A higher threshold sends more questions on to a model's second stage, which guesses anew. So
    each threshold is tried, and raised until it holds.
    """
    threshold, guesses, rows = 0.0, guesses_at(0.0), []
    for target in TARGETS:
        while not (precision := guesses["right"][_answered(guesses)].mean()) >= target:
            higher = _next_threshold(guesses, threshold, target)
            if higher is None:
                rows.append((math.nan, math.nan, math.nan))
                break
            threshold, guesses = higher, guesses_at(higher)
        else:
            rows.append((threshold, _answered(guesses)[guesses["counts"]].mean(), precision))
    return pd.DataFrame(rows, pd.Index(TARGETS, name="target"), _COLUMNS)


def _answered(guesses: pd.DataFrame) -> "pd.Series[bool]":
    return guesses["abstain_reason"].isna()


def _steps(guesses: pd.DataFrame) -> pd.DataFrame:
    """The figures at each distinct confidence. No threshold makes the model answer the rest."""
    answerable = guesses[_answered(guesses) | (guesses["abstain_reason"] == "uncertain")]
    totals = answerable.assign(given=1).groupby("confidence")[["given", "right", "counts"]].sum()
    totals = totals[::-1].cumsum()
    figures = (
        totals.index,
        totals["counts"] / max(guesses["counts"].sum(), 1),
        totals["right"] / totals["given"],
    )
    return pd.DataFrame(dict(zip(_COLUMNS, map(np.asarray, figures), strict=True)))


def _next_threshold(guesses: pd.DataFrame, tried: float, target: float) -> float | None:
    """The shortest decimal above `tried` that drops just enough of the least sure answers."""
    steps = _steps(guesses)
    least_kept = steps["threshold"][(steps["precision"] >= target) & (steps["threshold"] > tried)]
    if least_kept.empty:
        return None
    top = float(least_kept.min())
    floor = max([tried, *steps["threshold"][steps["threshold"] < top]])
    cuts = (math.floor(top * 10**places) / 10**places for places in range(1, _PLACES))
    return next((cut for cut in cuts if floor < cut <= top), top)
