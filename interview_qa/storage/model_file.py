"""A categorizer's model as bytes. docs/model-format.md describes the layout."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Floats
from featurizers.feature_index import FeatureIndex
from featurizers.templates import TEMPLATE_NAMES
from featurizers.tokenizer import Language
from interview_qa.model.model import (
    MAX_CATEGORIES,
    Calibration,
    Model,
    Stage,
    TrainingRecord,
    Weights,
)
from interview_qa.storage.container import Arrays, checked, pack, refusing_damage, require, unpack

_KIND = "categorizer"
_MAX_INFLATION = 50  # times the size of all the arrays


@dataclass(frozen=True)
class _Header:
    categories: tuple[str, ...]
    language: Language
    template_sizes: list[int]
    n_questions: int
    featurizers: list[str]
    custom_features: list[str]
    calibrations: list[Calibration]
    encoder: str | None
    record: TrainingRecord


def to_bytes(model: Model) -> bytes:
    vocabulary = model.vocabulary
    header = _Header(
        model.categories,
        model.language,
        vocabulary.template_sizes,
        vocabulary.n_questions,
        model.featurizers,
        model.custom_features,
        [stage.calibration for stage in model.stages],
        model.encoder,
        model.record,
    )
    arrays: dict[str, Any] = {
        "names": _deflate("\n".join(vocabulary.names).encode()),
        "frequencies": _deflate(vocabulary.frequencies.astype("<i4").tobytes()),
        "centroids": model.centroids,
        "fingerprints": model.fingerprints,
    }
    for number, stage in enumerate(model.stages):
        nonzero = stage.weights.text != 0  # most are zero: an update touches only two columns
        arrays |= {
            f"stage{number}.text_mask": np.packbits(nonzero),
            f"stage{number}.text": stage.weights.text[nonzero].astype(np.float16),
            f"stage{number}.custom": stage.weights.custom,
            f"stage{number}.embedding": stage.weights.embedding,
            f"stage{number}.bias": stage.weights.bias,
        }
    return pack(_KIND, header, arrays)


def from_bytes(data: bytes, source: object) -> Model:
    """Checks every shape, since the kernels that read these arrays do not."""
    header, arrays = unpack(data, source, _KIND, _Header)
    with refusing_damage(source):
        _check_header(header)
        vocabulary = _read_vocabulary(header, arrays)
        centroids = checked(arrays, "centroids", np.float32, len(header.categories), None)
        stages = [
            Stage(_read_weights(header, arrays, number, centroids), calibration)
            for number, calibration in enumerate(header.calibrations)
        ]
        return Model(
            header.categories,
            header.language,
            vocabulary,
            header.featurizers,
            header.custom_features,
            stages,
            header.encoder,
            centroids,
            checked(arrays, "fingerprints", np.int64, None),
            header.record,
        )


def _deflate(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.compress(data, 4), np.uint8)


def _inflate(arrays: Arrays, name: str) -> bytes:
    limit = 1 + _MAX_INFLATION * sum(array.nbytes for array in arrays.values())
    return zlib.decompressobj().decompress(checked(arrays, name, np.uint8, None).tobytes(), limit)


def _check_header(header: _Header) -> None:
    n_categories, record = len(header.categories), header.record
    require(2 <= len(set(header.categories)) == n_categories <= MAX_CATEGORIES, "bad categories")
    require(len(header.calibrations) == 1 + (header.encoder is not None), "bad number of stages")
    require(all(1e-3 <= c.temperature <= 1e3 for c in header.calibrations), "bad temperature")
    require(len(set(header.custom_features)) == len(header.custom_features), "repeated features")
    counts = (record.support, record.held_out_support, record.held_out_correct)
    require(all(len(count) == n_categories for count in counts), "bad training record")


def _read_vocabulary(header: _Header, arrays: Arrays) -> FeatureIndex:
    sizes = header.template_sizes
    require(len(sizes) == len(TEMPLATE_NAMES) and min(sizes) >= 0, "bad template sizes")
    frequencies = np.frombuffer(_inflate(arrays, "frequencies"), "<i4")
    require(0 < frequencies.min() <= frequencies.max() <= header.n_questions < 2**31, "bad counts")
    names = _inflate(arrays, "names").decode().split("\n")
    require(len(names) == len(frequencies) == sum(sizes), "names and weights differ in number")
    return FeatureIndex(names, sizes, frequencies, header.n_questions)


def _read_weights(header: _Header, arrays: Arrays, number: int, centroids: Floats) -> Weights:
    stage = f"stage{number}"
    n_rows = 1 + sum(header.template_sizes)
    n_columns = len(header.categories) + (header.record.n_off_topic > 0)
    size = n_rows * n_columns
    mask = checked(arrays, f"{stage}.text_mask", np.uint8, (size + 7) // 8)
    places = np.flatnonzero(np.unpackbits(mask, count=size).view(np.bool_))
    text = np.zeros((n_rows, n_columns), np.float32)
    text.ravel()[places] = checked(arrays, f"{stage}.text", np.float16, len(places))
    width = 2 * centroids.shape[1] * number
    return Weights(
        text,
        checked(arrays, f"{stage}.custom", np.float32, len(header.custom_features), n_columns),
        checked(arrays, f"{stage}.embedding", np.float32, width, n_columns),
        checked(arrays, f"{stage}.bias", np.float32, n_columns),
    )
