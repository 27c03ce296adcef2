"""Lay a report out as one HTML page."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from interview_qa import look
from interview_qa.evaluation.mistakes import marked
from interview_qa.evaluation.verdicts import chosen_in, listed

if TYPE_CHECKING:
    from interview_qa.evaluation.comparison import Comparison
    from interview_qa.evaluation.report import Report

_MAX_MATRIX = 200  # categories; past that, only the most confused are drawn
_DIGITS_ON_PAPER = 90  # across a page, counting one for the space around each cell


def render(report: "Report", title: str, comparison: "Comparison | None") -> str:
    """The page holds every mistake and change as data, and its script lists those asked for."""
    counts = _ordered(report.confusion_matrix)
    across = _DIGITS_ON_PAPER // (len(str(counts.to_numpy().max())) + 1)
    strips = np.array_split(np.arange(len(counts)), math.ceil(len(counts) / across))
    lists = {"mistakes": _mistakes(report)}
    if comparison:
        lists |= {"broken": _changes(comparison.broken), "fixed": _changes(comparison.fixed)}
    return look.page(
        "evaluation/templates/report.html",
        title,
        report=report,
        comparison=comparison,
        matrix=counts,
        totals=counts.sum(axis=1).to_dict(),
        strips=[counts.iloc[:, strip] for strip in strips] if len(strips) > 1 else [],
        lists=lists,
    )


def _mistakes(report: "Report") -> list[dict[str, Any]]:
    words_of, mistakes = report.results[0].model.word_rarities, report.mistakes
    items = []
    for row, chosen in zip(
        mistakes.reset_index().to_dict("records"), map(listed, chosen_in(mistakes)), strict=True
    ):
        question, true = row["question"], listed(row["category"])
        detail = look.percent(row["confidence"])
        items.append(
            {
                "row": str(row["row"]),
                "pieces": marked(question, row["misleading_words"], words_of(question)),
                "from": true,
                "to": chosen,
                "detail": detail if pd.isna(row["abstain_reason"]) else f"{detail}, abstained",
            }
        )
    return items


def _changes(rows: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "row": str(row),
            "pieces": [text],
            "category": name,
            "from": listed(was),
            "to": listed(now),
        }
        for row, text, name, was, now in rows.itertuples()
    ]


def _ordered(table: pd.DataFrame) -> pd.DataFrame:
    """The matrix in an order that puts confused categories side by side."""
    counts = table.to_numpy()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    affinity = shares + shares.T
    np.fill_diagonal(affinity, 0)
    order = np.sort(np.argsort(-affinity.sum(axis=1), kind="stable")[:_MAX_MATRIX])
    if len(order) > 2:
        distances = 2 - affinity[np.ix_(order, order)][np.triu_indices(len(order), 1)]
        order = order[hierarchy.leaves_list(hierarchy.linkage(distances, "average"))]
    return table.iloc[order, order]
