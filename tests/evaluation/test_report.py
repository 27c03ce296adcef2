import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from interview_qa import (
    Categorizer,
    DataWarning,
    audit,
    compare,
    cross_validate,
    evaluate,
    read_corpus,
)
from tests.conftest import EXAMPLES

TEST = read_corpus(EXAMPLES / "helpdesk-test.csv")
rows = st.tuples(
    st.sampled_from(TEST["question"].tolist()), st.sampled_from(["account", "billing", "other"])
)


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


def test_comparison_lists_what_was_fixed_and_broken(small, helpdesk):
    swapped = Categorizer.train(
        helpdesk["question"],
        helpdesk["category"].replace({"account": "billing", "billing": "account"}),
    )
    before, after = (
        evaluate(model, TEST["question"], TEST["category"]) for model in (swapped, small)
    )
    changes = compare(before, after)
    assert changes.categories.loc["account"].tolist() == [0, 1, 4, 0, 4]
    assert changes.fixed.loc[0].tolist() == [TEST["question"][0], "account", "billing", "account"]
    assert len(changes.fixed) - len(changes.broken) == round(
        16 * (after.accuracy - before.accuracy)
    )
    assert compare(after, before).broken["question"].equals(changes.fixed["question"])


def test_audit_finds_changed_labels(interview):
    corpus = interview[interview["category"].isin(["behavioral", "coding", "logistics"])].iloc[::3]
    labels = corpus["category"].copy()
    changed = labels.index[::20]
    labels[changed] = labels[changed].map(
        {"behavioral": "coding", "coding": "logistics", "logistics": "behavioral"}
    )
    suspects = audit(corpus["question"], labels).suspects["row"]
    assert changed.isin(suspects).mean() > 0.6
    assert suspects.isin(changed).mean() > 0.8


def test_the_page_leads_from_a_category_or_cell_to_its_mistakes(small, page):
    questions = ["<script>alert(1)</script> my parcel", "Wrong invoice </li>", "Reset my password"]
    with pytest.warns(DataWarning, match="lacks"):
        report = evaluate(small, questions, ["[bold]<b>", "account", "account"])
    assert report.mistakes.loc[1, "misleading_words"][0] == "invoice"
    report.save_html("report.html", "<i>Title")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("report.html").resolve().as_uri())
    assert page.inner_text("h1") == "<i>Title"
    page.click("#categories tr[data-true]")
    assert page.inner_text("aside li:visible").startswith(questions[0])
    page.keyboard.press("Escape")
    page.click("#matrix .cell[data-true=account][data-predicted=billing]")
    assert page.locator("aside li:visible").count() == 1
    assert "invoice" in page.locator("aside li:visible mark").all_inner_texts()
    assert len(requests) == 1

    page.goto("about:blank")
    page.set_content(report._repr_html_())
    assert page.frame_locator("iframe").locator("#categories").inner_text().count("account") == 1
