"""Learning algorithms: our perceptron, a model that is already trained, and scikit-learn's."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from featurizers.engine.kernels import Ints
from interview_qa.categorizer import Categorizer
from interview_qa.errors import MissingExtraError
from interview_qa.evaluation.protocol import LearningAlgo, Task, context_of, labels_of, names_of
from interview_qa.evaluation.verdicts import chosen_in, listed
from interview_qa.inputs import all_cores
from interview_qa.perceptron.learning import Settings, train_weights

_FOR_VECTORS = Settings(iterations=50, margin=10, average=True, shuffle=True)


class _VectorAlgo(LearningAlgo, ABC):
    """Reads vectors, indexed vectors and images as one (examples, features) array."""

    @abstractmethod
    def fit_vectors(self, x: Any, train: Task) -> Any:
        """A model with a `predict` method."""

    def best_model_vector_classification(self, train: Task, valid: Task | None) -> Any:
        return self.fit_vectors(_vectors(train), train)

    def predict_vector_classification(self, model: Any, task: Task) -> Any:
        return model.predict(_vectors(task))

    best_model_indexed_vector_classification = best_model_vector_classification
    best_model_indexed_image_classification = best_model_vector_classification
    predict_indexed_vector_classification = predict_vector_classification
    predict_indexed_image_classification = predict_vector_classification


class PerceptronAlgo(_VectorAlgo):
    """`settings` apply to vectors. For questions, `train_options` go to `Categorizer.train`."""

    def __init__(self, settings: Settings = _FOR_VECTORS, *, seed: int = 0, **train_options: Any):
        super().__init__()
        self.settings, self.seed, self.train_options = settings, seed, train_options

    def fit_vectors(self, x: Any, train: Task) -> "_VectorPerceptron":
        return _VectorPerceptron(x, labels_of(train), train.n_classes, self.settings, self.seed)

    def best_model_question_classification(self, train: Task, valid: Task | None) -> Categorizer:
        labels = names_of(train)
        return Categorizer.train(train.questions, labels, seed=self.seed, **self.train_options)

    def predict_question_classification(self, model: Categorizer, task: Task) -> Any:
        """A category that the task lacks is -1, or in a multi-label task has no column."""
        guesses = model.classify_many(task.questions, threads=all_cores(), **context_of(task))
        spelt = list(map(model.find_category, task.categories))
        if np.ndim(task.y) == 2:
            chosen = (set(listed(names)) for names in chosen_in(guesses))
            return [[name in names for name in spelt] for names in chosen]
        numbers = {name: label for label, name in enumerate(spelt) if name is not None}
        return guesses["predicted_category"].map(numbers).fillna(-1)


class FixedModelAlgo(PerceptronAlgo):
    """Measures one categorizer, whatever the training task."""

    def __init__(self, categorizer: Categorizer) -> None:
        super().__init__()
        self.categorizer = categorizer

    def best_model_question_classification(self, train: Task, valid: Task | None) -> Categorizer:
        return self.categorizer


class SklearnAlgo(_VectorAlgo):
    """Fits a clone of any classifier, or what a function returns. For questions, use a Pipeline."""

    def __init__(self, classifier: Any | Callable[[], Any]) -> None:
        super().__init__()
        self.classifier = classifier

    def fit_vectors(self, x: Any, train: Task) -> Any:
        if callable(self.classifier):
            return self.classifier().fit(x, labels_of(train))
        try:
            from sklearn.base import clone
        except ImportError as error:
            raise MissingExtraError("SklearnAlgo", "sklearn") from error
        return clone(self.classifier).fit(x, labels_of(train))

    def best_model_question_classification(self, train: Task, valid: Task | None) -> Any:
        return self.fit_vectors(train.questions, train)

    def predict_question_classification(self, model: Any, task: Task) -> Any:
        return model.predict(task.questions)


class _VectorPerceptron:
    """Centres dense features and brings all to a like scale, so one margin suits any data."""

    def __init__(self, x: Any, y: Ints, n_classes: int, settings: Settings, seed: int) -> None:
        if sparse.issparse(x):
            mean, spread = np.zeros(x.shape[1]), np.ones(x.shape[1])
        else:
            mean, spread = x.mean(axis=0), x.std(axis=0)
            spread = spread + 0.1 * spread.mean() + 1e-12
            x = (x - mean) / spread
        matrix = sparse.csr_array(x, dtype=np.float32)
        self.multi_label = y.ndim == 2
        targets: Any = y.astype(bool) if self.multi_label else y
        weights, bias = train_weights(matrix, targets, n_classes, settings, seed=seed)
        self.weights = weights.dense() / spread[:, None]
        self.bias = bias - mean @ self.weights

    def predict(self, x: Any) -> Any:
        scores = np.asarray(x @ self.weights + self.bias)
        return scores > 0 if self.multi_label else scores.argmax(axis=1)


def _vectors(task: Task) -> Any:
    source = task.all_images if "image" in task.semantics else getattr(task, "all_vectors", None)
    x = task.x if source is None else source
    x = x if sparse.issparse(x) else np.asarray(x)
    x = x if source is None else x[task.idxs]
    return x.reshape(x.shape[0], -1)
