import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from featurizers.embedding import DEFAULT_ENCODER, Encoder
from featurizers.encoder_files import find_encoder
from interview_qa import FeaturizerError

TABLE = np.random.default_rng(0).normal(size=(30522, 4)).astype("<f4")
FLOAT, INTEGER = 1, 7


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """Protocol buffers, from (number, value) pairs: enough to write a tiny ONNX network."""
    encoded = b""
    for number, value in fields:
        value = value.encode() if isinstance(value, str) else value
        if isinstance(value, int):
            encoded += varint(number << 3) + varint(value)
        else:
            encoded += varint(number << 3 | 2) + varint(len(value)) + value
    return encoded


def network(table=TABLE, *, outputs=("states",), external=None):
    """Looks each piece up in a table. "pooled" is the mean of those states."""

    def value(name, kind):
        return message((1, name), (2, message((1, message((1, kind))))))

    def setting(name, field, number, kind):
        return message((1, name), (field, number), (20, kind))

    held = [(13, message((1, "location"), (2, external))), (14, 1)] if external else []
    weights = message(
        *((1, n) for n in table.shape), (2, FLOAT), (8, "table"), *held or [(9, table.tobytes())]
    )
    gather = message((1, "table"), (1, "input_ids"), (2, "states"), (4, "Gather"))
    settings = (5, setting("axes", 8, 1, 7)), (5, setting("keepdims", 3, 0, 2))
    mean = message((1, "states"), (2, "pooled"), (4, "ReduceMean"), *settings)
    ends = (11, value("input_ids", INTEGER)), *((12, value(name, FLOAT)) for name in outputs)
    graph = message((1, gather), (1, mean), (2, "tiny"), (5, weights), *ends)
    return message((1, 8), (7, graph), (8, message((2, 13))))


def folder_with(files, name="encoder"):
    for place, data in files.items():
        Path(name, place).parent.mkdir(parents=True, exist_ok=True)
        Path(name, place).write_bytes(data)
    shutil.copy(find_encoder(DEFAULT_ENCODER).tokenizer, Path(name, "tokenizer.json"))
    return name


@pytest.fixture
def plain():
    return Encoder(folder_with({"model.onnx": network()}))


def test_a_repeated_question_is_embedded_once(plain, monkeypatch):
    embedded, embed = [], Encoder._embed
    monkeypatch.setattr(Encoder, "_embed", lambda self, q: embedded.append(q) or embed(self, q))
    vectors = plain.embed(["Why?", "How?", "Why?"], threads=2)
    np.testing.assert_array_equal(vectors[[2, 1]], plain.embed(["Why?", "How?"]))
    assert sorted(embedded) == ["How?", "Why?"]


def test_the_states_are_used_where_a_pooled_output_comes_first(plain):
    both = Encoder(folder_with({"model.onnx": network(outputs=("pooled", "states"))}, "both"))
    np.testing.assert_array_equal(both.embed(["Why us?"]), plain.embed(["Why us?"]))


def test_a_pooled_output_alone_serves_as_both_halves(plain):
    pooled = Encoder(folder_with({"model.onnx": network(outputs=("pooled",))}, "pooled"))
    topic = plain.embed(["Why us?"])[:, :4]
    np.testing.assert_allclose(pooled.embed(["Why us?"]), np.tile(topic, 2), atol=1e-6)


def test_weights_in_a_further_file_are_used_and_recorded(plain):
    files = {
        "onnx/model.onnx": network(external="weights.bin"),
        "onnx/weights.bin": TABLE.tobytes(),
    }
    encoder = Encoder(folder_with(files, "external"))
    np.testing.assert_array_equal(encoder.embed(["Why us?"]), plain.embed(["Why us?"]))
    Path("external/onnx/weights.bin").write_bytes((-TABLE).tobytes())
    with pytest.raises(FeaturizerError, match="not the one"):
        Encoder("external", encoder.record)
    Path("external/onnx/weights.bin").unlink()
    with pytest.raises(FeaturizerError, match=r"weights\.bin"):
        Encoder("external")


@pytest.mark.parametrize("swapped", ["model.onnx", "tokenizer.json"])
def test_a_swapped_file_is_refused(plain, swapped):
    path = Path("encoder", swapped)
    path.write_bytes(network(-TABLE) if "onnx" in swapped else path.read_bytes() + b" ")
    with pytest.raises(FeaturizerError, match="not the one the model learnt from"):
        Encoder("encoder", plain.record)


def test_the_recorded_network_runs_though_a_preferred_one_has_appeared(plain):
    folder_with({"onnx/model_quantized.onnx": network(-TABLE)})
    again = Encoder("encoder", plain.record)
    np.testing.assert_array_equal(again.embed(["Why us?"]), plain.embed(["Why us?"]))


def test_a_hub_cache_with_only_the_float_network_is_not_made_do_with(python, tmp_path):
    repository, commit = DEFAULT_ENCODER.split("@")
    snapshot = f"hub/models--{repository.replace('/', '--')}/snapshots/{commit}"
    folder_with({"onnx/model.onnx": network()}, snapshot)
    code = """
from interview_qa import Categorizer, FeaturizerError
try: Categorizer.load("interview-accurate")
except FeaturizerError as error: print(error)
"""
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    assert "Cannot download the encoder" in python(code, env=os.environ | offline)


def test_telemetry_is_off_before_onnx_runtime_loads_and_nothing_goes_out(plain, python, tmp_path):
    code = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit(event)
sys.addaudithook(watch)
from interview_qa import Categorizer
model = Categorizer.train(["Why us?", "Pay?"], ["a", "b"], preset="accurate", encoder="encoder")
model.classify_many(["Who?"])
"""
    (tmp_path / "home").mkdir()
    kept = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and "XDG_" not in k}
    assert python(code, env=kept | {"HOME": str(tmp_path / "home")}).split() == ["1"]
    assert list((tmp_path / "home").iterdir()) == []
