"""A categorizer's model as bytes. docs/model-format.md describes the layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurizers.custom import CustomBlock, Featurizer, name_of
from featurizers.embedding import Encoder, EncoderRecord, topic_of
from featurizers.feature_index import FeatureIndex
from featurizers.templates import TEMPLATE_NAMES, FeatureSpec
from featurizers.tokenizer import Language, Tokenizer
from featurizers.vectorizer import CUSTOM, EMBEDDING, Vectorizer
from interview_qa.errors import ModelError
from interview_qa.model.categories import MAX_CATEGORIES, Categories
from interview_qa.model.decision import DecisionKind
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.model.stage import Calibration, Stage, Weights
from interview_qa.storage.arrays import deflate, inflate, packed_rows, unpacked_rows
from interview_qa.storage.container import (
    Arrays,
    Location,
    checked,
    pack,
    refusing_damage,
    require,
    unpack,
)
from interview_qa.storage.upgrades import UPGRADES

_KIND = "categorizer"


@dataclass(frozen=True)
class _StageHeader:
    blocks: list[str]
    calibration: Calibration


@dataclass(frozen=True)
class _Header:
    categories: Categories
    language: Language
    features: FeatureSpec
    template_sizes: dict[str, int]
    n_questions: int
    featurizers: list[str]
    custom_features: list[str]
    encoder: EncoderRecord | None
    stages: list[_StageHeader]
    decision: DecisionKind
    record: TrainingRecord


def to_bytes(model: Model) -> bytes:
    vectorizer = model.vectorizer
    index, custom = vectorizer.index, vectorizer.custom or CustomBlock((), [])
    header = _Header(
        model.categories,
        vectorizer.tokenizer.language,
        vectorizer.spec,
        index.sizes,
        index.n_questions,
        list(map(name_of, custom.featurizers)),
        custom.names,
        vectorizer.encoder.record if vectorizer.encoder else None,
        [_StageHeader(list(stage.weights.blocks), stage.calibration) for stage in model.stages],
        model.decision,
        model.record,
    )
    arrays: dict[str, Any] = {
        "names": deflate("\n".join(index.names).encode()),
        "frequencies": deflate(index.frequencies.astype("<i4").tobytes()),
        "fingerprints": model.fingerprints,
    }
    for number, stage in enumerate(model.stages):
        weights = stage.weights
        dense = {**weights.blocks, "bias": weights.bias, "landmarks": weights.landmarks}
        arrays |= {f"stage{number}.{name}": array for name, array in dense.items()}
        arrays |= packed_rows(f"stage{number}.text", weights.text)
    return pack(_KIND, header, arrays)


def from_bytes(
    data: bytes,
    source: object,
    featurizers: Sequence[Featurizer] = (),
    encoder: Location | None = None,
) -> Model:
    """Checks every shape, since the kernels that read these arrays do not."""
    header, arrays = unpack(data, source, _KIND, _Header, UPGRADES)
    _refuse_newer(header, source)
    with refusing_damage(source):
        _check_header(header)
        index = _read_index(header, arrays)
        weights = [_read_weights(header, arrays, number) for number in range(len(header.stages))]
        fingerprints = checked(arrays, "fingerprints", np.int64, None)
    vectorizer = Vectorizer(
        Tokenizer(header.language),
        header.features,
        index,
        _custom_block(header, featurizers),
        _open_encoder(header.encoder, encoder, weights) if header.encoder else None,
    )
    stages = [
        Stage(vectorizer, own, stage.calibration)
        for own, stage in zip(weights, header.stages, strict=True)
    ]
    return Model(header.categories, stages, header.decision, fingerprints, header.record)


def _refuse_newer(header: _Header, source: object) -> None:
    used = {*header.features.weights, *(name for stage in header.stages for name in stage.blocks)}
    if unknown := sorted(used - {*TEMPLATE_NAMES, CUSTOM, EMBEDDING}):
        raise ModelError(
            f"{source} uses features that this release lacks ({', '.join(unknown)}). "
            "Upgrade interview-qa."
        )


def _check_header(header: _Header) -> None:
    categories, record, spec = header.categories, header.record, header.features
    require(2 <= len(set(categories.names)) == len(categories) <= MAX_CATEGORIES, "bad categories")
    categories.columns(categories.overriding + categories.candidate_asks)
    require(header.stages, "it has no stage")
    require(all(1e-3 <= s.calibration.temperature <= 1e3 for s in header.stages), "bad temperature")
    require(len(set(header.custom_features)) == len(header.custom_features), "repeated features")
    require(all(0 <= w <= 1e3 for w in [*spec.weights.values(), *spec.group_lengths]), "bad spec")
    require(len(spec.ngram_sizes) <= 3 and all(1 <= n <= 8 for n in spec.ngram_sizes), "bad spec")
    blocks = {name for stage in header.stages for name in stage.blocks}
    require((EMBEDDING in blocks) == (header.encoder is not None), "bad encoder")
    require((CUSTOM in blocks) == bool(header.featurizers), "bad featurizers")
    counts = (record.support, record.held_out_support, record.held_out_correct)
    require(all(len(count) == len(categories) for count in counts), "bad training record")


def _read_index(header: _Header, arrays: Arrays) -> FeatureIndex:
    sizes = header.template_sizes
    require(sizes.keys() == header.features.weights.keys(), "bad templates")
    require(list(sizes)[:2] == TEMPLATE_NAMES[:2] and min(sizes.values()) >= 0, "bad templates")
    frequencies = np.frombuffer(inflate(arrays, "frequencies"), "<i4")
    require(0 < frequencies.min() <= frequencies.max() <= header.n_questions < 2**31, "bad counts")
    names = inflate(arrays, "names").decode().split("\n")
    require(len(names) == len(frequencies) == sum(sizes.values()), "bad number of features")
    return FeatureIndex(names, sizes, frequencies, header.n_questions)


def _read_weights(header: _Header, arrays: Arrays, number: int) -> Weights:
    stage, n_columns = f"stage{number}", header.categories.n_columns
    heights = {CUSTOM: len(header.custom_features), EMBEDDING: None}
    blocks = {
        name: checked(arrays, f"{stage}.{name}", np.float32, heights[name], n_columns)
        for name in header.stages[number].blocks
    }
    landmarks = checked(arrays, f"{stage}.landmarks", np.float32, None, None)
    if EMBEDDING in blocks:
        width = topic_of(np.ones(len(blocks[EMBEDDING]), np.float32)).shape
        require(len(landmarks) and landmarks.shape[1:] == width, "bad landmarks")
    return Weights(
        unpacked_rows(arrays, f"{stage}.text", 1 + sum(header.template_sizes.values()), n_columns),
        blocks,
        checked(arrays, f"{stage}.bias", np.float32, n_columns),
        landmarks,
    )


def _custom_block(header: _Header, featurizers: Sequence[Featurizer]) -> CustomBlock | None:
    given = sorted(map(name_of, featurizers))
    if given != sorted(header.featurizers):
        raise ModelError(
            f"The model was trained with the featurizers {header.featurizers}, but got {given}. "
            "In Python, pass the same ones: Categorizer.load(model, featurizers=[...])."
        )
    return CustomBlock(featurizers, header.custom_features) if featurizers else None


def _open_encoder(record: EncoderRecord, place: Location | None, stages: list[Weights]) -> Encoder:
    encoder = Encoder(str(place or record.source), record)
    if any(len(s.blocks[EMBEDDING]) != encoder.width for s in stages if EMBEDDING in s.blocks):
        raise ModelError(
            f"The encoder {encoder.record.source} is not the one the model learnt from."
        )
    return encoder
