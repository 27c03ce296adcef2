import pytest

from interview_qa import Categorizer, DataWarning, InputError


@pytest.fixture(scope="module")
def few(sample):
    return sample.groupby("category").sample(8, random_state=0)


@pytest.fixture(scope="module")
def student(few, sample):
    teacher = Categorizer.train(
        few["question"], few["category"], preset="accurate", target_precision=0.5
    )
    return teacher.distil(sample["question"])


def test_the_student_beats_a_fast_model_of_the_same_labels(student, few, interview):
    plain = Categorizer.train(few["question"], few["category"], target_precision=0.5)
    rows = interview[5::12]
    taught, untaught = (
        (model.classify_many(rows["question"])["predicted_category"] == rows["category"]).mean()
        for model in (student, plain)
    )
    assert taught > untaught + 0.05


def test_the_student_needs_no_encoder(student):
    assert (student.encoder, student.record.preset, student.record.distilled) == (
        None,
        "fast",
        True,
    )


def test_the_student_keeps_the_overriding_categories(student):
    assert student.overriding == ("sensitive",)


def test_a_multi_label_teacher_has_a_multi_label_student(several, pairs):
    assert several.distil(pairs[0]).multi_label


def test_a_category_without_questions_is_named(small, helpdesk):
    with pytest.warns(DataWarning, match="too few questions to teach these categories: returns"):
        small.distil(helpdesk["question"][helpdesk["category"] != "returns"])


def test_nothing_to_teach_is_an_error(small):
    with pytest.raises(InputError, match="nothing to teach"):
        small.distil(["xqzv plorb", ""])


def test_the_students_recall_can_be_raised(small, helpdesk):
    record = small.distil(helpdesk["question"], min_recall={"returns": 1}).record
    assert record.held_out_correct_unshifted[-1] < record.held_out_correct[-1] == 5
