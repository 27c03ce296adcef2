"""From counts to feature values: rare features weigh more, and long questions do not."""

from typing import TYPE_CHECKING

import numpy as np

from featurizers.engine.kernels import Floats, Indices
from featurizers.templates import FORM_GROUP, GROUPS, FeatureSpec

if TYPE_CHECKING:
    from scipy import sparse


def rarity(frequencies: Indices, templates: Indices, n_questions: int) -> Floats:
    """Inverse document frequency, from how many questions have each feature."""
    idf = np.log((1 + n_questions) / (1 + frequencies)) + 1
    softened = np.sqrt(idf / (np.log(1 + n_questions) + 1))
    return np.where(GROUPS[templates] == FORM_GROUP, softened, idf).astype(np.float32)


def weigh(
    counts: "sparse.csr_array", rarities: Floats, templates: Indices, spec: FeatureSpec
) -> "sparse.csr_array":
    """Feature values, with the word and character groups each scaled to its length."""
    groups = GROUPS[templates].astype(np.uint8)
    rarities = rarities * spec.template_weights[templates]
    scales = np.ones((counts.shape[0], FORM_GROUP + 1), np.float32)
    for group, length in enumerate(spec.group_lengths):
        squares = counts @ np.where(groups == group, rarities**2, 0)
        scales[:, group] = length / np.sqrt(np.maximum(squares, 1e-12))
    rows = np.repeat(np.arange(0, scales.size, scales.shape[1]), np.diff(counts.indptr))
    values = counts.copy()
    values.data *= rarities.take(counts.indices) * scales.take(rows + groups.take(counts.indices))
    return values
