import copy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, InputError, ModelError, MultiClassPerceptron

CLASSES, FEATURES = ["a", "b", "c"], ["u", "v", "w", "x", "y"]
SHAPES = [
    (name, {"sides": sides, "closed": int(sides > 1), "size": size / 10})
    for size in range(8)
    for name, sides in [("line", 1), ("triangle", 3), ("square", 4)]
]

values = st.floats(-5, 5) | st.integers(-2, 2)
examples = st.lists(
    st.tuples(st.sampled_from(CLASSES), st.dictionaries(st.sampled_from(FEATURES), values)),
    min_size=1,
    max_size=20,
)


def naive(data, iterations, margin=0):
    """The weights, with the bias last, after each example."""
    weights = {name: dict.fromkeys([*FEATURES, "bias"], 0.0) for name in CLASSES}
    history = []
    for true, features in data * iterations:
        features = {**features, "bias": 1}
        scores = dict.fromkeys(CLASSES, 0.0)
        for name in CLASSES:
            for feature, value in features.items():
                scores[name] += value * weights[name][feature]
        handicapped = {**scores, true: scores[true] - margin}
        predicted = max(CLASSES, key=handicapped.get)
        if predicted != true:
            for feature, value in features.items():
                weights[true][feature] += value
                weights[predicted][feature] -= value
        history.append(np.array([list(row.values()) for row in weights.values()]).T)
    return history


def trained(data, **options):
    model = MultiClassPerceptron(CLASSES, FEATURES, data, train_test_ratio=1, **options)
    model.train()
    return np.vstack([model.weights, model.bias])


@given(examples, st.integers(1, 6))
def test_weights_equal_the_naive_perceptrons(data, iterations):
    np.testing.assert_array_equal(trained(data, iterations=iterations), naive(data, iterations)[-1])


def test_margin_and_averaging_equal_the_naive_ones():
    random = np.random.default_rng(0)
    data = [
        (CLASSES[i % 3], dict(zip(FEATURES, random.normal(size=5), strict=True))) for i in range(20)
    ]
    history = naive(data, 10, margin=1.5)
    np.testing.assert_allclose(trained(data, iterations=10, margin=1.5), history[-1])
    averaged = trained(data, iterations=10, margin=1.5, average=True)
    np.testing.assert_allclose(averaged, np.mean(history[60:], axis=0), atol=1e-9)


def test_dropout_hides_its_share_of_the_features():
    features = dict.fromkeys(range(4000), 1)
    model = MultiClassPerceptron("ab", features, [("b", features)], 1, iterations=1, dropout=0.25)
    model.train()
    assert model.weights[:, 1].mean() == pytest.approx(0.75, abs=0.03)


def test_shapes_are_learnt_measured_and_saved(capsys):
    data = copy.deepcopy(SHAPES)
    model = MultiClassPerceptron(["line", "triangle", "square"], ["sides", "closed", "size"], data)
    assert model.predict({"sides": 4}) == "line"  # a tie
    model.train()
    assert data == SHAPES
    assert (len(model.train_set), len(model.test_set), model.accuracy) == (18, 6, 1.0)
    assert model.recall == model.precision == model.fbeta_score == dict.fromkeys(model.classes, 1.0)
    model.run_analytics()
    assert "triangle      1.000      1.000      1.000" in capsys.readouterr().out

    assert model.save_classifier("shapes") == Path("classifier_models/shapes.safetensors")
    loaded = MultiClassPerceptron.load_classifier("shapes")
    assert loaded.predict_many(features for _, features in SHAPES) == [name for name, _ in SHAPES]
    assert loaded.predict({"sides": 3, "closed": 1, "colour": 9}) == "triangle"
    assert loaded.recall == model.recall
    with pytest.raises(ModelError, match="'perceptron' model, not a categorizer"):
        Categorizer.load("shapes")


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([("z", {})], {}, "class 'z'"),
        ([("a", {"u": float("nan")})], {}, "finite"),
        ([("a", {"u": "tall"})], {}, "numbers"),
        ([], {}, "no feature_data"),
        ([("a", {})], {"dropout": 1}, "dropout"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        trained(data, **options)
