"""Run a model's stages: the fast one for all, the embedding only where that one is unsure."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from featurizers.custom import Featurizer, custom_features, matrix_of
from featurizers.embedding import Encoder
from featurizers.engine.kernels import Floats, Ints
from featurizers.engine.scorer import Scorer
from featurizers.tokenizer import Tokenizer
from interview_qa.errors import ModelError
from interview_qa.model.decision import UNFAMILIAR, Decisions, decide
from interview_qa.model.model import Model


class Cascade:
    def __init__(
        self,
        model: Model,
        featurizers: Sequence[Featurizer] = (),
        encoder: Encoder | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if encoder and encoder.width != len(model.stages[-1].weights.embedding):
            raise ModelError(f"The encoder {encoder.source} is not the one the model learnt from.")
        self.model, self.featurizers, self.encoder = model, featurizers, encoder
        self.tokenizer = tokenizer or Tokenizer(model.language)
        self._scorers = [
            Scorer(self.tokenizer, model.vocabulary, stage.weights.text, stage.weights.bias)
            for stage in model.stages
        ]

    def decide(self, questions: Sequence[str]) -> Decisions:
        decisions = self._decide_at(0, questions)
        if self.encoder and len(rows := passed_on(decisions)):
            unsure = [questions[row] for row in rows]
            decisions.overrule(rows, self._decide_at(1, unsure, self.encoder.embed(unsure)))
        return decisions

    def stages_of(self, questions: Sequence[str]) -> Ints:
        """Which stage has the last word on each question."""
        stages = np.zeros(len(questions), np.int64)
        if self.encoder:
            stages[passed_on(self._decide_at(0, questions))] = 1
        return stages

    def score(
        self, stage: int, questions: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """One stage's scores, and how familiar it finds each question."""
        weights = self.model.stages[stage].weights
        scores, familiarity = self._scorers[stage].score(questions)
        if self.featurizers:
            dicts = [custom_features(question, self.featurizers) for question in questions]
            scores += matrix_of(dicts, self.custom_rows) @ weights.custom
        if embeddings is not None:
            # Row by row: a matrix product rounds differently in batches of different sizes.
            for row, vector in enumerate(embeddings):
                scores[row] += vector @ weights.embedding
                familiarity[row] = (self.model.centroids @ topic_of(vector)).max()
        return scores, familiarity

    @cached_property
    def custom_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.model.custom_features)}

    def _decide_at(
        self, stage: int, questions: Sequence[str], embeddings: Floats | None = None
    ) -> Decisions:
        scores, familiarity = self.score(stage, questions, embeddings)
        model = self.model
        return decide(scores, familiarity, len(model.categories), model.stages[stage].calibration)


def passed_on(decisions: Decisions) -> Ints:
    """The questions that have words, but that a stage did not answer."""
    return np.flatnonzero(decisions.reasons >= UNFAMILIAR)


def topic_of(embeddings: Floats) -> Floats:
    """The half of each embedding that says what a question is about, at length 1."""
    topics = embeddings[..., : embeddings.shape[-1] // 2]
    unit: Floats = topics / np.linalg.norm(topics, axis=-1, keepdims=True)
    return unit
