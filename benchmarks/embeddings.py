"""Embed each text once, for the parts that time nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest import mock

import numpy as np

from featurizers.embedding import Encoder

_vectors: dict[str, Any] = {}


@contextmanager
def remembered() -> Iterator[None]:
    embed = Encoder.embed

    def recall(encoder: Encoder, questions: Sequence[str], **options: Any) -> Any:
        new = [question for question in dict.fromkeys(questions) if question not in _vectors]
        _vectors.update(zip(new, embed(encoder, new, **options), strict=True))
        return np.array([_vectors[q] for q in questions], np.float32).reshape(-1, encoder.width)

    with mock.patch.object(Encoder, "embed", recall):
        yield
