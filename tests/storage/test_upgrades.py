"""The files under format_N are never regenerated: users hold files like them."""

import json
from pathlib import Path

import pytest

from interview_qa import Categorizer, MultiClassPerceptron

FORMATS = sorted(Path(__file__).parent.glob("format_*"))
pytestmark = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def stored(folder, name):
    return json.loads((folder / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_stored_models_keep_their_predictions(folder, name):
    model = Categorizer.load(folder / f"{name}.safetensors")
    tolerance = 1e-5 if name == "fast" else 0.08  # quantized networks vary between processors
    for expected in stored(folder, name):
        found = model.classify(expected["question"]).to_dict()
        assert found == pytest.approx(expected, abs=tolerance)


def test_stored_models_keep_their_features(folder):
    model = Categorizer.load(folder / "fast.safetensors")
    for question, expected in stored(folder, "features").items():
        assert model.featurize(question) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_a_stored_model_survives_saving_again(folder, name):
    model = Categorizer.load(folder / f"{name}.safetensors")
    questions = [expected["question"] for expected in stored(folder, name)]
    assert Categorizer.from_bytes(model.to_bytes()).predictions(questions) == model.predictions(
        questions
    )


def test_a_stored_perceptron_opens(folder):
    model = MultiClassPerceptron.load_classifier("perceptron", folder)
    assert model.predict_many([{"x": -2}, {"x": 2}]) == ["low", 1]
