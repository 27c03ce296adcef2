import numpy as np
import pandas as pd
import pytest

from interview_qa import Categorizer, DataWarning

BOTH = "Where is my parcel? I forgot my password"


def test_every_category_that_applies_is_given_likeliest_first(several):
    prediction = several.classify(BOTH)
    assert set(prediction.categories) == {"account", "delivery"}
    assert prediction.categories == list(several.top_categories(BOTH, 2))
    assert prediction.category == prediction.categories[0]


def test_no_category_may_apply(several):
    prediction = several.classify("Good morning")
    assert (prediction.categories, bool(prediction.abstain_reason)) == ([], True)


def test_the_table_agrees_with_the_predictions(several):
    questions = [BOTH, "", "My card was declined"]
    lists = several.classify_many(questions)["predicted_categories"].tolist()
    assert lists == [several.classify(q).to_dict()["predicted_categories"] for q in questions]


def test_a_single_label_model_has_no_such_column(small):
    assert "predicted_categories" not in {
        *small.classify_many([BOTH]),
        *small.classify(BOTH).to_dict(),
    }


def test_the_threshold_decides_which_apply(several):
    assert len(several.with_threshold(0).classify(BOTH).categories) == 4


def test_it_stays_multi_label_when_saved(several):
    assert Categorizer.from_bytes(several.to_bytes()).classify(BOTH) == several.classify(BOTH)


@pytest.mark.parametrize("kind", [tuple, set, np.array])
def test_any_kind_of_list_serves(pairs, several, kind):
    labels = pd.Series([kind(own) for own in pairs[1]])
    assert Categorizer.train(pairs[0], labels).to_bytes() == several.to_bytes()


def test_none_is_unlabelled_and_an_empty_list_is_not(pairs):
    with pytest.warns(DataWarning, match="Left out 1 of"):
        Categorizer.train([*pairs[0], "Why?"], [*pairs[1], None])


def test_probabilities_are_calibrated(sample):
    rows = sample.sample(frac=1, random_state=0)
    first, second = rows[:-1:2], rows[1::2]
    questions = (first["question"].to_numpy() + " " + second["question"].to_numpy()).tolist()
    labels = list(map(set, zip(first["category"], second["category"], strict=True)))
    model = Categorizer.train(questions[200:], labels[200:], overriding=[])
    chances = model.probabilities(questions[:200]).to_numpy()
    truth = np.array([[name in own for name in model.categories] for own in labels[:200]])
    for low, high in [(0, 0.2), (0.2, 0.8), (0.8, 1)]:
        band = (low <= chances) & (chances <= high)
        assert truth[band].mean() == pytest.approx(chances[band].mean(), abs=0.08)
