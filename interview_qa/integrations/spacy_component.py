"""A categorizer as a step of a spaCy pipeline."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

from spacy.tokens import Doc
from spacy.util import minibatch

from interview_qa.categorizer import Categorizer

_FILE = "model.safetensors"
_EXTENSIONS = {  # and the attribute of a prediction that each holds
    "question_category": "category",
    "question_categories": "categories",
    "question_confidence": "confidence",
    "abstain_reason": "abstain_reason",
}


class QuestionComponent:
    """Fills `doc.cats`, and the extensions named above."""

    def __init__(self, model: str) -> None:
        self._model = model
        _add_extensions()

    @cached_property
    def categorizer(self) -> Categorizer:
        """Loaded on first use: a saved pipeline brings its own copy, and the path may be gone."""
        return Categorizer.load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        _add_extensions()  # a worker process unpickles the component without running __init__
        for batch in minibatch(docs, batch_size):
            results = self.categorizer.predictions_with_probabilities([doc.text for doc in batch])
            for doc, (prediction, probabilities) in zip(batch, results, strict=True):
                doc.cats.update(probabilities)
                extensions = doc._
                for name, attribute in _EXTENSIONS.items():
                    extensions.set(name, getattr(prediction, attribute))
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.categorizer.save(Path(path, _FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.categorizer = Categorizer.load(Path(path, _FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.categorizer.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.categorizer = Categorizer.from_bytes(data)
        return self


def _add_extensions() -> None:
    for name in _EXTENSIONS:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
