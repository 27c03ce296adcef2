"""Features to scores: one perceptron's weights, and how to read what they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from featurizers.embedding import topic_of
from featurizers.engine.kernels import Floats
from featurizers.engine.sharing import built_once
from featurizers.vectorizer import EMBEDDING, Scorer, SparseRows, Vectorizer


class Scored(NamedTuple):
    scores: Floats  # (questions, columns)
    known: Floats  # the share of each question's words that the model knows; or NO_WORDS
    likeness: Floats | None  # to the nearest landmark, in a stage with the embedding

    @classmethod
    def joined(cls, parts: Sequence["Scored"]) -> "Scored":
        scores, known, likeness = zip(*parts, strict=True)
        joined = None if likeness[0] is None else np.concatenate(likeness)
        return cls(np.concatenate(scores), np.concatenate(known), joined)

    def take(self, rows: Any) -> "Scored":
        likeness = None if self.likeness is None else self.likeness[rows]
        return Scored(self.scores[rows], self.known[rows], likeness)


@dataclass(frozen=True)
class Calibration:
    """How one stage's scores are read."""

    temperature: float
    min_familiarity: float
    min_confidence: float  # below this, the next stage is asked, or the model abstains


@dataclass(frozen=True, eq=False)
class Weights:
    """A column for each of the model's, and a row for each feature."""

    text: SparseRows  # row 0 stands for unknown features
    blocks: Mapping[str, Floats]  # for further blocks of features, by the vectorizer's names
    bias: Floats
    # Embeddings that stand for what the stage was trained on.
    landmarks: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))


@dataclass(frozen=True, eq=False)
class Stage:
    vectorizer: Vectorizer
    weights: Weights
    calibration: Calibration

    def score(self, questions: Sequence[str], ready: Mapping[str, Any] | None = None) -> Scored:
        """Features times weights, plus the bias. `ready` has any blocks that are already made."""
        scores, known = self.scorer.score(questions)
        likeness = None
        for name, weights in self.weights.blocks.items():
            values = ready[name] if ready else self.vectorizer.block(name, questions)
            scores += _product(values, weights)
            if name == EMBEDDING:
                likeness = _product(topic_of(values), self.weights.landmarks.T).max(axis=1)
        return Scored(scores, known, likeness)

    def calibrated(self, **changes: Any) -> "Stage":
        return replace(self, calibration=replace(self.calibration, **changes))

    @built_once
    def scorer(self) -> Scorer:
        """The text's features times their weights, plus the bias."""
        return self.vectorizer.scorer(self.weights.text, self.weights.bias)


def _product(values: Any, weights: Floats) -> Any:
    if isinstance(values, np.ndarray):
        # Row by row: a matrix product rounds differently in batches of different sizes.
        return (values[:, None, :] @ weights)[:, 0]
    return values @ weights
