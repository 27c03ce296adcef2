"""Everything that a trained categorizer knows."""

from dataclasses import dataclass, replace

import numpy as np

from featurizers.engine.kernels import Floats, Ints
from featurizers.feature_index import FeatureIndex
from featurizers.tokenizer import Language

MAX_CATEGORIES = 2000


@dataclass(frozen=True, eq=False)
class Weights:
    """One perceptron: a column for each category, and a last one for off-topic text, if any."""

    text: Floats  # a row for each row of the vocabulary
    custom: Floats  # a row for each feature of the user's featurizers
    embedding: Floats  # a row for each dimension; none in the fast stage
    bias: Floats

    def blended(self, other: "Weights", share: float) -> "Weights":
        """Weights that score as these do, plus a share of what the other's text weights score."""
        return Weights(
            rounded(self.text + share * other.text),
            self.custom + share * other.custom,
            self.embedding,
            self.bias + share * other.bias,
        )


def rounded(weights: Floats) -> Floats:
    """As in the file, so that a model predicts the same before and after saving."""
    places = np.flatnonzero(weights != 0)
    result = np.zeros(weights.shape, np.float32)
    result.ravel()[places] = weights.take(places).astype(np.float16)
    return result


@dataclass(frozen=True)
class Calibration:
    """How one stage's scores are read."""

    temperature: float
    min_familiarity: float
    min_confidence: float  # below this, the next stage is asked, or the model abstains


@dataclass(frozen=True, eq=False)
class Stage:
    weights: Weights
    calibration: Calibration


@dataclass(frozen=True)
class TrainingRecord:
    """How a model was trained. The lists follow the model's categories."""

    preset: str
    seed: int
    target_precision: float
    calibrated: bool
    support: list[int]
    n_off_topic: int
    held_out_support: list[int]
    held_out_correct: list[int]
    corpus_digest: str
    settings: dict[str, float]
    versions: dict[str, str]


@dataclass(frozen=True, eq=False)
class Model:
    categories: tuple[str, ...]
    language: Language
    vocabulary: FeatureIndex
    featurizers: list[str]
    custom_features: list[str]
    stages: list[Stage]  # the fast one, then perhaps the one with the embedding
    encoder: str | None
    centroids: Floats  # each category's mean embedding, at length 1
    fingerprints: Ints  # of the training questions, sorted
    record: TrainingRecord

    def with_threshold(self, threshold: float) -> "Model":
        """An earlier stage must be at least as sure as the last, or it would answer instead."""
        floors = [stage.calibration.min_confidence for stage in self.stages[:-1]] + [0.0]
        stages = [
            Stage(stage.weights, replace(stage.calibration, min_confidence=max(floor, threshold)))
            for stage, floor in zip(self.stages, floors, strict=True)
        ]
        return replace(self, stages=stages)
