"""The safetensors file that holds any model: a JSON header, arrays and a checksum."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import DTypeLike, NDArray

from interview_qa.errors import ModelError

FORMAT_VERSION = 2
MODELS_FOLDER = Path("classifier_models")
SUFFIX = ".safetensors"

Header = TypeVar("Header")
Arrays = Mapping[str, NDArray[Any]]
Upgrade = Callable[[Any, Arrays], tuple[Any, Arrays]]  # a header and arrays to the next format
Location = str | os.PathLike[str]

# One metadata key, since safetensors writes several in no fixed order.
_KEY = "interview_qa"
_KINDS = ("categorizer", "perceptron")


class _Envelope(msgspec.Struct):
    kind: str
    checksum: str
    header: msgspec.Raw


class _Version(msgspec.Struct):
    format_version: int


def path_of(model: Location, folder: Location = MODELS_FOLDER) -> Path:
    """A bare name stands for a file in the folder; anything else is a path."""
    if not isinstance(model, str) or model.endswith(SUFFIX) or Path(model).name != model:
        return Path(model)
    if not model.strip():
        raise ModelError("A model's name cannot be empty.")
    return Path(folder, model + SUFFIX)


def pack(kind: str, header: object, arrays: Arrays) -> bytes:
    encoded = msgspec.json.encode(header)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    envelope = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "checksum": _checksum(encoded, arrays),
        "header": msgspec.Raw(encoded),
    }
    return safetensors.numpy.save(arrays, {_KEY: msgspec.json.encode(envelope).decode()})


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            start = file.read(9)
            # Anything else is refused on its first bytes, however large it is.
            return start + file.read() if start[8:] == b"{" else start
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from error


def is_model(data: bytes) -> bool:
    """Whether the data was written as a model, though it may since have been damaged."""
    return data[8:9] == b"{" and data[4:8] == bytes(4) and _KEY.encode() in _declared(data)


def _declared(data: bytes) -> bytes:
    return data[8 : 8 + int.from_bytes(data[:8], "little")]


def unpack(
    data: bytes,
    source: object,
    kind: str,
    shape: type[Header],
    upgrades: Mapping[int, Upgrade] | None = None,
) -> tuple[Header, Arrays]:
    """The header, checked against the type `shape`, and the arrays, both in today's format."""
    if not is_model(data):
        raise ModelError(f"{source} is not an interview-qa model. Make one with `train`.")
    with refusing_damage(source):
        text = json.loads(_declared(data))["__metadata__"][_KEY]
        version = msgspec.json.decode(text, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{source} has the newer format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade interview-qa."
            )
        require(version > 0, "its format version is invalid")
        envelope = msgspec.json.decode(text, type=_Envelope)
        arrays: Arrays = safetensors.numpy.load(data)
        matches = envelope.checksum == _checksum(bytes(envelope.header), arrays)
        require(matches, "its checksum does not match")
        require(envelope.kind in _KINDS, "its kind is unknown")
        if envelope.kind != kind:
            raise ModelError(f"{source} holds a {envelope.kind!r} model, not a {kind}.")
        header = msgspec.json.decode(envelope.header)
        for old, upgrade in (upgrades or {}).items():
            if version <= old:
                header, arrays = upgrade(header, arrays)
        return msgspec.convert(header, shape), arrays


@contextmanager
def refusing_damage(source: object) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # five parsers read the file, each with errors of its own
        raise ModelError(f"{source} is damaged: {error}. Restore it or train it again.") from error


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def checked(arrays: Arrays, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
    """The named array, if it is finite and has this type and shape. None allows any size."""
    require(name in arrays, f"it lacks {name}")
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    )
    require(fits and array.dtype == dtype, f"{name} has the wrong shape or type")
    require(np.isfinite(array).all(), f"{name} is not finite")
    return array


def _checksum(header: bytes, arrays: Arrays) -> str:
    digest = hashlib.sha256(header)
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
