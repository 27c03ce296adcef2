import pytest

from interview_qa import Categorizer, DataWarning, evaluate


@pytest.fixture(scope="module")
def unseen(interview, sample):
    return interview[~interview["question"].isin(sample["question"])].iloc[::5]


@pytest.fixture(scope="module")
def five(interview):
    """A small corpus of five categories, other rows of theirs, and strangers."""
    known = interview["category"].isin(
        ["behavioral", "coding", "situational", "case_study", "system_design"]
    )
    corpus = interview[known].groupby("category").sample(45, random_state=0)
    return (
        corpus,
        interview[known].drop(corpus.index)["question"][::20],
        interview[~known]["question"][::50],
    )


def refused(model, questions):
    return model.classify_many(questions)["abstain_reason"].notna().mean()


@pytest.mark.parametrize("target", [0.85, 0.95])
def test_confidence_and_target_precision_hold_on_unseen_rows(sample, unseen, target):
    model = Categorizer.train(
        sample["question"], sample["category"], target_precision=target, overriding=[]
    )
    report = evaluate(model, unseen["question"], unseen["category"])
    assert report.calibration_error < 0.06
    assert report.answered_accuracy == pytest.approx(target, abs=0.04)


def test_a_small_model_refuses_most_strangers_by_default(five):
    corpus, own, strangers = five
    model = Categorizer.train(corpus["question"], corpus["category"])
    assert refused(model, strangers) > 0.55
    assert refused(model, own) < 0.35


def test_a_sample_of_traffic_sets_the_threshold_by_its_strangers(five):
    corpus, own, strangers = five
    clean, mixed = (
        Categorizer.train(corpus["question"], corpus["category"], unlabelled=traffic)
        for traffic in (own, [*own, *strangers])
    )
    assert clean.threshold < mixed.threshold
    assert refused(clean, strangers) < refused(mixed, strangers)


def test_a_target_of_zero_is_never_uncertain(five):
    corpus, *_ = five
    assert (
        Categorizer.train(corpus["question"], corpus["category"], target_precision=0).threshold == 0
    )


def test_a_target_precision_out_of_reach_is_said(sample):
    arbitrary = [f"c{n % 3}" for n in range(300)]
    with pytest.warns(DataWarning, match=r"cannot reach the target precision of 90.0%.*\d%"):
        Categorizer.train(sample["question"][:300], arbitrary)


def test_off_topic_examples_are_rejected_and_are_no_category(helpdesk, small):
    chatter = [
        f"What is the weather like in {month}?" for month in ("May", "June", "July", "March")
    ]
    model = Categorizer.train(helpdesk["question"], helpdesk["category"], off_topic=chatter)
    assert model.categories == small.categories
    assert model.classify("What is the weather like?").abstain_reason == "unfamiliar"
    assert model.classify("Where is my parcel now?").abstain_reason is None


@pytest.mark.parametrize("question", ["How do I bake bread?", "Is there a god?"])
def test_a_small_model_is_not_taken_in_by_familiar_function_words(small, question):
    assert small.classify(question).abstain_reason == "unfamiliar"
