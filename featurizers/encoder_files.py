"""Find an encoder's files in a folder or on the Hugging Face Hub, and take their hashes."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from featurizers.errors import FeaturizerError

_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
# How a network names a file that holds its weights: a key, a length, and that many bytes.
_EXTERNAL_DATA = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


@dataclass(frozen=True)
class EncoderRecord:
    """What a model remembers about its encoder. Format 1 knew only the source."""

    source: str  # an absolute folder, or "owner/name@commit"
    network: str | None = None  # the file's place in the source
    sha256: str | None = None
    rest_sha256: str | None = None  # of the tokenizer, and of any weights in further files


@dataclass(frozen=True)
class EncoderFiles:
    tokenizer: Path
    network: Path
    record: EncoderRecord


def find_encoder(source: str, expected: EncoderRecord | None = None) -> EncoderFiles:
    """With `expected`, the very files that it records, whatever else the source holds."""
    found = _in_folder(Path(source)) if Path(source).is_dir() else _on_hub(source, expected)
    for files in found:
        if expected is None or (
            expected.sha256 in (None, files.record.sha256)
            and expected.rest_sha256 in (None, files.record.rest_sha256)
        ):
            return files
    raise FeaturizerError(
        f"The encoder {source} is not the one the model learnt from. Pass that one as `encoder`, "
        "or train the model again."
    )


def _in_folder(folder: Path) -> Iterable[EncoderFiles]:
    networks = [name for name in _NETWORKS if (folder / name).is_file()]
    if not networks or not (folder / _TOKENIZER).is_file():
        raise FeaturizerError(
            f"The encoder folder {folder} needs {_TOKENIZER} and one of {', '.join(_NETWORKS)}."
        )
    return (_described(str(folder.resolve()), name, folder.joinpath) for name in networks)


def _on_hub(source: str, expected: EncoderRecord | None) -> Iterable[EncoderFiles]:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    match = re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w./-]*))?", source)
    if not match or Path(source).parent.is_dir():  # a mistyped path must not become a download
        raise FeaturizerError(
            f"There is no encoder folder {source}. Name a folder, or a Hub model as owner/name."
        )
    repository, revision = match.groups()
    announced = False

    def fetch(name: str) -> Path | None:
        nonlocal announced
        cached = try_to_load_from_cache(repository, name, revision=revision)
        if cached is not None:  # the cache also remembers that a file does not exist
            return Path(cached) if isinstance(cached, str) else None
        if not announced:
            announced = True
            logging.getLogger(__name__).warning(
                "Downloading the encoder %s from the Hugging Face Hub, once.", repository
            )
        try:
            return Path(hf_hub_download(repository, name, revision=revision))
        except errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # the client's own errors, and those of its HTTP library
            raise FeaturizerError(
                f"Cannot download the encoder {repository} ({type(error).__name__}). Check its "
                "name and your connection. Offline, use the fast preset or a local folder."
            ) from error

    # The choice never depends on what the cache happens to hold.
    recorded = expected and expected.network
    names = filter(fetch, sorted(_NETWORKS, key=lambda name: name != recorded))
    if not (tokenizer := fetch(_TOKENIZER)) or not (network := next(names, None)):
        raise FeaturizerError(
            f"{repository} has no {_TOKENIZER}, or none of {', '.join(_NETWORKS)}."
        )
    folder = tokenizer.parent
    return [_described(f"{repository}@{folder.name}", network, lambda n: fetch(n) or folder / n)]


def _described(source: str, name: str, path_of: Callable[[str], Path]) -> EncoderFiles:
    try:
        network, rest = path_of(name).read_bytes(), hashlib.sha256(path_of(_TOKENIZER).read_bytes())
        places = {
            network[at.end() : at.end() + ord(at[1])] for at in _EXTERNAL_DATA.finditer(network)
        }
        for place in sorted(places):
            beside = (Path(name).parent / place.decode(errors="replace")).as_posix()
            if ".." in Path(beside).parts or Path(beside).is_absolute():
                raise FeaturizerError(f"The encoder {source} keeps weights outside its folder.")
            with path_of(beside).open("rb") as file:
                rest.update(hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise FeaturizerError(
            f"Cannot read the encoder's {error.filename}: {error.strerror}."
        ) from error
    record = EncoderRecord(source, name, hashlib.sha256(network).hexdigest(), rest.hexdigest())
    return EncoderFiles(path_of(_TOKENIZER), path_of(name), record)
