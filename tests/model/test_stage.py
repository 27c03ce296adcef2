import numpy as np
import pytest
from hypothesis import given

from interview_qa import Categorizer, FeaturizerError, ModelError
from tests.strategies import texts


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


def shouting(question):
    return {"loud": question.isupper()}


@pytest.fixture(scope="module")
def toned():
    questions = [case(f"is it number {n}") for n in range(30) for case in (str.upper, str.lower)]
    return Categorizer.train(questions, ["angry", "calm"] * 30, featurizers=[shouting])


def test_a_users_featurizer_is_learnt(toned):
    assert toned.featurize("WHY")["shouting:loud"] == 1
    assert [p.category for p in toned.predictions(["WHY", "why"])] == ["angry", "calm"]


def test_a_users_featurizer_is_explained(toned):
    assert toned.explain("WHY").supporting[0].feature == "shouting:loud"


def test_a_users_featurizer_is_required_on_loading(toned):
    toned.save("tone")
    with pytest.raises(ModelError, match="shouting"):
        Categorizer.load("tone")
    assert Categorizer.load("tone", featurizers=[shouting]).classify("WHY") == toned.classify("WHY")


def test_a_featurizer_must_give_numbers():
    with pytest.raises(FeaturizerError, match="must be numbers"):
        Categorizer.train(["Why?", "How?"], ["a", "b"], featurizers=[lambda q: {"x": "y"}])
