"""A sentence embedding as further features, from an ONNX encoder."""

import hashlib
import logging
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from featurizers.engine.kernels import Floats
from featurizers.errors import FeaturizerError
from featurizers.text import chunks_of

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"

_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_PIECES = 128
_INSTALL = "The accurate preset needs more packages: pip install 'interview-qa[accurate]'"


@dataclass(frozen=True)
class EncoderFiles:
    source: str  # an absolute folder, or "owner/name@commit"
    tokenizer: Path
    network: Path


@dataclass(frozen=True)
class EncoderRecord:
    """What a model remembers about its encoder."""

    source: str
    network: str | None = None  # the file's place in the source
    sha256: str | None = None


class Encoder:
    """Reads a local folder, or "owner/name" or "owner/name@revision" on the Hugging Face Hub."""

    def __init__(
        self, source: str = DEFAULT_ENCODER, expected: EncoderRecord | None = None
    ) -> None:
        try:
            import huggingface_hub  # noqa: F401
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise FeaturizerError(_INSTALL) from error

        files = _from_folder(Path(source)) if Path(source).is_dir() else _from_hub(source)
        network = files.network.relative_to(files.tokenizer.parent).as_posix()
        digest = hashlib.sha256(files.network.read_bytes()).hexdigest()
        self.record = EncoderRecord(files.source, network, digest)
        if expected and expected.sha256 not in (None, digest):
            raise FeaturizerError(f"The encoder {source} is not the one the model learnt from.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one question is too little work to share
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                files.network, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            self.width = len(self._embed("a"))
        except Exception as error:  # both libraries raise plain exceptions
            raise FeaturizerError(f"Cannot run the encoder {source}: {error}") from error

    def embed(
        self,
        questions: Sequence[str],
        *,
        threads: int = 1,
        advance: Callable[[], object] = lambda: None,
    ) -> Floats:
        """(questions, width), in two halves of length 1.

        The mean over all word pieces gives the topic. The first one's state gives what is asked.
        """
        vectors = np.empty((len(questions), self.width), np.float32)
        # One question a call: a quantized network gives other vectors in other batches.
        pool = ThreadPoolExecutor(threads)
        try:
            for row, vector in enumerate(
                (map if threads == 1 else pool.map)(self._embed, questions)
            ):
                vectors[row] = vector
                advance()
        finally:
            pool.shutdown(cancel_futures=True)
        return vectors

    def _embed(self, question: str) -> Floats:
        ids = self._tokenizer.encode(" ".join(chunks_of(question)), padding=None).ids
        pieces = np.array([ids[:-1][: _MAX_PIECES - 1] + ids[-1:]], np.int64)
        inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces)}
        feed = {name: inputs.get(name, np.zeros_like(pieces)) for name in self._inputs}
        states = self._session.run(None, feed)[0][0]
        mean, opening = states.mean(axis=0), states[min(1, len(states) - 1)]
        return np.concatenate([half / np.linalg.norm(half) for half in (mean, opening)])


def halves_of(embeddings: Floats) -> list[Floats]:
    """Views of each embedding's topic, and of what it asks."""
    return np.split(embeddings, 2, axis=-1)


def topic_of(embeddings: Floats) -> Floats:
    """The half of each embedding that says what a question is about, at length 1."""
    topics = halves_of(embeddings)[0]
    unit: Floats = topics / np.linalg.norm(topics, axis=-1, keepdims=True)
    return unit


def _from_folder(folder: Path) -> EncoderFiles:
    networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
    if not networks or not (folder / "tokenizer.json").is_file():
        raise FeaturizerError(
            f"The encoder folder {folder} needs tokenizer.json and one of {', '.join(_NETWORKS)}."
        )
    return EncoderFiles(str(folder.resolve()), folder / "tokenizer.json", networks[0])


def _from_hub(source: str) -> EncoderFiles:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    match = re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w./-]*))?", source)
    if not match or Path(source).parent.is_dir():  # a mistyped path must not become a download
        raise FeaturizerError(
            f"There is no encoder folder {source}. Name a folder, or a Hub model as owner/name."
        )
    repository, revision = match.groups()

    def cached(name: str) -> Path | None:
        path = try_to_load_from_cache(repository, name, revision=revision)
        return Path(path) if isinstance(path, str) else None

    def download(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(repository, name, revision=revision))
        except errors.RemoteEntryNotFoundError:
            return None

    for fetch in (cached, download):
        if fetch is download:
            logging.getLogger(__name__).warning(
                "Downloading the encoder %s from the Hugging Face Hub, once.", repository
            )
        try:
            tokenizer = fetch("tokenizer.json")
            network = next(filter(None, map(fetch, _NETWORKS)), None)
        except Exception as error:  # the client's own errors, and those of its HTTP library
            raise FeaturizerError(
                f"Cannot download the encoder {repository} ({type(error).__name__}). Check its "
                "name and your connection. Offline, use the fast preset or a local folder."
            ) from error
        if tokenizer and network:
            return EncoderFiles(f"{repository}@{tokenizer.parent.name}", tokenizer, network)
    raise FeaturizerError(f"{repository} has no tokenizer.json, or none of {', '.join(_NETWORKS)}.")
