import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, FeaturizerError, InputError, ModelError

words = st.sampled_from(
    "why what Tell me about your salary ? ’s kind of the design team SQL".split()
)
texts = st.text(st.characters(exclude_categories=[])) | st.lists(words | st.text(max_size=3)).map(
    " ".join
)


def outcome(prediction):
    return prediction.category, prediction.confidence, prediction.abstain_reason


@given(st.lists(texts, max_size=5))
def test_any_text_gets_one_valid_prediction_alone_or_in_a_batch(built_in, questions):
    table = built_in.classify_many(questions)
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    assert list(rows) == [outcome(built_in.classify(question)) for question in questions]
    assert table["confidence"].between(0, 1).all()
    assert (table["predicted_category"].isna() == (table["abstain_reason"] == "no_words")).all()


@pytest.mark.parametrize("name", ["built_in", "small"])
@given(question=texts)
def test_the_feature_dict_gives_the_kernels_scores(request, name, question):
    categorizer = request.getfixturevalue(name)
    if categorizer.classify(question).category is not None:
        model, features = categorizer._model, categorizer.featurize(question)
        weights = model.stages[0].weights
        rows = weights.text.dense()[model.vectorizer.index.rows_of(list(features))]
        expected = np.array(list(features.values())) @ rows + weights.bias
        np.testing.assert_allclose(
            categorizer._model.stages[0].score([question])[0][0], expected, atol=2e-3
        )


def test_probabilities_are_the_softmax_of_the_scores(small, helpdesk):
    scores, *_ = small._model.stages[0].score(helpdesk["question"].tolist())
    odds = np.exp(scores.astype(float) / small._model.stages[0].calibration.temperature)
    expected = odds / odds.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(small.probabilities(helpdesk["question"]), expected, atol=1e-5)


@pytest.mark.parametrize("question", ["", "  ", "???", None, float("nan"), pd.NA, "\ufeff", "😀"])
def test_no_words(built_in, question):
    assert outcome(built_in.classify(question)) == (None, 0.0, "no_words")
    assert built_in.classify_many([question])["abstain_reason"].tolist() == ["no_words"]


@pytest.mark.parametrize(
    "question", ["xqzv plorb", "When does the pharmacy close?", "Why was my card declined?"]
)
def test_off_topic_text_is_abstained_on_with_a_best_guess(built_in, question):
    prediction = built_in.classify(question)
    assert prediction.abstain_reason == "unfamiliar"
    assert prediction.category in built_in.categories


@pytest.mark.parametrize(
    "typed",
    [
        *("What's next?\n", "What's\xa0next?", "What's\u2009next?", "\ufeffWhat's next?"),
        *(
            "Ｗｈａｔ's next？",
            "What’s next?",
            "What's ne\u200bxt?",
            "What's\0next?",
            "What's next?\ud800",
        ),
    ],
)
def test_ways_of_typing_score_as_the_plain_form(built_in, typed):
    assert outcome(built_in.classify(typed)) == outcome(built_in.classify("What's next?"))


@pytest.mark.parametrize(
    "question", ["Why" + "!" * 9000, "why " * 2000, "(a)" * 3000, "\ufdfa" * 9000], ids=len
)
def test_long_and_repetitive_text(built_in, question):
    assert 0 <= built_in.classify(question).confidence <= 1


def test_too_long_is_refused_alone_and_abstains_in_a_batch(built_in):
    with pytest.raises(InputError, match="10,001 characters"):
        built_in.classify("a" * 10_001)
    table = built_in.classify_many(["why " * 2501, "How old are you?"])
    assert table["abstain_reason"].fillna("").tolist() == ["too_long", ""]


def test_classify_many_takes_any_iterable_and_keeps_an_index(built_in):
    series = pd.Series(["How old are you?", None], index=["x", "x"])
    table = built_in.classify_many(series)
    assert list(table.columns) == ["predicted_category", "confidence", "abstain_reason"]
    assert table.index.equals(series.index)
    for same in (iter(series), series.to_numpy(), tuple(series)):
        assert built_in.classify_many(same).equals(table.reset_index(drop=True))
    assert built_in.classify_many([]).dtypes.equals(table.dtypes)


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ("Why?", "use classify"),
        (pd.DataFrame({"q": ["Why?"]}), "one column"),
        ([b"Why?"], "bytes"),
        (3, "int"),
    ],
)
def test_classify_many_refuses_what_is_no_list_of_questions(built_in, questions, message):
    with pytest.raises(InputError, match=message):
        built_in.classify_many(questions)


