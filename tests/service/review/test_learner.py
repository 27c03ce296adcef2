import pytest

from interview_qa import next_to_label
from interview_qa.errors import InputError
from interview_qa.service.review.learner import Learner

pytestmark = pytest.mark.filterwarnings("ignore::interview_qa.errors.DataWarning")  # few labels

NONE = frozenset()


@pytest.fixture(scope="module")
def learner(built_in, helpdesk):
    return Learner(built_in, helpdesk["question"].tolist(), {})


@pytest.fixture
def labels(helpdesk):
    return [(category,) for category in helpdesk["category"]]


def guess(lesson, position):
    return lesson["answers"][lesson["guesses"][position]]


def test_with_no_labels_the_starting_model_suggests_and_next_to_label_orders(learner):
    nothing = [None] * len(learner.questions)
    lesson = learner.lesson(nothing, NONE)
    chosen = next_to_label(learner.questions, nothing, 50, encoder=None)
    assert (lesson["retrained"], lesson["recall"]) == (False, [])
    assert lesson["order"][: len(chosen)] == chosen
    assert sorted(lesson["order"]) == list(range(len(nothing)))


def test_a_model_of_the_labels_takes_over_and_recall_is_measured(learner, labels):
    lesson = learner.lesson([None, *labels[1:]], NONE)
    assert lesson["retrained"]
    assert guess(lesson, 0) in labels
    assert sum(tested for _, _, tested in lesson["recall"]) == len(labels) - 1
    assert 0.5 < sum(found for _, found, _ in lesson["recall"]) / len(labels) < 1


def test_a_wrong_label_is_disputed_although_the_model_trains_on_it(small, helpdesk, labels):
    learner = Learner(small, helpdesk["question"].tolist(), {})
    wrong = [labels[-1], *labels[1:]]
    assert learner.train(wrong).classify(learner.questions[0]).categories == list(wrong[0])
    assert guess(learner.lesson(wrong, NONE), 0) != wrong[0]


def test_a_better_starting_model_goes_on_suggesting(built_in):
    questions = ["Reverse a linked list.", "Write a binary search.", "How old are you?"]
    questions += ["Are you married?", "Do you have children?", "Code a function to sort words."]
    labels = [("coding",)] * 2 + [("sensitive",)] * 3 + [("coding",)]
    assert not Learner(built_in, questions, {}).lesson(labels, NONE)["retrained"]


def test_unlabelled_and_left_out_rows_are_not_trained_on(learner, labels):
    model = learner.train([None, (), *labels[2:]])
    assert model.was_trained_on(learner.questions[:3]).tolist() == [False, False, True]


def test_a_row_with_two_labels_makes_a_multi_label_model(learner, labels):
    two = [(*label, "urgent") for label in labels[:4]] + labels[4:]
    assert learner.train(two).multi_label
    assert "urgent" in [name for name, _, _ in learner.lesson(two, NONE)["recall"]]


def test_one_category_is_too_few_to_save_but_labelling_goes_on(learner):
    one = [("a",)] * 3 + [None] * (len(learner.questions) - 3)
    assert learner.lesson(one, frozenset({0, 1, 2}))["order"][-3:] == [0, 1, 2]
    with pytest.raises(InputError, match="two categories"):
        learner.train(one)
