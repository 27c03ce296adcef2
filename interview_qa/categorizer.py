"""Train, load, save and ask a question classifier."""

import operator
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from corpora.atomic import replacing
from corpora.labels import label_key
from featurizers.custom import Featurizer, custom_features, name_of
from featurizers.embedding import DEFAULT_ENCODER, Encoder
from featurizers.text import MAX_QUESTION_LENGTH, has_words
from interview_qa.errors import InputError, ModelError
from interview_qa.inputs import as_list, as_question, as_texts, index_of
from interview_qa.model.cascade import Cascade
from interview_qa.model.decision import TOO_LONG, Decisions
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.prediction import Prediction, columns_of, predictions_of, table_of
from interview_qa.storage import model_file
from interview_qa.storage.container import Location, read_file
from interview_qa.storage.locations import DEFAULT_MODEL, find_model, place_for_model

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from interview_qa.model.explanation import Explanation

Preset = Literal["fast", "accurate"]
Result = TypeVar("Result")

DEFAULT_TARGET_PRECISION = 0.9
_BLOCK = 2048  # questions scored at a time


class Categorizer:
    """Make one with `load` or `train`. Threads may share it, and processes may be sent it."""

    def __init__(self, cascade: Cascade) -> None:
        self._cascade, self._model = cascade, cascade.model

    @classmethod
    def train(
        cls,
        questions: Iterable[object],
        categories: Iterable[object],
        *,
        preset: Preset = "fast",
        language: str = "en",
        seed: int = 0,
        target_precision: float = DEFAULT_TARGET_PRECISION,
        off_topic: Iterable[object] = (),
        featurizers: Sequence[Featurizer] = (),
        encoder: Location | None = None,
        progress: Callable[[float], object] = lambda share: None,
    ) -> "Categorizer":
        """Learn from every row, and calibrate on rows held out from a first fit.

        The model abstains as needed for its answers to reach `target_precision`, and on text
        like the `off_topic` examples. `progress` hears what share of the work is done.
        """
        from interview_qa.training.trainer import Options, train_model
        from interview_qa.training.training_set import TrainingSet

        _check_options(preset, seed, target_precision, featurizers, encoder)
        corpus = TrainingSet.of(questions, categories, off_topic)
        embedder = Encoder(str(encoder or DEFAULT_ENCODER)) if preset == "accurate" else None
        options = Options(language, int(seed), float(target_precision), featurizers, embedder)
        return cls(Cascade(train_model(corpus, options, progress), tuple(featurizers), embedder))

    @classmethod
    def load(
        cls,
        model: Location = DEFAULT_MODEL,
        *,
        featurizers: Sequence[Featurizer] = (),
        encoder: Location | None = None,
    ) -> "Categorizer":
        """Open a built-in name, a name in classifier_models/, or a path.

        A file holds no code, so pass the `featurizers` that it was trained with. `encoder` says
        where the model's encoder is now, if it has moved.
        """
        path = find_model(model)
        return cls._assemble(model_file.from_bytes(read_file(path), path), featurizers, encoder)

    @classmethod
    def from_bytes(cls, data: bytes, featurizers: Sequence[Featurizer] = ()) -> "Categorizer":
        return cls._assemble(model_file.from_bytes(data, "The data"), featurizers, None)

    @classmethod
    def _assemble(
        cls, model: Model, featurizers: Sequence[Featurizer], encoder: Location | None
    ) -> "Categorizer":
        given = sorted(map(name_of, featurizers))
        if given != sorted(model.featurizers):
            raise ModelError(
                f"The model was trained with the featurizers {model.featurizers}, but got {given}. "
                "In Python, pass the same ones: Categorizer.load(model, featurizers=[...])."
            )
        embedder = None if model.encoder is None else Encoder(str(encoder or model.encoder))
        model = replace(model, encoder=embedder.source) if embedder else model
        return cls(Cascade(model, tuple(featurizers), embedder))

    def save(self, model: Location) -> Path:
        """Write to a name in classifier_models/, or to a path, and return the file's path."""
        path = place_for_model(model)
        with replacing(path) as file:
            file.write(self.to_bytes())
        return path

    def to_bytes(self) -> bytes:
        return model_file.to_bytes(self._model)

    def __reduce__(self) -> tuple[Any, ...]:
        return Categorizer.from_bytes, (self.to_bytes(), self._cascade.featurizers)

    def __repr__(self) -> str:
        return f"<Categorizer: {len(self.categories)} categories, {self.record.preset} preset>"

    @property
    def categories(self) -> tuple[str, ...]:
        return self._model.categories

    @property
    def language(self) -> str:
        return self._model.language.code

    @property
    def record(self) -> TrainingRecord:
        return self._model.record

    @property
    def threshold(self) -> float:
        """The confidence below which the model abstains as uncertain."""
        return self._model.stages[-1].calibration.min_confidence

    def with_threshold(self, threshold: float) -> "Categorizer":
        """A copy that abstains below another confidence."""
        if not 0 <= threshold <= 1:
            raise InputError(f"A threshold lies between 0 and 1, but got {threshold}.")
        cascade = self._cascade
        model = self._model.with_threshold(float(threshold))
        return Categorizer(Cascade(model, cascade.featurizers, cascade.encoder))

    def classify(self, question: str) -> Prediction:
        questions = [as_question(question)]
        return predictions_of(questions, self._cascade.decide(questions), self.categories)[0]

    def classify_many(
        self, questions: Iterable[object], *, top: int = 1, threads: int = 1
    ) -> "pd.DataFrame":
        """One row per question: predicted_category, confidence and abstain_reason.

        `top=3` adds category_2, confidence_2, category_3 and confidence_3.
        """
        n_categories = len(self.categories)
        blocks = self._in_blocks(
            questions, lambda _, decisions: columns_of(decisions, n_categories, top), threads
        )
        return table_of(blocks, self.categories, index_of(questions))

    def predictions(self, questions: Iterable[object]) -> list[Prediction]:
        """As `classify_many`, but as objects."""
        blocks = self._in_blocks(questions, partial(predictions_of, categories=self.categories))
        return [prediction for block in blocks for prediction in block]

    def predictions_with_probabilities(
        self, questions: Iterable[object]
    ) -> list[tuple[Prediction, dict[str, float]]]:
        def finish(texts: list[str], decisions: Decisions) -> list[tuple[Prediction, Any]]:
            rows = decisions.probabilities.tolist()
            chances = [dict(zip(self.categories, row, strict=False)) for row in rows]
            return list(
                zip(predictions_of(texts, decisions, self.categories), chances, strict=True)
            )

        return [pair for block in self._in_blocks(questions, finish) for pair in block]

    def probabilities(self, questions: Iterable[object]) -> "pd.DataFrame":
        """A column per category. What a row lacks of 1 is the chance that it is off topic."""
        import pandas as pd

        blocks = self._in_blocks(questions, lambda _, decisions: decisions.probabilities)
        values = np.concatenate(blocks, dtype=float)[:, : len(self.categories)]
        return pd.DataFrame(values, index_of(questions), list(self.categories), copy=False)

    def top_categories(self, question: str, n: int = 3) -> dict[str, float]:
        """The likeliest categories and their probabilities, in order."""
        ((prediction, chances),) = self.predictions_with_probabilities([as_question(question)])
        ranked = sorted(chances.items(), key=lambda item: -item[1]) if prediction.category else []
        return {category: round(chance, 6) for category, chance in ranked[:n]}

    def featurize(self, question: str) -> dict[str, float]:
        from interview_qa.model.explanation import text_features

        question, cascade = as_question(question), self._cascade
        (features,) = text_features(cascade, [question])
        if cascade.encoder:
            (vector,) = cascade.encoder.embed([question]).tolist()
            features |= {f"embedding={position}": value for position, value in enumerate(vector)}
        return features | custom_features(question, cascade.featurizers)

    def word_rarities(self, question: str) -> dict[str, float]:
        """Each word's inverse document frequency in the training questions."""
        tokenizer, vocabulary = self._cascade.tokenizer, self._model.vocabulary
        words = [token.lower() for token in tokenizer.tokens(question) if has_words(token)]
        rows = vocabulary.rows_of([f"word={word}" for word in words])
        return dict(zip(words, vocabulary.rarities[rows].tolist(), strict=True))

    def explain(self, question: str) -> "Explanation":
        return self.explain_many([as_question(question)])[0]

    def explain_many(
        self, questions: Iterable[object], *, against: Iterable[str | None] | None = None
    ) -> list["Explanation"]:
        """`against` names, for each question, a category to take as the runner-up."""
        from interview_qa.model.explanation import explain

        texts = as_texts(as_list(questions))
        rivals = [None] * len(texts) if against is None else as_list(against)
        columns = {rival: self._column_of(rival) for rival in set(filter(None, rivals))}
        cut = [text[:MAX_QUESTION_LENGTH] for text in texts]
        return explain(self._cascade, cut, self.predictions(texts), list(map(columns.get, rivals)))

    def strongest_features(self, category: str, n: int = 20) -> dict[str, float]:
        from interview_qa.model.explanation import strongest_features

        return strongest_features(self._model, self._column_of(category), n)

    def was_trained_on(self, questions: Iterable[object]) -> "NDArray[np.bool_]":
        """Whether each question, or a copy of it, was among the training rows."""
        from interview_qa.training.copies import fingerprints

        return np.isin(fingerprints(as_texts(as_list(questions))), self._model.fingerprints)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {label_key(name): column for column, name in enumerate(self.categories)}

    def _column_of(self, category: str) -> int:
        if (column := self._columns.get(label_key(str(category)))) is None:
            raise InputError(
                f"The model has no category {category!r}. It has: {', '.join(self.categories)}."
            )
        return column

    def _in_blocks(
        self,
        questions: Iterable[object],
        finish: Callable[[list[str], Decisions], Result],
        threads: int = 1,
    ) -> list[Result]:
        if threads < 1:
            raise InputError(f"threads must be at least 1, but got {threads}.")
        values = as_list(questions)
        size = 64 if self._cascade.encoder else _BLOCK

        def run(start: int) -> Result:
            texts = as_texts(values[start : start + size])
            if max(map(len, texts), default=0) <= MAX_QUESTION_LENGTH:
                return finish(texts, self._cascade.decide(texts))
            decisions = self._cascade.decide([text[:MAX_QUESTION_LENGTH] for text in texts])
            decisions.reasons[[len(text) > MAX_QUESTION_LENGTH for text in texts]] = TOO_LONG
            return finish(texts, decisions)

        starts = range(0, max(len(values), 1), size)
        if min(threads, len(starts)) == 1:
            return list(map(run, starts))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(run, starts))


def _check_options(
    preset: str,
    seed: int,
    target_precision: float,
    featurizers: Sequence[Featurizer],
    encoder: Location | None,
) -> None:
    if preset not in ("fast", "accurate"):
        raise InputError(f"There is no preset {preset!r}. Use fast or accurate.")
    if encoder is not None and preset != "accurate":
        raise InputError("Only the accurate preset uses an encoder.")
    if not 0 <= operator.index(seed) < 2**63:
        raise InputError(f"A seed is a whole number from 0 up, but got {seed}.")
    if not 0 <= target_precision <= 1:
        raise InputError(f"A target precision lies between 0 and 1, but got {target_precision}.")
    names = [name_of(featurizer) for featurizer in featurizers]
    if len(set(names)) < len(names):
        raise InputError(f"Each featurizer needs a name of its own, but got {names}.")
