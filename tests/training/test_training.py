import os

import pytest

from corpora.options import ReadOptions
from interview_qa import Categorizer, CorpusWarning, DataWarning, InputError, evaluate, read_corpus
from interview_qa.files.merging import built_in_off_topic, merge_corpora
from tests.conftest import EXAMPLES

ODD_LABELS = ["NA", "None", "null", "no", "007", "Culture fit", "C++ / design", "Führung"]


@pytest.fixture(scope="module")
def unseen(interview, sample):
    return interview[~interview["question"].isin(sample["question"])].iloc[::5]


def test_labels_survive_reading_training_saving_and_the_report(tmp_path):
    rows = [
        f"Question {n} on {'abcdefgh'[k] * 5}?,{label}"
        for k, label in enumerate(ODD_LABELS)
        for n in range(5)
    ]
    (tmp_path / "odd.csv").write_text("\n".join(["question,category", *rows]), "utf-8")
    corpus = read_corpus("odd.csv")
    Categorizer.train(corpus["question"], corpus["category"]).save("odd")
    model = Categorizer.load("odd")
    assert set(model.categories) == set(ODD_LABELS)
    with pytest.warns(DataWarning, match="trained on 40 of these 40"):
        report = evaluate(model, corpus["question"].str.upper(), corpus["category"])
    assert {
        name: row["recall"] for name, row in report.to_dict()["categories"].items()
    } == dict.fromkeys(ODD_LABELS, 1)


def test_spellings_are_unified_and_incomplete_rows_are_named(helpdesk):
    questions = [*helpdesk["question"], "Why?", None, "Where?", "How?", "When?"]
    labels = [*helpdesk["category"], None, "billing", " BILLING ", 0, "0"]
    with (
        pytest.warns(CorpusWarning, match="'BILLING' as 'billing'"),
        pytest.warns(DataWarning, match="rows 53, 54"),
    ):
        model = Categorizer.train(questions, labels)
    assert model.categories == ("0", "account", "billing", "delivery", "returns")
    assert model.record.support == [2, 16, 17, 16, 5]


@pytest.mark.parametrize(
    ("questions", "labels", "options", "message"),
    [
        (["Why?", "How?"], ["a", "a"], {}, "at least two"),
        ([], [], {}, "No row"),
        (["Why?"], ["a", "b"], {}, "1 questions but 2"),
        ([f"Why {n}?" for n in range(2001)], range(2001), {}, "wrong column"),
        (["Why?", "How?"], ["a", "b"], {"preset": "best"}, "no preset"),
        (["Why?", "How?"], ["a", "b"], {"target_precision": 95}, "between 0 and 1"),
    ],
)
def test_unusable_corpora_are_refused(questions, labels, options, message):
    with pytest.raises(InputError, match=message):
        Categorizer.train(questions, labels, **options)


def test_a_tiny_corpus_says_so_and_still_works():
    with pytest.warns(DataWarning, match="too small to calibrate"):
        model = Categorizer.train(["Where is my parcel?", "Reset my password"], ["post", "login"])
    assert not model.record.calibrated
    predictions = model.predictions(["my password please", "xqzv plorb"])
    assert (predictions[0].category, predictions[0].abstain_reason) == ("login", None)
    assert predictions[1].abstain_reason == "unfamiliar"


def test_a_rare_category_is_not_drowned(interview):
    common, rare = (
        interview[interview["category"] == name]["question"] for name in ("technical", "behavioral")
    )
    model = Categorizer.train(
        [*common[::10][:200], *rare[::50][:5]], ["common"] * 200 + ["rare"] * 5
    )
    assert (model.classify_many(rare[1::2])["predicted_category"] == "rare").mean() > 0.4
    assert (model.classify_many(common[1::2])["predicted_category"] == "common").mean() > 0.9


@pytest.mark.parametrize("target", [0.85, 0.95])
def test_confidence_and_target_precision_hold_on_unseen_rows(sample, unseen, target):
    model = Categorizer.train(sample["question"], sample["category"], target_precision=target)
    fresh = unseen[~model.was_trained_on(unseen["question"])]
    report = evaluate(model, fresh["question"], fresh["category"])
    assert report.accuracy > 0.7
    assert report.calibration_error < 0.06
    assert report.answered_accuracy == pytest.approx(target, abs=0.04)
    assert Categorizer.from_bytes(model.to_bytes()).threshold == model.threshold


def test_off_topic_examples_are_rejected_and_are_no_category(helpdesk, small):
    chatter = [
        f"What is the weather like in {month}?" for month in ("May", "June", "July", "March")
    ]
    model = Categorizer.train(helpdesk["question"], helpdesk["category"], off_topic=chatter)
    assert model.categories == small.categories
    assert model.classify("What is the weather like?").abstain_reason == "unfamiliar"
    assert model.classify("Where is my parcel now?").abstain_reason is None


def test_training_twice_gives_identical_bytes(python):
    code = """
import hashlib, sys
from interview_qa import Categorizer, read_corpus
corpus = read_corpus(sys.argv[1])
model = Categorizer.train(corpus["question"], corpus["category"])
print(hashlib.sha256(model.to_bytes()).hexdigest())
"""
    first, second = (
        python(code, EXAMPLES / "helpdesk.csv", env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_the_users_label_wins_and_a_new_category_is_not_off_topic(tmp_path, interview, helpdesk):
    taken = interview["question"][0]
    mine = helpdesk[["question", "category"]].copy()
    mine.loc[len(mine)] = taken.upper(), "mine"
    mine.to_csv("mine.csv", index=False)
    with pytest.warns(DataWarning, match=r"another label to row \w+\.txt:\d+, and wins"):
        merged = merge_corpora(["mine.csv", "interview"], ReadOptions())
    assert merged.categories[merged.questions.str.upper() == taken.upper()].to_dict() == {
        "mine.csv:55": "mine"
    }
    dropped = set(read_corpus("interview", split="off_topic")["question"]) - set(
        built_in_off_topic(merged)
    )
    assert any("parcel" in text for text in dropped)


@pytest.mark.parametrize("question", ["How do I bake bread?", "Is there a god?"])
def test_a_small_model_is_not_taken_in_by_familiar_function_words(small, question):
    assert small.classify(question).abstain_reason == "unfamiliar"
