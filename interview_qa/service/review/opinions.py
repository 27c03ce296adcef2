"""What a model thinks of each row, and the order in which to review them."""

from collections.abc import Sequence
from typing import Any

from corpora.labels import label_key
from interview_qa.labelling.store import Decision
from interview_qa.prediction import Prediction


def opinions_of(
    predictions: Sequence[Prediction],
    labels: Sequence[Decision],
    *,
    first: Sequence[int] = (),
    decided: frozenset[int] = frozenset(),
) -> dict[str, Any]:
    """As JSON data for the page, in columns, which it can take in between two key presses.

    The order has the `first` rows; other unlabelled rows, least certain first; labels that the
    model disputes, most certain first; other labels; and last the rows that are `decided`.
    """

    def urgency(position: int) -> tuple[int, float]:
        prediction, label = predictions[position], labels[position]
        certainty = prediction.confidence - bool(prediction.abstain_reason)
        if position in decided:
            return 4, 0
        if prediction.category is None or label == ():
            return 3, 0
        if label is None:
            return 0, certainty
        return (2, certainty) if agrees(prediction, label) else (1, -certainty)

    answers: dict[tuple[str, ...], int] = {}
    return {
        "guesses": [answers.setdefault(tuple(p.categories), len(answers)) for p in predictions],
        "answers": list(answers),
        "percents": [round(100 * prediction.confidence) for prediction in predictions],
        "abstained": [int(bool(prediction.abstain_reason)) for prediction in predictions],
        "order": list(dict.fromkeys([*first, *sorted(range(len(labels)), key=urgency)])),
    }


def agrees(prediction: Prediction, label: Sequence[str]) -> bool:
    """Whether they name the same categories, however spelt."""
    predicted = prediction.categories
    return predicted == list(label) or set(map(label_key, predicted)) == set(map(label_key, label))
