"""Lay a report out as one HTML page."""

import math
import re
from typing import Any, Protocol

import jinja2
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

_MAX_MATRIX = 160  # categories; past that, only the most confused are drawn
_MAX_MISTAKES = 5000


class _Report(Protocol):
    @property
    def confusion_matrix(self) -> pd.DataFrame: ...
    @property
    def mistakes(self) -> pd.DataFrame: ...


def render(report: _Report, title: str, comparison: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["percent"] = lambda share: "n/a" if math.isnan(share) else f"{share:.1%}"
    mistakes = report.mistakes
    return environment.get_template("report.html").render(
        title=title,
        report=report,
        comparison=comparison,
        matrix=_matrix(report.confusion_matrix),
        n_mistakes=len(mistakes),
        mistakes=[
            row | {"pieces": _marked(row["question"], row["misleading_words"])}
            for row in mistakes.head(_MAX_MISTAKES).reset_index().to_dict("records")
        ],
    )


def _marked(question: str, words: list[str]) -> list[str]:
    """The question in pieces, of which every second one is a misleading word."""
    patterns = [rf"\b{re.escape(word)}(?!\w)" for word in words if word[0].isalnum()]
    return re.split(f"({'|'.join(patterns)})", question, flags=re.I) if patterns else [question]


def _matrix(table: pd.DataFrame) -> dict[str, Any]:
    """Names in an order that puts confused categories side by side, and the cells to draw."""
    counts = table.to_numpy()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    affinity = shares + shares.T
    np.fill_diagonal(affinity, 0)
    order = np.sort(np.argsort(-affinity.sum(axis=1), kind="stable")[:_MAX_MATRIX])
    if len(order) > 2:
        distances = 2 - affinity[np.ix_(order, order)][np.triu_indices(len(order), 1)]
        order = order[hierarchy.leaves_list(hierarchy.linkage(distances, "average"))]
    counts, shares = counts[np.ix_(order, order)], shares[np.ix_(order, order)]
    names = table.index[order].tolist()
    return {
        "names": names,
        "left_out": len(table) - len(names),
        "size": int(np.clip(640 // len(names), 13, 40)),
        "margin": int(min(max(map(len, names)), 32) * 6.4) + 14,
        "cells": [
            (int(i), int(j), int(counts[i, j]), shares[i, j]) for i, j in np.argwhere(counts)
        ],
    }
