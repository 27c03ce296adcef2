"""Questions to features. It needs no labels and no model.

A question is cut into spaCy's tokens. Each template counts one kind of feature in them, and
`weigh` turns the counts into values. `Vectorizer.features` gives those by name; `Vectorizer.scorer`
multiplies the same values by a model's weights, many times faster.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from featurizers.custom import CustomBlock, custom_features
from featurizers.embedding import Encoder
from featurizers.engine.kernels import Floats, expect_short_run, expect_work
from featurizers.engine.scorer import NO_WORDS, Scorer
from featurizers.engine.sparse_rows import SparseRows
from featurizers.feature_index import FeatureIndex
from featurizers.templates import PAIR, TEMPLATE_NAMES, FeatureSpec
from featurizers.tokenizer import Language, Tokenizer
from featurizers.weighting import rarity, weigh

if TYPE_CHECKING:
    from scipy import sparse

    from featurizers.engine.counting import Counts

# The names after the first are the engine's, for those who use it through this module.
__all__ = ["Vectorizer", "NO_WORDS", "Scorer", "SparseRows", "expect_short_run", "expect_work"]  # noqa: RUF022

CUSTOM, EMBEDDING = "custom", "embedding"  # the blocks of features beside the text's


@dataclass(frozen=True, eq=False)
class Vectorizer:
    """Turns questions into words, word pairs, letter groups and wh-word features.

    Make one with `fit`, or take a categorizer's `vectorizer`.
    """

    tokenizer: Tokenizer
    spec: FeatureSpec
    index: FeatureIndex
    custom: CustomBlock | None = None
    encoder: Encoder | None = None

    @classmethod
    def fit(cls, questions: Sequence[str], *, language: str = "en") -> "Vectorizer":
        """Learn which features these questions have, and how rare each is."""
        tokenizer, spec = tokenizer_for(language), FeatureSpec()
        return cls(
            tokenizer, spec, index_features(count(list(questions), tokenizer, spec), spec)[0]
        )

    @property
    def feature_list(self) -> list[str]:
        """The names of the text features that `fit` saw."""
        return self.index.names

    def features(self, questions: Sequence[str]) -> list[dict[str, float]]:
        """Each question's features by name, whether or not `fit` saw them."""
        questions = list(questions)
        names, values = self.text_features(questions)
        columns, data, bounds = values.indices.tolist(), values.data.tolist(), values.indptr
        dicts = [
            dict(zip(map(names.__getitem__, columns[start:stop]), data[start:stop], strict=True))
            for start, stop in pairwise(bounds)
        ]
        if self.encoder:
            for features, vector in zip(dicts, self.encoder.embed(questions).tolist(), strict=True):
                features |= {f"{EMBEDDING}={place}": value for place, value in enumerate(vector)}
        if self.custom:
            for features, question in zip(dicts, questions, strict=True):
                features |= custom_features(question, self.custom.featurizers)
        return dicts

    def text_features(self, questions: Sequence[str]) -> tuple[list[str], "sparse.csr_array"]:
        """The names of the questions' text features, and their values: (questions, names)."""
        counts, index = count(questions, self.tokenizer, self.spec), self.index
        frequencies = np.append(0, index.frequencies)[index.rows_of(counts.names)]
        rarities = rarity(frequencies, counts.templates, index.n_questions)
        values = weigh(counts.matrix, rarities, counts.templates, self.spec)
        values.eliminate_zeros()  # of templates that the spec lacks
        return counts.names, values

    def block(self, name: str, questions: Sequence[str]) -> Any:
        """One further block of features: (questions, its width)."""
        if name == EMBEDDING and self.encoder:
            return self.encoder.embed(questions)
        if name == CUSTOM and self.custom:
            return self.custom.values(questions)
        raise KeyError(name)

    def scorer(self, weights: SparseRows, bias: Floats) -> Scorer:
        """The door to the engine: text features times weights, without building the features."""
        return Scorer(self.tokenizer, self.spec, self.index, weights, bias)


@cache
def tokenizer_for(language: str) -> Tokenizer:
    """The installed spaCy's way of cutting a language."""
    return Tokenizer(Language.observe(language))


def count(questions: Sequence[str], tokenizer: Tokenizer, spec: FeatureSpec) -> "Counts":
    """How often each question has each feature."""
    from featurizers.engine.counting import count_features

    return count_features(questions, tokenizer, spec)


def index_features(
    counts: "Counts", spec: FeatureSpec, *, lone_pairs: bool = True
) -> tuple[FeatureIndex, "sparse.csr_array"]:
    """The features that occur, and their values: (questions, features)."""
    templates, n_questions = counts.templates, counts.matrix.shape[0]
    frequencies = np.bincount(counts.matrix.indices, minlength=len(templates)).astype(np.int32)
    if not lone_pairs:
        frequencies[(templates == PAIR) & (frequencies == 1)] = 0
    values = weigh(counts.matrix, rarity(frequencies, templates, n_questions), templates, spec)
    kept = np.flatnonzero(frequencies * spec.template_weights[templates])
    kept = kept[np.argsort(templates[kept], kind="stable")]
    sizes = np.bincount(templates[kept], minlength=len(TEMPLATE_NAMES)).tolist()
    index = FeatureIndex(
        [counts.names[column] for column in kept.tolist()],
        {name: n for name, n in zip(TEMPLATE_NAMES, sizes, strict=True) if name in spec.weights},
        frequencies[kept],
        n_questions,
    )
    return index, values[:, kept]
