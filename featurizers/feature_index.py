"""The features that a model knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from featurizers.engine.kernels import Floats, Indices, Ints
from featurizers.engine.sharing import built_once
from featurizers.templates import TEMPLATE_NAMES, WORD
from featurizers.weighting import rarity


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """Row 0 of `rarities`, and of any weights, stands for every unknown feature."""

    names: list[str]  # grouped by template, in the templates' order
    sizes: dict[str, int]  # how many features each template has
    frequencies: Indices  # how many training questions had each feature
    n_questions: int

    @property
    def templates(self) -> Indices:
        numbers = np.array(list(map(TEMPLATE_NAMES.index, self.sizes)), np.int32)
        return np.repeat(numbers, list(self.sizes.values()))

    @built_once
    def rarities(self) -> Floats:
        frequencies, templates = np.append(0, self.frequencies), np.append(WORD, self.templates)
        return rarity(frequencies, templates, self.n_questions)

    def rows_of(self, names: Sequence[str]) -> Ints:
        return np.array([self._rows.get(name, 0) for name in names], np.int64)

    @built_once
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names, start=1)}
