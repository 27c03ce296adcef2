import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, CorpusError, ModelError, MultiClassPerceptron
from interview_qa.storage import container

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture(scope="module")
def data(small):
    return small.to_bytes()


@given(st.lists(st.text() | st.sampled_from(["my card", "where is the parcel?"]), max_size=4))
def test_save_then_load_predicts_the_same(small, data, questions):
    loaded = Categorizer.from_bytes(data)
    assert loaded.predictions(questions) == small.predictions(questions)
    assert loaded.to_bytes() == data


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_format_1_models_keep_their_predictions(name):
    """These files are never regenerated: users hold files like them."""
    model = Categorizer.load(FORMAT_1 / f"{name}.safetensors")
    for expected in json.loads((FORMAT_1 / f"{name}.json").read_text("utf-8")):
        tolerance = 1e-5 if name == "fast" else 0.08  # quantized networks vary between processors
        assert model.classify(expected["question"]).to_dict() == pytest.approx(
            expected, abs=tolerance
        )


def test_a_format_1_perceptron_opens():
    model = MultiClassPerceptron.load_classifier("perceptron", FORMAT_1)
    assert model.predict_many([{"x": -2}, {"x": 2}]) == ["low", 1]


@given(st.data())
def test_any_flipped_byte_or_cut_is_refused(data, draw):
    position = draw.draw(st.integers(0, len(data) - 1))
    flipped = data[:position] + bytes([data[position] ^ 0x41]) + data[position + 1 :]
    for damaged in (flipped, data[:position]):
        with pytest.raises(ModelError, match=r"is damaged|not an interview-qa model"):
            Categorizer.from_bytes(damaged)


def test_a_newer_format_is_told_from_damage(data):
    with pytest.raises(ModelError, match=r"newer format 3.*Upgrade"):
        Categorizer.from_bytes(data.replace(b'format_version\\":2', b'format_version\\":3'))
    with pytest.raises(ModelError, match="checksum"):
        Categorizer.from_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def test_foreign_files_are_refused_and_nothing_is_unpickled():
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("unpickled",)

    for content in (pickle.dumps(Trap()), b"", safetensors.numpy.save({"w": np.ones(2)})):
        Path("other").write_bytes(content)
        with pytest.raises(ModelError, match="not an interview-qa model"):
            Categorizer.load("other")
    assert not Path("unpickled").exists()


@pytest.mark.parametrize("name", ["stage0.bias", "stage0.text.values", "stage0.text.sizes"])
def test_wrong_shapes_are_refused_despite_a_sound_checksum(data, name):
    header, arrays = container.unpack(data, "", "categorizer", dict)
    with pytest.raises(ModelError, match=f"{name} has the wrong shape"):
        Categorizer.from_bytes(
            container.pack("categorizer", header, {**arrays, name: arrays[name][1:]})
        )


def test_a_failed_save_leaves_the_old_file_whole(small, built_in, data, monkeypatch):
    path = small.save("mine")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CorpusError, match="No space left"):
        built_in.save("mine")
    assert path.read_bytes() == data
    assert list(path.parent.iterdir()) == [path]


def test_saving_never_replaces_other_data_or_hides_behind_a_built_in_name(small):
    Path("corpus.csv").write_text("question,category\n")
    with pytest.raises(ModelError, match="not a model"):
        small.save("./corpus.csv")
    with pytest.raises(ModelError, match="built-in"):
        small.save("interview")
    with pytest.raises(ModelError, match="one of: interview, interview-accurate"):
        Categorizer.load("missing")


def test_the_file_does_not_hold_the_questions(data, helpdesk):
    assert not any(question.encode() in data for question in helpdesk["question"])


@pytest.mark.parametrize("content", ['{"data":{"interview_qa": ["Why?"]}}', "Why?"])
def test_saving_never_replaces_a_file_that_is_no_model(small, content):
    path = Path("corpus.json")
    path.write_text(content)
    with pytest.raises(ModelError, match="not replaced"):
        small.save(path)
    assert path.read_text() == content
