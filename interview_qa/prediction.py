"""What a categorizer says of questions: one at a time, or as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from featurizers.engine.kernels import Indices
from interview_qa.model.decision import NO_CATEGORY, REASONS, Decisions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, slots=True)
class Prediction:
    """An abstention keeps its best guess. Only a question with no words has no category."""

    question: str
    category: str | None
    confidence: float
    abstain_reason: str | None  # "no_words", "too_long", "unfamiliar" or "uncertain"

    def to_dict(self) -> dict[str, Any]:
        """With the keys that files, `--json` and the service use."""
        return {
            "question": self.question,
            "predicted_category": self.category,
            "confidence": self.confidence,
            "abstain_reason": self.abstain_reason,
        }


def predictions_of(
    questions: Sequence[str], decisions: Decisions, categories: Sequence[str]
) -> list[Prediction]:
    best, reasons, _, confidences = decisions
    return [
        Prediction(question, None if k == NO_CATEGORY else categories[k], confidence, REASONS[why])
        for question, k, confidence, why in zip(
            questions, best.tolist(), confidences.tolist(), reasons.tolist(), strict=True
        )
    ]


def columns_of(decisions: Decisions, n_categories: int, top: int) -> dict[str, Any]:
    """A block of the table, with names still as their positions."""
    columns = {
        "predicted_category": decisions.best,
        "confidence": decisions.confidences,
        "abstain_reason": decisions.reasons,
    }
    if top > 1:
        others = decisions.probabilities[:, :n_categories].copy()
        rows, chosen = np.arange(len(others)), decisions.best
        for place in range(2, min(top, n_categories) + 1):
            others[rows, chosen] = -1
            chosen = np.where(decisions.best == NO_CATEGORY, NO_CATEGORY, others.argmax(axis=1))
            columns[f"category_{place}"] = chosen
            columns[f"confidence_{place}"] = (
                decisions.probabilities[rows, chosen].astype(float).round(6)
            )
    return columns


def table_of(
    blocks: Sequence[dict[str, Any]], categories: Sequence[str], index: "pd.Index[Any] | None"
) -> "pd.DataFrame":
    import pandas as pd
    import pyarrow as pa

    def spelt(positions: Indices, names: Sequence[str | None]) -> Any:
        choices = pa.array([None, *names], pa.large_string())
        return pd.array(choices.take(positions + 1), dtype="str")

    table = {}
    for name in blocks[0]:
        column = np.concatenate([block[name] for block in blocks])
        if name.startswith("confidence"):
            table[name] = column
        else:
            table[name] = spelt(column, REASONS if name == "abstain_reason" else categories)
    return pd.DataFrame(table, index=index, copy=False)