def test_top_categories_agree_between_interfaces(built_in):
    top = built_in.top_categories("How do you handle testing?")
    row = built_in.classify_many(["How do you handle testing?"], top=3).iloc[0]
    assert list(top) == row[["predicted_category", "category_2", "category_3"]].tolist()
    assert list(top.values()) == row[["confidence", "confidence_2", "confidence_3"]].tolist()
    assert built_in.top_categories("?") == {}


def test_a_threshold_can_be_changed(built_in):
    question = "How do you handle testing?"
    assert built_in.with_threshold(1).classify(question).abstain_reason == "uncertain"
    assert built_in.with_threshold(0).classify(question).abstain_reason is None


def test_threads_from_a_cold_start_give_the_serial_results(built_in, interview):
    questions = interview["question"].tolist()
    expected = built_in.classify_many(questions)
    assert Categorizer.load().classify_many(questions, threads=8).equals(expected)
    shared, some = Categorizer.load(), questions[::7]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.classify, some)) == built_in.predictions(some)


def test_a_categorizer_can_be_sent_to_another_process(small, python):
    code = (
        "import pickle, sys; print(pickle.loads(bytes.fromhex(input())).classify('Where is it?'))"
    )
    assert python(code, input=pickle.dumps(small).hex()).strip() == str(
        small.classify("Where is it?")
    )


def test_a_few_questions_need_no_heavy_import_and_score_as_when_compiled(built_in, python):
    questions = [
        "Why do you want to work here?",
        "What is SQL?",
        "How would you test a lift, quickly?",
    ]
    code = """
import sys
from interview_qa import Categorizer
print(list(map(Categorizer.load().classify, sys.argv[1:])))
assert not {"numba", "spacy", "pandas"} & set(sys.modules)
"""
    assert python(code, *questions).strip() == str(built_in.predictions(questions))


def test_it_runs_where_numba_cannot_cache(python):
    code = """
import tempfile
def refuse(*args, **kwargs): raise PermissionError
tempfile.TemporaryFile = refuse  # how Numba tries each folder
from interview_qa import Categorizer
print(set(Categorizer.load().classify_many(["How old are you?"] * 500)["predicted_category"]))
"""
    assert python(code, env=os.environ | {"HOME": "/nonexistent"}) == "{'sensitive'}\n"


@given(texts)
def test_contributions_and_bias_sum_to_the_score(built_in, question):
    explanation = built_in.explain(question)
    assert explanation.prediction == built_in.classify(question)
    if explanation.runner_up:
        scores = dict(
            zip(
                built_in.categories, built_in._model.stages[0].score([question])[0][0], strict=False
            )
        )
        total = explanation.bias + sum(c.score for c in explanation.contributions)
        assert total == pytest.approx(explanation.score, abs=1e-4)
        assert total == pytest.approx(scores[explanation.prediction.category], abs=2e-3)
        assert explanation.runner_up_score == pytest.approx(sorted(scores.values())[-2], abs=2e-3)


def test_ngrams_are_gathered_under_their_word(built_in):
    explanation = built_in.explain("Are you pregnnant?")
    assert "word=pregnnant" in [c.feature for c in explanation.supporting[:3]]
    assert not any(c.feature.startswith("chars=") for c in explanation.contributions)
    assert "word=salary" in built_in.strongest_features("logistics", 60)


def shouting(question):
    return {"loud": question.isupper()}


def test_a_users_featurizer_is_learnt_explained_and_required_on_loading():
    questions = [case(f"is it number {n}") for n in range(30) for case in (str.upper, str.lower)]
    model = Categorizer.train(questions, ["angry", "calm"] * 30, featurizers=[shouting])
    assert model.featurize("WHY")["shouting:loud"] == 1
    assert model.explain("WHY").supporting[0].feature == "shouting:loud"
    model.save("tone")
    with pytest.raises(ModelError, match="shouting"):
        Categorizer.load("tone")
    loaded = Categorizer.load("tone", featurizers=[shouting])
    assert [p.category for p in loaded.predictions(["WHY", "why"])] == ["angry", "calm"]
    with pytest.raises(FeaturizerError, match="must be numbers"):
        Categorizer.train(questions, ["a", "b"] * 30, featurizers=[lambda q: {"x": "y"}])
