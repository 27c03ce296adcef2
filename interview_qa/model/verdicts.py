"""A model's last word on some questions, as predictions or as a table."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from featurizers.engine.kernels import Indices, Ints
from featurizers.engine.sharing import LOCK
from featurizers.text import MAX_QUESTION_LENGTH
from interview_qa.model.cascade import run_stages
from interview_qa.model.decision import NO_CATEGORY, REASONS, TOO_LONG, Decisions
from interview_qa.model.model import Model
from interview_qa.model.sentence_check import check_sentences
from interview_qa.prediction import Prediction

if TYPE_CHECKING:
    import pandas as pd


class Verdicts(NamedTuple):
    model: Model
    questions: list[str]
    decisions: Decisions
    deciding: dict[int, str]  # the text that decided, for rows where it is not the whole question

    @classmethod
    def of(cls, model: Model, questions: list[str]) -> "Verdicts":
        too_long = max(map(len, questions), default=0) > MAX_QUESTION_LENGTH
        texts = [text[:MAX_QUESTION_LENGTH] for text in questions] if too_long else questions
        decisions = run_stages(model, texts)
        deciding = check_sentences(model, texts, decisions) if model.categories.overriding else {}
        if too_long:
            decisions.reasons[[len(text) > MAX_QUESTION_LENGTH for text in questions]] = TOO_LONG
        return cls(model, questions, decisions, deciding)

    @classmethod
    def joined(cls, blocks: Sequence["Verdicts"]) -> "Verdicts":
        starts = accumulate((len(block.questions) for block in blocks), initial=0)
        return cls(
            blocks[0].model,
            [question for block in blocks for question in block.questions],
            Decisions(*map(np.concatenate, zip(*(b.decisions for b in blocks), strict=True))),
            {
                start + row: text
                for start, block in zip(starts, blocks, strict=False)
                for row, text in block.deciding.items()
            },
        )

    def predictions(self) -> list[Prediction]:
        best, reasons, _, confidences = self.decisions
        categories = self.model.categories
        names = [None if k == NO_CATEGORY else categories.names[k] for k in best.tolist()]
        fields: list[Any] = [
            self.questions,
            names,
            confidences.tolist(),
            [REASONS[r] for r in reasons.tolist()],
        ]
        if self.deciding or self.model.decision == "several":
            won = {r: t for r, t in self.deciding.items() if names[r] in categories.overriding}
            fields.append(list(map(won.get, range(len(names)))))
        if self.model.decision == "several":
            fields.append(list(map(tuple, _lists(*self._applying(), categories.names))))
        return list(map(Prediction, *fields))

    def columns(self, top: int) -> dict[str, Any]:
        """A block of the table, with names still as their positions."""
        best, reasons, probabilities, confidences = self.decisions
        columns = {"predicted_category": best, "confidence": confidences, "abstain_reason": reasons}
        n_categories = len(self.model.categories)
        if top > 1:
            others, rows, chosen = (
                probabilities[:, :n_categories].copy(),
                np.arange(len(best)),
                best,
            )
            for place in range(2, min(top, n_categories) + 1):
                others[rows, chosen] = -1
                chosen = np.where(best == NO_CATEGORY, NO_CATEGORY, others.argmax(axis=1))
                columns[f"category_{place}"] = chosen
                columns[f"confidence_{place}"] = probabilities[rows, chosen].astype(float).round(6)
        if self.model.decision == "several":
            lists = _lists(*self._applying(), self.model.categories.names)
            return columns | {"predicted_categories": np.fromiter(lists, object, len(lists))}
        return columns

    def _applying(self) -> tuple[Ints, Ints]:
        """How many categories apply to each question; and their columns, likeliest first."""
        probabilities = self.decisions.probabilities
        least = max(self.model.threshold - 5e-7, 1e-30)  # as confidences are rounded
        places = np.flatnonzero(probabilities >= least)
        rows, columns = np.divmod(places, probabilities.shape[1])
        order = np.lexsort((-probabilities.take(places), rows))
        return np.bincount(rows, minlength=len(probabilities)), columns[order]


def _lists(counts: Ints, columns: Ints, names: Sequence[str]) -> list[list[str]]:
    spelt, stops = [names[k] for k in columns.tolist()], np.cumsum(counts).tolist()
    return [spelt[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]


def table_of(
    blocks: Sequence[dict[str, Any]], categories: Sequence[str], index: "pd.Index[Any] | None"
) -> "pd.DataFrame":
    with LOCK:  # a fork in the middle of an import would leave the child waiting for it
        import pandas as pd
        import pyarrow as pa

    def spelt(positions: Indices, names: Sequence[str | None]) -> Any:
        choices = pa.array([None, *names], pa.large_string())
        return pd.array(choices.take(positions + 1), dtype="str")

    table = {}
    for name in blocks[0]:
        column = np.concatenate([block[name] for block in blocks])
        is_positions = column.dtype.kind == "i"
        names = REASONS if name == "abstain_reason" else categories
        table[name] = spelt(column, names) if is_positions else column
    return pd.DataFrame(table, index=index, copy=False)
