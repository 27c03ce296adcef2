"""Why a model chose a category: each feature's share of the score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from featurizers.custom import custom_features
from featurizers.engine.counting import count_features
from featurizers.engine.kernels import Floats
from featurizers.templates import GROUPS, WEIGHTS
from featurizers.weighting import rarity, weigh
from interview_qa.model.cascade import Cascade
from interview_qa.model.model import Model
from interview_qa.prediction import Prediction

EMBEDDING = "sentence embedding"


@dataclass(frozen=True)
class Contribution:
    feature: str  # "word=salary" includes that word's character n-grams
    score: float  # added to the category's score
    runner_up_score: float

    @property
    def lead(self) -> float:
        """How much it favours the category over the runner-up."""
        return self.score - self.runner_up_score


@dataclass(frozen=True)
class Explanation:
    """`bias` and the contributions' scores sum to `score`; likewise for the runner-up."""

    prediction: Prediction
    score: float = 0.0
    bias: float = 0.0
    runner_up: str | None = None
    runner_up_score: float = 0.0
    runner_up_bias: float = 0.0
    contributions: tuple[Contribution, ...] = ()  # the most favourable first

    @property
    def supporting(self) -> list[Contribution]:
        return [c for c in self.contributions if c.lead > 0]

    @property
    def opposing(self) -> list[Contribution]:
        return [c for c in reversed(self.contributions) if c.lead < 0]

    def to_dict(self) -> dict[str, Any]:
        figures = {name: value for name, value in asdict(self).items() if name != "prediction"}
        return self.prediction.to_dict() | figures | {"words": self.leads_by_word()}

    def leads_by_word(self) -> dict[str, float]:
        """Each word's lead, with that of each pair shared between its two words."""
        leads: dict[str, float] = defaultdict(float)
        for contribution in self.contributions:
            template, _, text = contribution.feature.partition("=")
            if template in ("word", "pair"):
                words = [word for word in text.split() if word not in ("<start>", "<end>")]
                for word in words:
                    leads[word] += contribution.lead / len(words)
        return dict(sorted(leads.items(), key=lambda item: -item[1]))


def text_features(cascade: Cascade, questions: Sequence[str]) -> Iterator[dict[str, float]]:
    """Each question's features by name, whether or not the model has weights for them."""
    vocabulary = cascade.model.vocabulary
    counts = count_features(questions, cascade.tokenizer, near=vocabulary.near)
    frequencies = np.append(0, vocabulary.frequencies)[vocabulary.rows_of(counts.names)]
    rarities = rarity(frequencies, counts.templates, vocabulary.n_questions)
    values = weigh(counts.matrix, rarities, counts.templates)
    for start, stop in zip(values.indptr, values.indptr[1:], strict=False):
        columns = values.indices[start:stop]
        order = np.argsort(counts.templates[columns], kind="stable")
        names = [counts.names[column] for column in columns[order].tolist()]
        yield dict(zip(names, values.data[start:stop][order].tolist(), strict=True))


def explain(
    cascade: Cascade,
    questions: Sequence[str],
    predictions: Sequence[Prediction],
    rivals: Sequence[int | None],
) -> list[Explanation]:
    """Each prediction against its rival's column; where that is None, against the runner-up."""
    model, explanations = cascade.model, []
    stages, all_features = cascade.stages_of(questions), text_features(cascade, questions)
    for question, prediction, rival, stage, features in zip(
        questions, predictions, rivals, stages, all_features, strict=True
    ):
        if prediction.category is None:
            explanations.append(Explanation(prediction))
            continue
        names, parts = _parts(cascade, stage, question, features)
        bias = model.stages[stage].weights.bias
        scores = (parts.sum(axis=0, dtype=float) + bias)[: len(model.categories)]
        best = model.categories.index(prediction.category)
        others = np.where(np.arange(len(scores)) == best, -np.inf, scores)
        second = int(others.argmax()) if rival is None else rival
        explanations.append(
            Explanation(
                prediction,
                float(scores[best]),
                float(bias[best]),
                model.categories[second],
                float(scores[second]),
                float(bias[second]),
                _gather(names, parts[:, [best, second]].tolist()),
            )
        )
    return explanations


def _parts(
    cascade: Cascade, stage: int, question: str, features: dict[str, float]
) -> tuple[list[str], Floats]:
    """Feature names, and what each adds to each column's score."""
    weights, names = cascade.model.stages[stage].weights, list(features)
    values = np.array(list(features.values()), np.float32)
    parts = [values[:, None] * weights.text[cascade.model.vocabulary.rows_of(names)]]
    for name, value in custom_features(question, cascade.featurizers).items():
        if name in cascade.custom_rows:
            names.append(name)
            parts.append(value * weights.custom[cascade.custom_rows[name]])
    if stage and cascade.encoder:
        names.append(EMBEDDING)
        parts.append(cascade.encoder.embed([question]) @ weights.embedding)
    return names, np.vstack(parts)


def _gather(names: list[str], parts: list[list[float]]) -> tuple[Contribution, ...]:
    """Share each n-gram's part among the words that hold it."""
    words = {name: f"<{name.removeprefix('word=')}>" for name in names if name.startswith("word=")}
    scores: dict[str, float] = defaultdict(float)
    rival_scores: dict[str, float] = defaultdict(float)
    for name, (score, rival_score) in zip(names, parts, strict=True):
        if score or rival_score:
            ngram = name.removeprefix("chars=")
            owners = [name] if ngram == name else [w for w, text in words.items() if ngram in text]
            for owner in owners:
                scores[owner] += score / len(owners)
                rival_scores[owner] += rival_score / len(owners)
    gathered = [Contribution(name, score, rival_scores[name]) for name, score in scores.items()]
    return tuple(sorted(gathered, key=lambda contribution: -contribution.lead))


def strongest_features(model: Model, column: int, n: int) -> dict[str, float]:
    """By what a feature typically adds in the fast stage, times the log of how often it occurs.

    N-grams mean little alone, and are left out.
    """
    weights, vocabulary = model.stages[0].weights, model.vocabulary
    templates = vocabulary.templates
    # Before scaling, a typical question's words are about as long as four unknown ones.
    scales = np.array([0.5 / vocabulary.rarities[0], 0, 1])[GROUPS[templates]]
    values = vocabulary.rarities[1:] * WEIGHTS[templates] * scales
    of_text = weights.text[1:, column] * values * np.log1p(vocabulary.frequencies)
    strengths = np.append(of_text, weights.custom[:, column])
    names = model.vocabulary.names + model.custom_features
    return {names[i]: float(strengths[i]) for i in np.argsort(-strengths)[:n] if strengths[i] > 0}
