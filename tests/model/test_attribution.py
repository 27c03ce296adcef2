import numpy as np
import pytest
from hypothesis import given

from tests.strategies import texts


@given(texts)
def test_contributions_and_bias_sum_to_the_score(built_in, question):
    explanation = built_in.explain(question)
    assert explanation.prediction == built_in.classify(question)
    total = explanation.bias + sum(c.score for c in explanation.contributions)
    assert total == pytest.approx(explanation.score, abs=1e-4)


@given(texts)
def test_the_explained_scores_are_the_models_own(small, question):
    explanation = small.explain(question)
    second, best = np.sort(small._model.stages[0].score([question]).scores[0])[-2:]
    assert (explanation.score, explanation.runner_up_score) == pytest.approx(
        (best, second), abs=2e-3
    )


def test_a_question_is_explained_alike_alone_and_among_others(built_in, sample):
    questions = [*sample["question"][::60], "", "?"]
    for among, question in zip(built_in.explain_many(questions), questions, strict=True):
        assert among.leads_by_word() == pytest.approx(
            built_in.explain(question).leads_by_word(), abs=1e-4
        )


def test_a_rival_can_be_named(built_in):
    (explanation,) = built_in.explain_many(["Why us?"], against=["System Design"])
    assert explanation.runner_up == "system_design"


def test_a_notebook_shows_the_question_as_text(built_in):
    assert "&lt;script&gt;" in built_in.explain("Why <script> us?")._repr_html_()


def test_ngrams_are_gathered_under_their_word(built_in):
    explanation = built_in.explain("Are you pregnnant?")
    assert "word=pregnnant" in [c.feature for c in explanation.supporting[:3]]
    assert not any(c.feature.startswith("chars=") for c in explanation.contributions)


def test_a_categorys_strongest_features_are_its_telling_words(small):
    assert "word=parcel" in small.strongest_features("delivery", 10)
