import numpy as np
import pandas as pd
import pytest


def test_probabilities_are_the_softmax_of_the_scores(small, helpdesk):
    scores, *_ = small._model.stages[0].score(helpdesk["question"].tolist())
    odds = np.exp(scores.astype(float) / small._model.stages[0].calibration.temperature)
    expected = odds / odds.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(small.probabilities(helpdesk["question"]), expected, atol=1e-5)


NOTHING = {
    "question": "",
    "predicted_category": None,
    "confidence": 0,
    "abstain_reason": "no_words",
}


@pytest.mark.parametrize("question", ["", "  ", "???", None, float("nan"), pd.NA, "\ufeff", "😀"])
def test_no_words(built_in, question):
    assert built_in.classify(question).to_dict() | {"question": ""} == NOTHING
    assert built_in.classify_many([question])["abstain_reason"].tolist() == ["no_words"]


def test_a_threshold_can_be_changed(built_in):
    question = "How do you handle testing?"
    assert built_in.with_threshold(1).classify(question).abstain_reason == "uncertain"
    assert built_in.with_threshold(0).classify(question).abstain_reason is None


@pytest.mark.parametrize(
    "question", ["xqzv plorb", "When does the pharmacy close?", "Why was my card declined?"]
)
def test_off_topic_text_is_abstained_on_with_a_best_guess(built_in, question):
    prediction = built_in.classify(question)
    assert prediction.abstain_reason == "unfamiliar"
    assert prediction.category in built_in.categories
