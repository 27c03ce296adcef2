"""A sentence embedding as further features, from an ONNX encoder."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from featurizers.encoder_files import EncoderRecord as EncoderRecord
from featurizers.encoder_files import find_encoder
from featurizers.engine.kernels import Floats
from featurizers.errors import FeaturizerError
from featurizers.text import chunks_of

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"

_MAX_PIECES = 128
_REMEMBERED = 10_000  # questions; 3 KB each with the default encoder
_INSTALL = "The accurate preset needs more packages: pip install 'interview-qa[accurate]'"


class Encoder:
    """Reads a local folder, or "owner/name" or "owner/name@revision" on the Hugging Face Hub."""

    def __init__(
        self, source: str = DEFAULT_ENCODER, expected: EncoderRecord | None = None
    ) -> None:
        for switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):  # read at import
            os.environ.setdefault(switch, "1")
        try:
            import huggingface_hub  # noqa: F401
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise FeaturizerError(_INSTALL) from error

        files = find_encoder(source, expected)
        self.record = files.record
        self._recall = lru_cache(_REMEMBERED)(lambda question: self._embed(question))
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
        A repeated question is embedded once.
        """
        vectors = np.empty((len(questions), self.width), np.float32)
        pool, distinct = ThreadPoolExecutor(threads), dict.fromkeys(questions, -1)
        # One question a call: a quantized network gives other vectors in other batches.
        embedded = (map if threads == 1 else pool.map)(self._recall, list(distinct))
        try:
            for row, question in enumerate(questions):
                if distinct[question] < 0:
                    vectors[row], distinct[question] = next(embedded), row
                else:
                    vectors[row] = vectors[distinct[question]]
                advance()
        finally:
            pool.shutdown(cancel_futures=True)
        return vectors

    def _embed(self, question: str) -> Floats:
        ids = self._tokenizer.encode(" ".join(chunks_of(question)), padding=None).ids
        pieces = np.array([ids[:-1][: _MAX_PIECES - 1] + ids[-1:]], np.int64)
        inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces)}
        feed = {name: inputs.get(name, np.zeros_like(pieces)) for name in self._inputs}
        # A network that gives only a pooled vector has it for both halves.
        states = np.atleast_2d(max(self._session.run(None, feed), key=np.ndim)[0])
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
