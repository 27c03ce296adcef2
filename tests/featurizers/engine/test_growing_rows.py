import numpy as np
import pytest
from scipy import sparse

from featurizers.engine import growing_rows
from interview_qa.perceptron.learning import Settings, train_weights


@pytest.mark.parametrize("several", [False, True])
def test_weights_held_sparse_learn_the_same_bits(monkeypatch, several):
    random, n_classes = np.random.default_rng(0), 150
    present = random.random((400, 300)) < 1 / np.arange(1, 301)  # a few common, and many rare
    x = sparse.csr_array((present * random.random(present.shape)).astype(np.float32))
    y = random.random((400, n_classes)) < 0.02 if several else random.integers(n_classes, size=400)
    settings = Settings(iterations=4, margin=2, dropout=0.3, average=True, shuffle=True)
    dense, dense_bias = train_weights(x, y, n_classes, settings)
    monkeypatch.setattr(growing_rows, "MAX_DENSE_CELLS", 0)
    monkeypatch.setattr(growing_rows, "_MORE_ROOM", 100)
    weights, bias = train_weights(x, y, n_classes, settings)
    np.testing.assert_array_equal(weights.dense(), dense.dense())
    np.testing.assert_array_equal(bias, dense_bias)
