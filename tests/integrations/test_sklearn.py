import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

from interview_qa import QuestionClassifier


def test_scikit_learn(sample):
    x, y = sample["question"], sample["category"]
    with pytest.raises(NotFittedError):
        QuestionClassifier().predict(x)
    assert clone(QuestionClassifier(seed=3)).seed == 3
    pipeline = make_pipeline(
        FunctionTransformer(lambda texts: texts.str.lower()), QuestionClassifier()
    )
    assert cross_val_score(pipeline, x, y, cv=3).min() > 0.55
    search = GridSearchCV(QuestionClassifier(), {"seed": [0, 1]}, cv=2, scoring="neg_log_loss").fit(
        x, y
    )
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert (
        best.predict(x.to_frame()).tolist()
        == best.categorizer_.classify_many(x)["predicted_category"].tolist()
    )


@pytest.mark.parametrize("labels", [[10, 2], ["A", "a"], [True, False]])
def test_scikit_learn_labels_come_back_as_they_went(helpdesk, labels):
    x, y = helpdesk["question"][:32], np.repeat(labels, 16)
    classifier = QuestionClassifier().fit(x, y)
    np.testing.assert_array_equal(classifier.predict(x), y)
    assert classifier.predict_proba([""]).tolist() == [[0.5, 0.5]]


def test_a_failed_refit_leaves_the_classifier_as_it_was(helpdesk):
    classifier = QuestionClassifier().fit(helpdesk["question"], helpdesk["category"])
    with pytest.raises(ValueError, match="two categories"):
        classifier.fit(["Why?", "How?"], ["a", "a"])
    assert classifier.predict(["Where is my parcel?"]).tolist() == ["delivery"]


def test_a_matrix_of_flags_gives_one_back(pairs):
    flags = MultiLabelBinarizer().fit_transform(pairs[1])
    assert (QuestionClassifier().fit(pairs[0], flags).predict(pairs[0]) == flags).mean() > 0.98
