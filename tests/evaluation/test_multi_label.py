import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from interview_qa import (
    Categorizer,
    KFold,
    PerceptronAlgo,
    SklearnAlgo,
    Task,
    compare,
    cross_validate,
    evaluate,
    question_task,
)
from tests.evaluation.conftest import quietly

WORDS = {"pay": "salary", "place": "office", "time": "hours"}
LISTS = [[], ["pay"], ["place"], ["time"], ["pay", "place"], ["pay", "time"], ["place", "time"]] * 6
QUESTIONS = [
    f"{('What about', 'Tell me of', 'How about')[n % 3]} {' and '.join(map(WORDS.get, own))} q{n}?"
    for n, own in enumerate(LISTS)
]
# Right; one missed; one added; one taken for another.
ASKED = [
    "What about salary and office?",
    "How about salary?",
    "How about hours?",
    "Tell me of office?",
]
TRUE = [["pay", "place"], ["pay", "time"], [], ["time"]]


@pytest.fixture(scope="module")
def model():
    return quietly(Categorizer.train, QUESTIONS, LISTS)


@pytest.fixture(scope="module")
def report(model):
    return evaluate(model, ASKED, TRUE)


def test_figures_agree_with_scikit_learn(model, report):
    binarizer = MultiLabelBinarizer(classes=list(WORDS))
    true = binarizer.fit_transform(TRUE)
    chosen = binarizer.fit_transform(model.classify_many(ASKED)["predicted_categories"])
    np.testing.assert_allclose(
        report.categories.loc[list(WORDS), ["precision", "recall", "fbeta", "support"]].T,
        metrics.precision_recall_fscore_support(true, chosen),
    )
    assert report.accuracy == metrics.accuracy_score(true, chosen) == 1 - report.results[0].loss
    assert json.loads(report.to_json())["micro_f1"] == metrics.f1_score(
        true, chosen, average="micro"
    )


def test_a_single_label_report_has_no_micro_f1(small, held_out):
    assert "micro_f1" not in evaluate(small, held_out["question"], held_out["category"]).to_dict()


def test_a_confusion_may_lack_either_side(report):
    pairs = {(c["category"], c["predicted_category"]) for c in report.to_dict()["confusions"]}
    assert pairs == {("time", None), (None, "time"), ("time", "place")}


def test_plain_labels_measure_a_multi_label_model(model):
    report = evaluate(model, ASKED[:2], ["Pay", "Pay"])
    assert (report.accuracy, report.micro_f1) == (0.5, 0.8)


def test_lists_measure_a_single_label_model(small):
    report = evaluate(small, ["I forgot my password"], [["account", "billing"]])
    assert report.categories["recall"].to_dict() == {"billing": 0, "account": 1}


def test_cross_validation_tests_every_row():
    report = quietly(cross_validate, QUESTIONS, LISTS, folds=3)
    assert report.predictions["category"].sort_index().tolist() == LISTS
    assert report.micro_f1 > 0.9


@given(st.lists(st.sets(st.sampled_from("abcd")), min_size=1, max_size=10))
def test_a_row_goes_untested_only_as_a_labels_one_example(lists):
    lists = [*lists, {"e"}, {"e"}]
    task = question_task([f"Why {n}?" for n in range(len(lists))], lists)
    tested = {row for _, test in KFold(task, 2).splits() for row in test.rows}
    once = {name for name in "abcd" if sum(name in own for own in lists) == 1}
    assert tested >= {row for row, own in enumerate(lists) if not own & once}


@pytest.mark.parametrize("algo", [PerceptronAlgo(), SklearnAlgo(OneVsRestClassifier(LinearSVC()))])
def test_the_protocol_learns_rows_of_flags(algo):
    x = np.random.default_rng(0).normal(size=(200, 2))
    task = Task("vector_classification", x=x, y=x > 0, n_classes=2)
    assert max(KFold(task, 2).protocol(algo).losses) < 0.15


def test_a_comparison_counts_missed_and_added_labels(model, report):
    changes = compare(report, evaluate(model.with_threshold(0), ASKED, TRUE))
    assert changes.fixed["category"].tolist() == ["time", "time"]
    assert changes.categories["broken"].to_dict() == {"pay": 2, "place": 2, "time": 1}
    assert changes.micro_f1_before == report.micro_f1
    assert json.loads(json.dumps(changes.to_dict()))["fixed"][0]["before"] == ["pay"]


def test_thresholds_give_exactly_their_precision_and_recall_of_labels(model):
    questions, lists = [*QUESTIONS, "Why q1?", "Why salary?"], [*LISTS, ["pay", "other"], ["pay"]]
    table = quietly(evaluate, model, questions, lists).thresholds
    assert table["threshold"].min() > 0  # at 0, every label would apply
    for _, threshold, found, precision in table.itertuples():
        chosen = model.with_threshold(threshold).classify_many(questions)["predicted_categories"]
        hits = sum(len({*true} & {*own}) for true, own in zip(lists, chosen, strict=True))
        assert (found, precision) == (hits / sum(map(len, lists)), hits / sum(map(len, chosen)))


def test_the_page_opens_what_a_label_missed_and_where_it_was_added(report, page):
    page.set_content(report.to_html(comparison=compare(report, report)))
    assert "micro F1 on 4 questions" in page.inner_text(".headline")
    page.click("#categories [data-true=time]")
    assert page.inner_text("#count") == "2 questions."
    page.click("#close")
    page.get_by_role("button", name="(none) → time").click()
    assert page.inner_text("#panel li").startswith("How about hours?")
