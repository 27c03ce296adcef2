"""From labelled questions to a model: featurize, calibrate on held-out rows, fit on all."""

import itertools
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib import metadata

import numpy as np

from featurizers.custom import Featurizer, custom_features, matrix_of, name_of
from featurizers.embedding import Encoder
from featurizers.engine.counting import count_features
from featurizers.engine.kernels import Floats, Ints, expect_work
from featurizers.tokenizer import Language, Tokenizer
from interview_qa.errors import DataWarning
from interview_qa.model.cascade import Cascade, topic_of
from interview_qa.model.model import Model, Stage, TrainingRecord
from interview_qa.perceptron.splits import NEVER_TESTED, assign_folds
from interview_qa.training import calibration
from interview_qa.training.fitting import Examples, fit
from interview_qa.training.training_set import TrainingSet

_N_FOLDS = 5
# Further folds are fitted only until this many rows have been held out.
_ENOUGH_IN_ALL, _ENOUGH_OF_EACH = 1000, 5


@dataclass(frozen=True)
class Options:
    language: str
    seed: int
    target_precision: float
    featurizers: Sequence[Featurizer]
    encoder: Encoder | None


def train_model(
    corpus: TrainingSet, options: Options, progress: Callable[[float], object]
) -> Model:
    expect_work()
    folds = _held_out_folds(corpus, options.seed)
    trainer = _Trainer(corpus, options, len(folds) + 1, progress)
    everything = np.arange(len(corpus.y))
    scored = [trainer.score(trainer.fit(np.setdiff1d(everything, rows)), rows) for rows in folds]
    model = trainer.fit(everything)
    progress(1.0)
    if sum(map(len, folds)) < calibration.MIN_ROWS:
        warnings.warn(
            f"With fewer than {calibration.MIN_ROWS} questions to hold out, the corpus is too "
            "small to calibrate. The model works, but its confidence is rough, and it abstains "
            "only on unfamiliar text.",
            DataWarning,
            stacklevel=3,
        )
    if not folds:
        return model
    by_stage = [
        (np.concatenate([scores for scores, _ in parts]), np.concatenate([f for _, f in parts]))
        for parts in zip(*scored, strict=True)
    ]
    y = corpus.y[np.concatenate(folds)]
    return calibration.calibrated(model, by_stage, y, scarce=corpus.is_scarce)


def _held_out_folds(corpus: TrainingSet, seed: int) -> list[Ints]:
    """The rows of each fold to calibrate on. Off-topic examples always stay in training."""
    fold_of = assign_folds(corpus.y, _N_FOLDS, groups=corpus.fingerprints, seed=seed)
    fold_of[corpus.y == len(corpus.categories)] = NEVER_TESTED
    testable = np.bincount(corpus.y[fold_of != NEVER_TESTED], minlength=len(corpus.categories))
    folds, held = [], np.zeros_like(testable)
    for fold in range(_N_FOLDS):
        if held.sum() >= _ENOUGH_IN_ALL and (held >= np.minimum(testable, _ENOUGH_OF_EACH)).all():
            break
        if len(rows := np.flatnonzero(fold_of == fold)):
            folds.append(rows)
            held += np.bincount(corpus.y[rows], minlength=len(held))
    return folds


class _Trainer:
    """Featurizes a corpus once, and fits uncalibrated models to any of its rows."""

    def __init__(
        self,
        corpus: TrainingSet,
        options: Options,
        n_fits: int,
        progress: Callable[[float], object],
    ) -> None:
        self._corpus, self._options = corpus, options
        self._tokenizer = _tokenizer_for(options.language)
        questions, encoder = corpus.questions, options.encoder
        embedded, passes = itertools.count(1), itertools.count(1)
        head_start = 0.7 if encoder else 0.0  # embedding's usual share of the work

        dicts = [custom_features(q, options.featurizers) for q in questions if options.featurizers]
        self._custom_features = sorted({name for features in dicts for name in features})
        columns = {name: column for column, name in enumerate(self._custom_features)}
        embeddings = None
        if encoder:
            embeddings = encoder.embed(
                questions,
                threads=os.cpu_count() or 1,
                advance=lambda: progress(head_start * next(embedded) / len(questions)),
            )
        self._examples = Examples(
            count_features(questions, self._tokenizer, near=corpus.is_scarce),
            matrix_of(dicts or [{}] * len(questions), columns).astype(np.float32),
            embeddings,
            corpus.y,
            int(corpus.y.max()) + 1,
            corpus.is_scarce,
        )
        n_passes = n_fits * sum(settings.iterations for settings in self._examples.settings)
        self._advance = lambda: progress(head_start + (1 - head_start) * next(passes) / n_passes)
        self._record = self._describe()

    def fit(self, rows: Ints) -> Model:
        options = self._options
        vocabulary, weights = fit(self._examples, rows, options.seed, self._advance)
        calibrations = calibration.uncalibrated([s.margin for s in self._examples.settings])
        return Model(
            self._corpus.categories,
            self._tokenizer.language,
            vocabulary,
            [name_of(featurizer) for featurizer in options.featurizers],
            self._custom_features,
            [Stage(*pair) for pair in zip(weights, calibrations, strict=True)],
            options.encoder.source if options.encoder else None,
            self._centroids(rows),
            np.unique(self._corpus.fingerprints[rows]),
            self._record,
        )

    def score(self, model: Model, rows: Ints) -> list[tuple[Floats, Floats]]:
        """Each stage's scores for these rows, by the same path as any later question."""
        cascade = Cascade(model, self._options.featurizers, tokenizer=self._tokenizer)
        questions = [self._corpus.questions[row] for row in rows]
        scored = [cascade.score(0, questions)]
        if self._examples.embeddings is not None:
            scored.append(cascade.score(1, questions, self._examples.embeddings[rows]))
        return scored

    def _centroids(self, rows: Ints) -> Floats:
        n_categories, embeddings = len(self._corpus.categories), self._examples.embeddings
        if embeddings is None:
            return np.zeros((n_categories, 0), np.float32)
        topics, y = topic_of(embeddings[rows]), self._corpus.y[rows]
        sums = np.stack([topics[y == category].sum(axis=0) for category in range(n_categories)])
        centroids: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return centroids

    def _describe(self) -> TrainingRecord:
        corpus, options = self._corpus, self._options
        *support, n_off_topic = np.bincount(corpus.y, minlength=len(corpus.categories) + 1).tolist()
        return TrainingRecord(
            preset="accurate" if options.encoder else "fast",
            seed=options.seed,
            target_precision=options.target_precision,
            calibrated=False,
            support=support,
            n_off_topic=n_off_topic,
            held_out_support=[0] * len(support),
            held_out_correct=[0] * len(support),
            corpus_digest=corpus.digest(),
            settings={k: float(v) for k, v in asdict(self._examples.settings[-1]).items()},
            versions=_versions(),
        )


@cache
def _tokenizer_for(code: str) -> Tokenizer:
    return Tokenizer(Language.observe(code))


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ("interview-qa", "spacy")}
