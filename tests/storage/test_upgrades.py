"""The files under format_N are never regenerated: users hold files like them."""

import json
from pathlib import Path

import pytest

from interview_qa import Categorizer, MultiClassPerceptron

FORMATS = sorted(Path(__file__).parent.glob("format_*"))
MODELS = [
    path
    for folder in FORMATS
    for path in sorted(folder.glob("*.safetensors"))
    if path.stem != "perceptron"
]
each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
each_model = pytest.mark.parametrize(
    ("folder", "name"), [(path.parent, path.stem) for path in MODELS]
)


def stored(folder, name):
    return json.loads((folder / f"{name}.json").read_text("utf-8"))


@each_model
def test_stored_models_keep_their_predictions(folder, name):
    model = Categorizer.load(folder / f"{name}.safetensors")
    tolerance = 0.08 if name == "accurate" else 1e-5  # quantized networks vary between processors
    for expected in stored(folder, name):
        found = model.classify(expected["question"]).to_dict()
        assert found.pop("predicted_categories", None) == expected.pop("predicted_categories", None)
        assert found == pytest.approx(expected, abs=tolerance)


@each_format
def test_stored_models_keep_their_features(folder):
    model = Categorizer.load(folder / "fast.safetensors")
    for question, expected in stored(folder, "features").items():
        assert model.featurize(question) == pytest.approx(expected, abs=1e-5)


@each_model
def test_a_stored_model_survives_saving_again(folder, name):
    model = Categorizer.load(folder / f"{name}.safetensors")
    questions = [expected["question"] for expected in stored(folder, name)]
    assert Categorizer.from_bytes(model.to_bytes()).predictions(questions) == model.predictions(
        questions
    )


@each_format
def test_a_stored_perceptron_opens(folder):
    model = MultiClassPerceptron.load_classifier("perceptron", folder)
    assert model.predict_many([{"x": -2}, {"x": 2}]) == ["low", 1]
