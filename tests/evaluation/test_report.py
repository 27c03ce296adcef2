import json
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from interview_qa import (
    DataWarning,
    cross_validate,
    evaluate,
    read_corpus,
)
from tests.conftest import EXAMPLES

TEST = read_corpus(EXAMPLES / "helpdesk-test.csv")
rows = st.tuples(
    st.sampled_from(TEST["question"].tolist()), st.sampled_from(["account", "billing", "other"])
)


@settings(max_examples=25)
@given(st.lists(rows, max_size=25), st.sampled_from([0.5, 1, 2]))
def test_figures_agree_with_scikit_learn_and_scipy(small, labelled, beta):
    questions, true = zip(("My card?", "billing"), *labelled, strict=True)
    with warnings.catch_warnings(action="ignore"):
        report = evaluate(small, questions, true, beta=beta)
        predicted = small.classify_many(questions)["predicted_category"].tolist()
        names = sorted({*true, *predicted})
        expected = metrics.precision_recall_fscore_support(
            true, predicted, beta=beta, zero_division=np.nan
        )
        np.testing.assert_array_equal(
            report.confusion_matrix, metrics.confusion_matrix(true, predicted)
        )
        assert report.macro_recall == pytest.approx(
            metrics.balanced_accuracy_score(true, predicted)
        )
    np.testing.assert_allclose(
        report.categories.loc[names, ["precision", "recall", "fbeta", "support"]].T, expected
    )
    assert report.accuracy == metrics.accuracy_score(true, predicted)
    assert report.categories["recall"].dropna().is_monotonic_increasing
    billing = json.loads(report.to_json())["categories"]["billing"]
    wilson = binomtest(
        round(billing["recall"] * billing["support"]), billing["support"]
    ).proportion_ci(method="wilson")
    assert (billing["recall_low"], billing["recall_high"]) == pytest.approx(wilson, abs=1e-6)


def test_lopsided_counts_finish_and_a_singleton_is_named(helpdesk):
    corpus = helpdesk.iloc[[*range(10), *range(16, 26), 32, 48, 49]]
    with pytest.warns(DataWarning) as notices:
        report = cross_validate(corpus["question"], corpus["category"])
    assert "Not measurable, having only one distinct question: delivery" in str(notices[0].message)
    figures = report.to_dict()["categories"]
    assert (figures["delivery"]["recall"], figures["returns"]["support"]) == (None, 2)
