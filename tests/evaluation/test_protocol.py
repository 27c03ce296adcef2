import copy
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from interview_qa import (
    HoldOut,
    InputError,
    KFold,
    LearningAlgo,
    LearningCurve,
    PerceptronAlgo,
    SklearnAlgo,
    Task,
    TrainTest,
    question_task,
)
from interview_qa.perceptron.splits import assign_folds, hold_out

IRIS, DIGITS = datasets.load_iris(), datasets.load_digits()
TASKS = [
    Task("vector_classification", x=IRIS.data, y=IRIS.target, n_classes=3),
    Task(
        "indexed_vector_classification",
        all_vectors=IRIS.data,
        all_labels=IRIS.target,
        idxs=np.arange(20, 150),
        n_classes=3,
    ),
    Task(
        "indexed_image_classification",
        all_images=DIGITS.images[..., None],
        all_labels=DIGITS.target,
        idxs=range(900),
        n_classes=10,
    ),
]


@pytest.mark.parametrize("make_algo", [PerceptronAlgo, lambda: SklearnAlgo(LinearSVC())])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.semantics)
def test_every_semantics_is_learnt_and_the_view_is_unchanged(task, make_algo):
    view, algo = KFold(task, 4), make_algo()
    before = copy.deepcopy(vars(task))
    assert view.protocol(algo) is algo
    assert len(algo.losses) == 4
    assert np.mean(algo.losses) < 0.08
    np.testing.assert_equal(vars(view.task), before)


@pytest.mark.filterwarnings("ignore::interview_qa.DataWarning")  # a tenth of the rows is few
def test_questions_with_either_learner_and_a_learning_curve(sample):
    task = question_task(sample["question"], sample["category"])
    curve = LearningCurve(task, shares=[0.1, 1]).protocol(PerceptronAlgo())
    assert curve.losses[1] < curve.losses[0] - 0.1
    assert [sum(result.model.record.support) for result in curve.results] == pytest.approx(
        [0.075 * len(sample), 0.75 * len(sample)], abs=3
    )
    baseline = HoldOut(task).protocol(SklearnAlgo(make_pipeline(TfidfVectorizer(), LinearSVC())))
    assert baseline.results[0].task.questions == curve.results[0].task.questions
    assert baseline.losses[0] < 0.4


def test_a_semantics_of_the_users_own():
    class Parity(LearningAlgo):
        def best_model_counting(self, train, valid):
            return {number % 2: label for number, label in zip(train.numbers, train.y, strict=True)}

        def predict_counting(self, model, task):
            return [model[number % 2] for number in task.numbers]

    view = TrainTest(
        Task("counting", numbers=[1, 2], y=[1, 0]),
        Task("counting", numbers=[3, 4, 5, 7], y=[1, 0, 1, 0]),
    )
    assert view.protocol(Parity()).losses == [0.25]
    with pytest.raises(InputError, match="does not know the semantics 'counting'"):
        view.protocol(PerceptronAlgo())


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.integers(2, 6), st.integers(0, 9))
def test_splits_are_even_and_leave_every_class_in_training(labels, k, seed):
    y = np.array(labels)
    folds, held = assign_folds(y, k, seed=seed), hold_out(y, 0.25, seed=seed)
    for label, size in Counter(labels).items():
        if size == 1:
            assert (folds[y == label], held[y == label]) == (-1, False)
        else:
            assert np.ptp(np.bincount(folds[y == label], minlength=k)) <= 1
            assert 0 < held[y == label].sum() < size


@pytest.mark.parametrize("make_view", [KFold, HoldOut, LearningCurve])
def test_copies_stay_on_one_side(make_view):
    questions = [form.format(n) for n in range(40) for form in ("Why {}?", "why  {} ?", "WHY {}")]
    task = question_task(questions, [n // 3 % 2 for n in range(120)])
    for train, test in make_view(task).splits():
        assert test.rows
        assert not {row // 3 for row in train.rows} & {row // 3 for row in test.rows}


def test_every_attribute_with_an_entry_a_row_is_split():
    y = np.arange(6) % 2
    whole = {"all_notes": list("abcdef"), "title": "abcdef", "sizes": [1, 2]}
    task = Task("mine", y=y, weights=np.arange(6.0), ids=list(range(6)), **whole)
    for part in next(KFold(task, 3).splits()):
        assert len(part.ids) < 6
        assert (part.weights.tolist(), part.y.tolist()) == (part.ids, y[part.ids].tolist())
        assert vars(part).items() >= whole.items()
