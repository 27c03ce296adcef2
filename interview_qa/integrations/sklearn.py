"""A scikit-learn classifier that takes raw questions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse

from corpora.labels import label_key
from featurizers.custom import Featurizer
from interview_qa.categorizer import DEFAULT_TARGET_PRECISION, Categorizer, Preset
from interview_qa.errors import InputError, MissingExtraError
from interview_qa.inputs import as_list

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets, type_of_target
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError as error:
    raise MissingExtraError("QuestionClassifier", "sklearn") from error


class QuestionClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier of raw questions, with the options of `Categorizer.train`.

    `predict` always gives the best guess; the fitted `categorizer_` can also abstain. For several
    labels a question, `y` is a matrix of flags, as `MultiLabelBinarizer` makes.
    """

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
        """Train a new categorizer. If that fails, the classifier stays as it was."""
        if type_of_target(y) == "multilabel-indicator":
            flags = y.toarray() if sparse.issparse(y) else np.asarray(y)
            classes = np.arange(flags.shape[1])
            names = _names_of(classes)
            labels: list[Any] = [[names[k] for k in np.flatnonzero(row)] for row in flags]
        else:
            check_classification_targets(y := column_or_1d(y))
            classes, positions = np.unique(y, return_inverse=True)
            names = _names_of(classes)
            labels = [names[position] for position in positions]
        self.categorizer_ = Categorizer.train(_questions(X), labels, **self.get_params(deep=False))
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Any:
        """A column for each class. For one label, a question with no words gets even chances."""
        check_is_fitted(self)
        table = self.categorizer_.probabilities(_questions(X))
        chances = table.reindex(columns=_names_of(self.classes_), fill_value=0.0).to_numpy(
            copy=True
        )
        if self.categorizer_.multi_label:
            return chances
        chances[~chances.any(axis=1)] = 1
        return chances / chances.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        """Each question's class, or its row of flags."""
        chances = self.predict_proba(X)
        if self.categorizer_.multi_label:
            return (chances >= self.categorizer_.threshold).astype(int)
        return self.classes_[chances.argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_label = True
        return tags


def _names_of(classes: Any) -> list[str]:
    names = [str(label).strip() for label in classes]
    # To scikit-learn, "A" and "a" are two classes; to a categorizer they would be one.
    are_distinct = len({label_key(name) for name in names} - {""}) == len(names)
    return names if are_distinct else [str(position) for position in range(len(names))]


def _questions(x: Any) -> list[Any]:
    if getattr(x, "ndim", 1) == 2:
        if x.shape[1] != 1:
            raise InputError(f"Expected one column of questions, but got {x.shape[1]}.")
        x = np.asarray(x)[:, 0]
    return as_list(x)
