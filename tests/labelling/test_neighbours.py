import numpy as np

from interview_qa.labelling.neighbours import nearest, neighbours, unit


def clustered(n):
    random = np.random.default_rng(0)
    centres = random.standard_normal((n // 20, 24), np.float32)
    return unit(centres.repeat(20, axis=0) + 0.3 * random.standard_normal((n, 24), np.float32))


def test_the_nearest_are_those_that_sorting_finds():
    vectors = clustered(200)
    rows, cosines = nearest(vectors[:30], vectors, 5)
    products = vectors[:30] @ vectors.T
    assert (rows == np.argsort(-products)[:, :5]).all()
    assert np.allclose(cosines, -np.sort(-products)[:, :5])


def test_cells_miss_few_neighbours():
    vectors = clustered(12_000)
    exact, _ = nearest(vectors[::20], vectors, 5)
    assert (neighbours(vectors, 5)[0][::20] == exact).mean() > 0.97
