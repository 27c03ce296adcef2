import pytest

from interview_qa import DataWarning, InputError, cross_validate, evaluate
from tests.evaluation.conftest import quietly


def test_context_stays_with_its_row_past_rows_that_are_left_out(small, held_out):
    questions, groups = held_out["question"].tolist(), [n // 8 for n in range(len(held_out))]
    labels = ["", *held_out["category"]]
    report = quietly(evaluate, small, ["Why?", *questions], labels, groups=[1, *groups])
    together = small.classify_many(questions, groups=groups)["confidence"].tolist()
    assert report.predictions["confidence"].tolist() == together
    assert together != small.classify_many(questions)["confidence"].tolist()


def test_context_of_the_wrong_length_is_refused(small):
    with pytest.raises(InputError, match="2 questions, but 1 in `groups`"):
        evaluate(small, ["My card?", "My bill?"], ["billing"] * 2, groups=["a"])


def test_groups_that_give_the_labels_away_are_noted(small, held_out):
    with pytest.warns(DataWarning, match="Each group is one whole category"):
        evaluate(
            small, held_out["question"], held_out["category"], groups=held_out["category"] + "!"
        )


def test_each_fold_gets_its_rows_context_and_all_of_an_iterator(helpdesk):
    report = quietly(
        cross_validate,
        helpdesk["question"],
        helpdesk["category"],
        folds=2,
        groups=helpdesk.index,
        off_topic=iter(["Why do cats purr?"]),
    )
    for result in report.results:
        assert (result.task.groups, result.model.record.n_off_topic) == (result.task.rows, 1)


def test_a_model_of_other_categories_is_refused_by_argument_not_flag(small):
    with pytest.raises(InputError, match=r"none of these rows' categories \(x\).*`folds`"):
        evaluate(small, ["Why?"], ["x"])
