"""The perceptron on its own, for any feature dicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corpora.atomic import replacing
from featurizers.custom import matrix_of
from interview_qa.errors import InputError, ModelError
from interview_qa.perceptron.learning import Settings, train_weights
from interview_qa.perceptron.metrics import class_scores, defined
from interview_qa.perceptron.splits import hold_out
from interview_qa.storage import container
from interview_qa.storage.container import MODELS_FOLDER, Location

Name = str | int
Features = Mapping[Any, float]

_KIND = "perceptron"


@dataclass(frozen=True)
class _Header:
    classes: list[str | int | bool]
    feature_list: list[str | int]
    train_test_ratio: float
    settings: Settings
    beta: float
    seed: int


class MultiClassPerceptron:
    """By default the textbook algorithm. `feature_data` holds (class, feature dict) pairs.

    A feature that a dict lacks is zero, and one that `feature_list` lacks is ignored. After
    `train`, the figures describe the held-back share, and are None where undefined: `accuracy`,
    and for each class `precision`, `recall` and `fbeta_score`. `train_test_ratio` is the share to
    learn from, and `Settings` describes the options of training.
    """

    def __init__(
        self,
        classes: Iterable[Name],
        feature_list: Iterable[Name],
        feature_data: Iterable[tuple[Name, Features]] = (),
        train_test_ratio: float = 0.75,
        iterations: int = 100,
        *,
        average: bool = False,
        margin: float = 0.0,
        dropout: float = 0.0,
        shuffle: bool = False,
        beta: float = 1.0,
        seed: int = 0,
    ) -> None:
        self.classes, self.feature_list = _plain(classes), _plain(feature_list)
        self._positions = {name: position for position, name in enumerate(self.classes)}
        self._columns = {name: column for column, name in enumerate(self.feature_list)}
        if not 2 <= len(self._positions) == len(self.classes):
            raise InputError(f"Expected two or more distinct classes, but got {self.classes}.")
        if len(self._columns) < len(self.feature_list):
            raise InputError("feature_list names a feature twice.")
        if not 0 < train_test_ratio <= 1:
            raise InputError(f"train_test_ratio is above 0 and at most 1, not {train_test_ratio}.")
        self.train_test_ratio, self.beta, self.seed = float(train_test_ratio), float(beta), seed
        self.settings = Settings(iterations, margin, dropout, average, shuffle)

        data = list(feature_data)
        if unknown := [name for name, _ in data if name not in self._positions]:
            raise InputError(
                f"The data has the class {unknown[0]!r}, which is not in {self.classes}."
            )
        held = hold_out(self._labels(data), 1 - train_test_ratio, seed=seed)
        self.train_set = [pair for pair, is_held in zip(data, held, strict=True) if not is_held]
        self.test_set = [pair for pair, is_held in zip(data, held, strict=True) if is_held]

        self.weights = np.zeros((len(self.feature_list), len(self.classes)))
        self.bias = np.zeros(len(self.classes))
        self._measure(np.empty((2, 0), np.int64))

    def train(self) -> None:
        """Start from zero, learn from `train_set`, and measure on `test_set`."""
        if not self.train_set:
            raise InputError("There is no feature_data to train on.")
        x = self._matrix([features for _, features in self.train_set])
        weights, bias = train_weights(
            x, self._labels(self.train_set), len(self.classes), self.settings, seed=self.seed
        )
        self.weights, self.bias = np.asarray(weights.dense(), float), np.asarray(bias, float)
        predicted = self._best([features for _, features in self.test_set])
        self._measure(np.array([self._labels(self.test_set), predicted]))

    def predict(self, features: Features) -> Any:
        """The class with the highest score. A tie goes to the earlier of `classes`."""
        known = [name for name in features if name in self._columns]
        values = _finite([features[name] for name in known])
        rows = self.weights.take([self._columns[name] for name in known], axis=0)
        # Summed in order, as in training, so that a tie is a tie in both.
        return self.classes[((values[:, None] * rows).sum(axis=0) + self.bias).argmax()]

    def predict_many(self, dicts: Iterable[Features]) -> list[Any]:
        """As `predict` for each feature dict, and quicker for many."""
        return [self.classes[position] for position in self._best(list(dicts)).tolist()]

    def run_analytics(self) -> None:
        """Print the figures on the held-back share."""
        width = max(len(str(name)) for name in [*self.classes, "accuracy"])
        print(f"{'class':{width}}  precision     recall  {f'F{self.beta:g}':>9}")
        for name in self.classes:
            figures = (self.precision[name], self.recall[name], self.fbeta_score[name])
            print(f"{name!s:{width}}", *map(_shown, figures), sep="  ")
        print(f"{'accuracy':{width}}", _shown(self.accuracy), sep="  ")

    def save_classifier(self, name: Location, folder: Location = MODELS_FOLDER) -> Path:
        """Write the weights and figures to a name in `folder`, or to a path; return the path."""
        header = _Header(
            self.classes,
            self.feature_list,
            self.train_test_ratio,
            self.settings,
            self.beta,
            self.seed,
        )
        arrays = {"weights": self.weights, "bias": self.bias, "outcomes": self._outcomes}
        path = container.path_of(name, folder)
        with replacing(path) as file:
            file.write(container.pack(_KIND, header, arrays))
        return path

    @classmethod
    def load_classifier(
        cls, name: Location, folder: Location = MODELS_FOLDER
    ) -> "MultiClassPerceptron":
        """The weights and figures come back; the data is not saved."""
        path = container.path_of(name, folder)
        if not path.exists():
            raise ModelError(f"There is no model {path}.")
        header, arrays = container.unpack(container.read_file(path), path, _KIND, _Header)
        with container.refusing_damage(path):
            classes: list[Any] = header.classes
            shape = len(header.feature_list), len(classes)
            weights = container.checked(arrays, "weights", float, *shape)
            ratio = header.train_test_ratio
            model = cls(classes, header.feature_list, (), ratio, beta=header.beta, seed=header.seed)
            model.settings, model.weights = header.settings, weights
            model.bias = container.checked(arrays, "bias", float, len(classes))
            outcomes = container.checked(arrays, "outcomes", np.int64, 2, None)
            container.require(((outcomes >= 0) & (outcomes < len(classes))).all(), "bad outcomes")
            model._measure(outcomes)
        return model

    def _labels(self, data: Sequence[tuple[Name, Features]]) -> Any:
        return np.array([self._positions[name] for name, _ in data], np.int64)

    def _matrix(self, dicts: Sequence[Features]) -> Any:
        try:
            x = matrix_of(dicts, self._columns)
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"Features are dicts of numbers: {error}") from error
        _finite(x.data)
        return x

    def _best(self, dicts: Sequence[Features]) -> Any:
        return (self._matrix(dicts) @ self.weights + self.bias).argmax(axis=1)

    def _measure(self, outcomes: Any) -> None:
        """From a row of true classes and a row of predicted ones."""
        self._outcomes = true, predicted = outcomes
        scores = class_scores(true, predicted, len(self.classes), self.beta)
        self.precision, self.recall, self.fbeta_score = (
            dict(zip(self.classes, map(defined, figures), strict=True)) for figures in scores[:3]
        )
        self.accuracy = float((true == predicted).mean()) if len(true) else None


def _plain(names: Iterable[Any]) -> list[Any]:
    """As types that a model file can give back unchanged."""
    plain = [name.item() if isinstance(name, np.generic) else name for name in names]
    if odd := [name for name in plain if not isinstance(name, str | int)]:
        raise InputError(f"Classes and features are named by strings or integers, not {odd[0]!r}.")
    return plain


def _finite(values: Any) -> Any:
    try:
        return np.asarray_chkfinite(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Feature values must be finite numbers: {error}") from error


def _shown(figure: float | None) -> str:
    return f"{'-':>9}" if figure is None else f"{figure:9.3f}"
