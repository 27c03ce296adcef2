"""Featurizers that users write: any function from a question to a feature dict."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from featurizers.errors import FeaturizerError
from featurizers.text import normalise

if TYPE_CHECKING:
    from scipy import sparse

Featurizer = Callable[[str], Mapping[str, float]]
Key = TypeVar("Key")

_MAX_VALUE = 1e6


def name_of(featurizer: Featurizer) -> str:
    return getattr(featurizer, "__name__", type(featurizer).__name__)


def custom_features(question: str, featurizers: Sequence[Featurizer]) -> dict[str, float]:
    """Every featurizer's features of the normalised question, as "featurizer:feature"."""
    plain = " ".join(normalise(question).split())
    features: dict[str, float] = {}
    for featurizer in featurizers:
        name, found = name_of(featurizer), featurizer(plain)
        if not isinstance(found, Mapping):
            raise FeaturizerError(f"The featurizer {name} gave {found!r}, not a dict.")
        for feature, value in found.items():
            if not (isinstance(value, Real | np.bool_) and math.fabs(value) <= _MAX_VALUE):
                raise FeaturizerError(
                    f"The featurizer {name} gave {value!r} for {feature!r}. Values must be "
                    "numbers, best between -1 and 1, and never past a million."
                )
            features[f"{name}:{feature}"] = float(value)
    return features


class CustomBlock:
    """The features that the user's featurizers gave in training."""

    def __init__(self, featurizers: Sequence[Featurizer], names: list[str]) -> None:
        self.featurizers, self.names = tuple(featurizers), names
        self.columns = {name: column for column, name in enumerate(names)}

    def values(self, questions: Sequence[str]) -> "sparse.csr_array":
        return matrix_of([custom_features(q, self.featurizers) for q in questions], self.columns)


def matrix_of(
    dicts: Sequence[Mapping[Key, float]], columns: Mapping[Key, int]
) -> "sparse.csr_array":
    """(dicts, columns), in double precision. Features without a column are left out."""
    from scipy import sparse

    indices = np.array([columns.get(name, -1) for features in dicts for name in features], np.int32)
    values = np.fromiter((v for features in dicts for v in features.values()), float, len(indices))
    known = indices >= 0
    bounds = np.append(0, np.cumsum(known))[np.cumsum([0, *map(len, dicts)])]
    shape = (len(dicts), len(columns))
    return sparse.csr_array((values[known], indices[known], bounds), shape=shape)
