import numpy as np
import pytest

from featurizers.engine import contributions
from featurizers.templates import FeatureSpec
from featurizers.vectorizer import SparseRows, Vectorizer, count, index_features, tokenizer_for

QUESTIONS = ["Where is my parcel?", "Why was I charged 5558675309 times, xqzv?", "a", "Größe (US)"]
USUAL = FeatureSpec()
SPECS = {
    "usual": USUAL,
    "other sizes": FeatureSpec(ngram_sizes=(2, 5, 8)),
    "other weights": FeatureSpec(USUAL.weights | {"word": 2, "chars": 0.3, "wh": 1}, (0.5, 1.5)),
    "no placeholders": FeatureSpec(placeholders=False),
    **{f"no {name}": USUAL.without(name) for name in ("word", "chars", "pair", "near", "head")},
}


def fitted(corpus, spec, n_columns=11):
    tokenizer = tokenizer_for("en")
    index, _ = index_features(count(list(corpus["question"]), tokenizer, spec), spec)
    random = np.random.default_rng(0)
    weights = random.normal(size=(1 + len(index.names), n_columns)).astype(np.float32)
    weights[random.random(weights.shape) < 0.6] = weights[0] = 0
    return Vectorizer(tokenizer, spec, index), weights, weights[-1] + 1


def scorer_of(vectorizer, weights, bias):
    return vectorizer.scorer(SparseRows.of(weights), bias)


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_scores_are_features_times_weights(helpdesk, spec):
    vectorizer, weights, bias = model = fitted(helpdesk, spec)
    expected = [
        list(features.values()) @ weights[vectorizer.index.rows_of(list(features))] + bias
        for features in vectorizer.features(QUESTIONS)
    ]
    np.testing.assert_allclose(scorer_of(*model).score(QUESTIONS)[0], expected, atol=1e-4)


@pytest.mark.parametrize("n_columns", [6, 57])
def test_weights_held_sparse_give_the_same_bits(helpdesk, monkeypatch, n_columns):
    model = fitted(helpdesk, USUAL, n_columns)
    dense = scorer_of(*model).score(QUESTIONS)
    monkeypatch.setattr(contributions, "MAX_DENSE_CELLS", 0)
    monkeypatch.setattr(SparseRows, "dense", None)
    for found, expected in zip(scorer_of(*model).score(QUESTIONS), dense, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_forgetting_tokens_changes_no_score(helpdesk, monkeypatch):
    model, questions = fitted(helpdesk, USUAL), list(helpdesk["question"])
    expected = scorer_of(*model).score(questions)[0]
    monkeypatch.setattr(contributions, "_MAX_CHUNKS", 40)
    forgetful = scorer_of(*model)
    np.testing.assert_array_equal([forgetful.score([q])[0][0] for q in questions], expected)
    assert forgetful._memory.chunks.n_chunks < 80
