"""A scikit-learn classifier that takes raw questions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from corpora.labels import label_key
from featurizers.custom import Featurizer
from interview_qa.categorizer import DEFAULT_TARGET_PRECISION, Categorizer, Preset
from interview_qa.errors import InputError, MissingExtraError
from interview_qa.inputs import as_list

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError as error:
    raise MissingExtraError("QuestionClassifier", "sklearn") from error


class QuestionClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`predict` always gives the best guess. The fitted `categorizer_` can also abstain."""

    def __init__(
        self,
        *,
        preset: Preset = "fast",
        language: str = "en",
        seed: int = 0,
        target_precision: float = DEFAULT_TARGET_PRECISION,
        featurizers: Sequence[Featurizer] = (),
        encoder: str | None = None,
    ) -> None:
        self.preset = preset
        self.language = language
        self.seed = seed
        self.target_precision = target_precision
        self.featurizers = featurizers
        self.encoder = encoder

    def fit(self, X: Any, y: Any) -> Self:
        y = column_or_1d(y)
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        names = [str(label) for label in self.classes_]
        # To scikit-learn, "A" and "a" are two classes; to a categorizer they would be one.
        if len({label_key(name) for name in names} - {""}) < len(names):
            names = [str(position) for position in range(len(names))]
        self._names = [name.strip() for name in names]
        labels = [self._names[position] for position in positions]
        self.categorizer_ = Categorizer.train(_questions(X), labels, **self.get_params(deep=False))
        return self

    def predict_proba(self, X: Any) -> Any:
        """A question with no words gets the same probability for every class."""
        check_is_fitted(self)
        table = self.categorizer_.probabilities(_questions(X))
        chances = table.reindex(columns=self._names, fill_value=0.0).to_numpy(copy=True)
        chances[~chances.any(axis=1)] = 1
        return chances / chances.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags


def _questions(x: Any) -> list[Any]:
    if getattr(x, "ndim", 1) == 2:
        if x.shape[1] != 1:
            raise InputError(f"Expected one column of questions, but got {x.shape[1]}.")
        x = np.asarray(x)[:, 0]
    return as_list(x)
