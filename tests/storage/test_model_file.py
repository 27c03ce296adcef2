import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, ModelError
from interview_qa.storage import container
from interview_qa.storage.arrays import deflate, inflate


@pytest.fixture(scope="module")
def data(small):
    return small.to_bytes()


@given(st.lists(st.text() | st.sampled_from(["my card", "where is the parcel?"]), max_size=4))
def test_save_then_load_predicts_the_same(small, data, questions):
    loaded = Categorizer.from_bytes(data)
    assert loaded.predictions(questions) == small.predictions(questions)
    assert loaded.to_bytes() == data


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


@pytest.mark.parametrize("name", ["stage0.bias", "stage0.text.values"])
def test_wrong_shapes_are_refused_despite_a_sound_checksum(data, name):
    header, arrays = container.unpack(data, "", "categorizer", dict)
    with pytest.raises(ModelError, match=f"{name} has the wrong shape"):
        Categorizer.from_bytes(
            container.pack("categorizer", header, {**arrays, name: arrays[name][1:]})
        )


def test_features_of_a_later_release_are_told_from_damage(data):
    header, arrays = container.unpack(data, "", "categorizer", dict)
    header["features"]["weights"]["rhyme"] = 1
    with pytest.raises(ModelError, match=r"release lacks \(rhyme\)"):
        Categorizer.from_bytes(container.pack("categorizer", header, arrays))


def test_a_column_out_of_range_is_refused(data):
    header, arrays = container.unpack(data, "", "categorizer", dict)
    arrays["stage0.text.columns"] = deflate(
        bytes(n + 1 for n in inflate(arrays, "stage0.text.columns"))
    )
    with pytest.raises(ModelError, match="a column too many"):
        Categorizer.from_bytes(container.pack("categorizer", header, arrays))
