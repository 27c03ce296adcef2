"""Questions as short dense vectors, in which alike questions lie close."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from featurizers.embedding import Encoder, halves_of
from featurizers.engine.kernels import Floats, Ints
from featurizers.vectorizer import Vectorizer
from interview_qa.labelling.meaning import embeddings
from interview_qa.labelling.neighbours import unit

_WIDTH = 128
_OF_THE_OPENING = 0.3  # some categories go by how a question is put, more than by its topic


class Space:
    """The main directions in which the first questions vary, by meaning or else by words.

    The other questions are placed only when they are asked for.
    """

    def __init__(
        self, questions: Sequence[str], n_first: int, encoder: Encoder | None, language: str
    ) -> None:
        self._questions, first = questions, questions[:n_first]
        self._source = encoder or Vectorizer.fit(first, language=language)
        features = self._features(first)
        self._mean = features.mean(axis=0, dtype=np.float32)
        self._axes = self._main_axes(features)
        self._vectors = np.zeros((len(questions), self._axes.shape[1]), np.float32)
        self._vectors[: len(first)] = unit(self._along(features, self._axes))
        self._placed = np.arange(len(questions)) < len(first)

    def __getitem__(self, rows: Ints) -> Floats:
        if len(new := rows[~self._placed[rows]]):
            features = self._features([self._questions[row] for row in new])
            self._vectors[new] = unit(self._along(features, self._axes))
            self._placed[new] = True
        return self._vectors[rows]

    def _features(self, questions: Sequence[str]) -> Any:
        if isinstance(self._source, Encoder):
            topics, openings = halves_of(embeddings(questions, self._source))
            return np.hstack([topics, _OF_THE_OPENING * openings])
        index = self._source.index
        names, values = self._source.text_features(questions)
        rows = index.rows_of(names)
        # A feature of one question alone, or of none, says nothing of which are alike.
        shared = np.append(False, index.frequencies > 1)
        kept, columns = np.flatnonzero(shared[rows]), np.cumsum(shared)
        values = values[:, kept]
        parts = (values.data, columns[rows[kept]][values.indices], values.indptr)
        return sparse.csr_array(parts, shape=(len(questions), columns[-1] + 1))

    def _along(self, features: Any, axes: Floats) -> Floats:
        """The centred features times the axes. Sparse features stay sparse."""
        return np.asarray(features @ axes - self._mean @ axes, np.float32)

    def _main_axes(self, features: Any) -> Floats:
        """Principal components, by the randomized method of Halko, Martinsson and Tropp."""
        axes = np.random.default_rng(0).standard_normal((features.shape[1], _WIDTH), np.float32)
        for _ in range(3):
            # The columns of `_along` sum to 0, so the transpose needs no centring.
            axes = _orthonormal(features.T @ self._along(features, axes))
        return axes


def _orthonormal(columns: Floats) -> Floats:
    """A basis for the columns. For a tall matrix, this is several times quicker than QR."""
    precise = columns.astype(float)
    sizes, directions = np.linalg.eigh(precise.T @ precise)
    kept = sizes > 1e-10 * sizes.max(initial=0)
    return np.asarray(precise @ (directions[:, kept] / np.sqrt(sizes[kept])), np.float32)
