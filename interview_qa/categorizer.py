"""Train, load, save and ask a question classifier."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from corpora.atomic import replacing
from featurizers.custom import Featurizer
from featurizers.embedding import Encoder
from featurizers.text import has_words
from featurizers.vectorizer import Vectorizer as Vectorizer
from interview_qa.errors import InputError
from interview_qa.inputs import as_list, as_question, as_texts, index_of, one_for_each
from interview_qa.model.batches import in_blocks
from interview_qa.model.context import Context
from interview_qa.model.decision import NO_CATEGORY
from interview_qa.model.model import Model, TrainingRecord
from interview_qa.model.one_question import predict_one
from interview_qa.model.verdicts import Verdicts, table_of
from interview_qa.prediction import Prediction
from interview_qa.storage import model_file
from interview_qa.storage.container import Location, read_file
from interview_qa.storage.locations import DEFAULT_MODEL, find_model, place_for_model

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from interview_qa.model.explanation import Explanation

Preset = Literal["fast", "accurate"]

DEFAULT_TARGET_PRECISION = 0.9


class Categorizer:
    """Sorts questions into categories. Make one with `load` or `train`.

    Threads may share it, and processes may be sent it.
    """

    def __init__(self, model: Model) -> None:
        self._model = model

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
        unlabelled: Iterable[object] | None = None,
        descriptions: Mapping[str, str | None] | Iterable[str] | None = None,
        min_recall: Mapping[str, float] | None = None,
        overriding: Iterable[str] | None = None,
        candidate_asks: Iterable[str] | None = None,
        featurizers: Sequence[Featurizer] = (),
        encoder: Location | None = None,
        progress: Callable[[float], object] = lambda share: None,
    ) -> "Categorizer":
        """Learn from every row, and calibrate on rows held out from a first fit.

        - `categories`: one for each question. Lists of them make a multi-label model.
        - `preset`: "accurate" adds a sentence embedding from `encoder`, a folder or a Hub model.
        - `target_precision`: the share of its answers that the model should get right.
        - `off_topic`: examples of text to refuse.
        - `unlabelled`: a sample of real traffic, from which the model learns what to refuse. With
          `descriptions`, the questions to sort, as are then any whose category is None.
        - `descriptions`: a name or a sentence for each category. They need no labelled rows.
        - `min_recall`: the held-out recall that some categories must reach, at the others' cost.
        - `overriding`: categories that win if any sentence or clause has them. By default,
          `sensitive` if there is such a category.
        - `candidate_asks`: the categories that `asked_by="candidate"` leaves, and "interviewer"
          rules out. By default, `for_employer` if there is such a category.
        - `featurizers`: functions from a question to a dict of further features.
        - `progress`: hears what share of the work is done.
        """
        from interview_qa.training.recipe import Recipe, described
        from interview_qa.training.trainer import train_model
        from interview_qa.training.training_set import LabelledRows

        recipe = Recipe(
            preset=preset,
            language=language,
            seed=seed,
            target_precision=target_precision,
            off_topic=off_topic,
            unlabelled=() if unlabelled is None else unlabelled,
            descriptions={} if descriptions is None else described(descriptions),
            min_recall=min_recall or {},
            overriding=overriding,
            candidate_asks=candidate_asks,
            featurizers=featurizers,
            encoder=encoder,
        )
        labelled = LabelledRows.of(questions, categories, list(recipe.descriptions))
        return cls(train_model(labelled, recipe, progress))

    def distil(
        self,
        unlabelled: Iterable[object],
        *,
        min_recall: Mapping[str, float] | None = None,
        progress: Callable[[float], object] = lambda share: None,
    ) -> "Categorizer":
        """A fast model that learns from this one's labels for some questions, and needs no encoder.

        Give it as many questions as you have, the labelled ones included. `min_recall` is as
        in `train`, and is measured against this model's labels.
        """
        from interview_qa.training.distilling import distil

        return Categorizer(distil(self._model, unlabelled, min_recall or {}, progress))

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
        return cls(model_file.from_bytes(read_file(path), path, featurizers, encoder))

    @classmethod
    def from_bytes(cls, data: bytes, featurizers: Sequence[Featurizer] = ()) -> "Categorizer":
        """Open a model file that is in memory."""
        return cls(model_file.from_bytes(data, "The data", featurizers))

    def save(self, model: Location) -> Path:
        """Write to a name in classifier_models/, or to a path, and return the file's path."""
        path = place_for_model(model)
        with replacing(path) as file:
            file.write(self.to_bytes())
        return path

    def to_bytes(self) -> bytes:
        """The model file, in memory."""
        return model_file.to_bytes(self._model)

    def __reduce__(self) -> tuple[Any, ...]:
        custom = self.vectorizer.custom
        return Categorizer.from_bytes, (self.to_bytes(), custom.featurizers if custom else ())

    def __repr__(self) -> str:
        notes = f"{self.record.preset} preset" + ", multi-label" * self.multi_label
        notes += ", confidence unmeasured" * (not self.record.calibrated)
        return f"<Categorizer: {len(self.categories)} categories, {notes}>"

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories' names, in order."""
        return self._model.categories.names

    @property
    def multi_label(self) -> bool:
        """Whether a question may have several categories."""
        return self._model.decision == "several"

    @property
    def overriding(self) -> tuple[str, ...]:
        """The categories that win if any sentence or clause has them."""
        return self._model.categories.overriding

    @property
    def candidate_asks(self) -> tuple[str, ...]:
        """The categories that a candidate asks, and an interviewer does not."""
        return self._model.categories.candidate_asks

    @property
    def language(self) -> str:
        """spaCy's code for the model's language."""
        return self.vectorizer.tokenizer.language.code

    @property
    def vectorizer(self) -> Vectorizer:
        """What turns this model's questions into features."""
        return self._model.vectorizer

    @property
    def encoder(self) -> Encoder | None:
        """The sentence encoder of an accurate model."""
        return self.vectorizer.encoder

    @property
    def record(self) -> TrainingRecord:
        """How the model was trained, and how it did on held-out rows."""
        return self._model.record

    @property
    def threshold(self) -> float:
        """The confidence below which the model abstains, or one of several labels is left out."""
        return self._model.threshold

    def with_threshold(self, threshold: float) -> "Categorizer":
        """A copy that abstains below another confidence."""
        if not 0 <= threshold <= 1:
            raise InputError(f"A threshold lies between 0 and 1, but got {threshold}.")
        return Categorizer(self._model.with_threshold(float(threshold)))

    def find_category(self, name: object) -> str | None:
        """The model's spelling of a category, or None if it has no such category."""
        return self._model.categories.find(name)

    def classify(self, question: str, *, asked_by: str | None = None) -> Prediction:
        """One question's category. `asked_by` is "interviewer" or "candidate", if known."""
        if asked_by is None:
            return predict_one(self._model, as_question(question))
        return self.predictions([as_question(question)], asked_by=asked_by)[0]

    def classify_many(
        self,
        questions: Iterable[object],
        *,
        top: int = 1,
        threads: int = 1,
        asked_by: object = None,
        groups: object = None,
    ) -> "pd.DataFrame":
        """One row per question: predicted_category, confidence and abstain_reason.

        A Series keeps its index. `top=3` adds category_2, confidence_2 and so on, and a
        multi-label model adds predicted_categories. `asked_by` and `groups` take one value, or
        one for each question; questions of the same group inform each other.
        """
        finish = partial(Verdicts.columns, top=top)
        blocks = in_blocks(self._model, questions, finish, asked_by, groups, threads)
        return table_of(blocks, self.categories, index_of(questions))

    def predictions(
        self,
        questions: Iterable[object],
        *,
        threads: int = 1,
        asked_by: object = None,
        groups: object = None,
    ) -> list[Prediction]:
        """As `classify_many`, but as objects. It is the quicker for a few questions."""
        blocks = in_blocks(self._model, questions, Verdicts.predictions, asked_by, groups, threads)
        return [prediction for block in blocks for prediction in block]

    def predictions_with_probabilities(
        self, questions: Iterable[object], *, asked_by: object = None, groups: object = None
    ) -> list[tuple[Prediction, dict[str, float]]]:
        """Each prediction, with every category's probability."""

        def finish(verdicts: Verdicts) -> list[tuple[Prediction, dict[str, float]]]:
            rows = verdicts.decisions.probabilities.tolist()
            chances = [dict(zip(self.categories, row, strict=False)) for row in rows]
            return list(zip(verdicts.predictions(), chances, strict=True))

        blocks = in_blocks(self._model, questions, finish, asked_by, groups)
        return [pair for block in blocks for pair in block]

    def probabilities(
        self, questions: Iterable[object], *, asked_by: object = None, groups: object = None
    ) -> "pd.DataFrame":
        """A column per category.

        What a single-label model's row lacks of 1 is the chance that the question is off topic.
        """
        import pandas as pd

        blocks = in_blocks(
            self._model, questions, lambda v: v.decisions.probabilities, asked_by, groups
        )
        values = np.concatenate(blocks, dtype=float)[:, : len(self.categories)]
        return pd.DataFrame(values, index_of(questions), list(self.categories), copy=False)

    def top_categories(self, question: str, n: int = 3) -> dict[str, float]:
        """The likeliest categories and their probabilities, in order."""
        ((prediction, chances),) = self.predictions_with_probabilities([as_question(question)])
        ranked = sorted(chances.items(), key=lambda item: -item[1]) if prediction.category else []
        return {category: round(chance, 6) for category, chance in ranked[:n]}

    def featurize(self, question: str) -> dict[str, float]:
        """The question's features by name, whether or not the model has weights for them."""
        return self.vectorizer.features([as_question(question)])[0]

    def word_rarities(self, question: str) -> dict[str, float]:
        """Each word's inverse document frequency in the training questions."""
        tokenizer, index = self.vectorizer.tokenizer, self.vectorizer.index
        words = [token.lower() for token in tokenizer.tokens(question) if has_words(token)]
        rows = index.rows_of([f"word={word}" for word in words])
        return dict(zip(words, index.rarities[rows].tolist(), strict=True))

    def explain(self, question: str, *, asked_by: str | None = None) -> "Explanation":
        """What each feature, and the context, did for the category and for the runner-up."""
        return self.explain_many([as_question(question)], asked_by=asked_by)[0]

    def explain_many(
        self,
        questions: Iterable[object],
        *,
        against: Iterable[str | None] | None = None,
        asked_by: object = None,
        groups: object = None,
    ) -> list["Explanation"]:
        """`against` names, for each question, a category to take as the runner-up."""
        from interview_qa.model.attribution import explain

        verdicts = Verdicts.joined(in_blocks(self._model, questions, lambda block: block))
        n_questions, column = len(verdicts.questions), self._model.categories.column
        names = one_for_each(against, n_questions, "against")
        rivals = np.array([column(name) if name else NO_CATEGORY for name in names], np.int64)
        return explain(verdicts, Context.of(asked_by, groups, n_questions), rivals)

    def strongest_features(self, category: str, n: int = 20) -> dict[str, float]:
        """The features that do most for a category, with their strengths."""
        from interview_qa.model.attribution import strongest_features

        return strongest_features(self._model, self._model.categories.column(category), n)

    def was_trained_on(self, questions: Iterable[object]) -> "NDArray[np.bool_]":
        """Whether each question, or a copy of it, was among the training rows."""
        from interview_qa.training.copies import fingerprints

        return np.isin(fingerprints(as_texts(as_list(questions))), self._model.fingerprints)
