"""What a model says of a result's questions, at its own threshold or another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from interview_qa.evaluation.protocol import Result, context_of, names_of
from interview_qa.evaluation.verdicts import listed
from interview_qa.inputs import all_cores


def predictions_of(results: Sequence[Result], threshold: float | None = None) -> pd.DataFrame:
    """Each question and its true `category`, with the columns of `classify_many`."""
    tables = []
    for result in results:
        task = result.task
        model = result.model if threshold is None else result.model.with_threshold(threshold)
        asked = {"question": pd.Series(task.questions, dtype=object), "category": names_of(task)}
        guesses = model.classify_many(task.questions, threads=all_cores(), **context_of(task))
        table = pd.DataFrame(asked).join(guesses)
        tables.append(table.set_axis(pd.Index(getattr(task, "rows", table.index), name="row")))
    return pd.concat(tables)


def best_guesses(predictions: pd.DataFrame) -> pd.DataFrame:
    """Whether each is `right`, and whether giving it `counts` as coverage."""
    guesses, truths = (predictions[name].tolist() for name in ("predicted_category", "category"))
    right = [guess in listed(true) for guess, true in zip(guesses, truths, strict=True)]
    table = predictions[["confidence", "abstain_reason"]].reset_index(drop=True)
    return table.assign(right=right, counts=True)


def label_guesses(results: Sequence[Result], threshold: float | None = None) -> pd.DataFrame:
    """As `best_guesses`, for every category of every question. Coverage is of the true labels.

    In a multi-label model the threshold decides each label, so the best guess alone would mislead.
    """
    tables = []
    for result in results:
        task = result.task
        model = result.model if threshold is None else result.model.with_threshold(threshold)
        chances = model.probabilities(task.questions, **context_of(task))
        true = pd.DataFrame(task.y, columns=task.categories, dtype=bool)
        right = true.reindex(columns=chances.columns, fill_value=False).to_numpy().ravel()
        confidences = chances.to_numpy().ravel().round(6)
        # The threshold 0 lets no label of probability 0 apply, such as one that context rules out.
        applies = (confidences >= model.threshold) & (chances.to_numpy().ravel() > 0)
        reasons = pd.Series("uncertain", range(len(right))).mask(applies)
        tables.append(
            pd.DataFrame({"confidence": confidences, "abstain_reason": reasons, "right": right})
        )
    # True labels that the model lacks can never be found.
    n_lacked = sum(np.sum(r.task.y) for r in results) - sum(t["right"].sum() for t in tables)
    tables.append(
        pd.DataFrame({"confidence": [0.0] * n_lacked, "abstain_reason": "unknown", "right": True})
    )
    table = pd.concat(tables, ignore_index=True).astype({"right": bool})
    return table.assign(counts=table["right"])
