import os

import pytest

from interview_qa import Categorizer, DataWarning
from tests.conftest import EXAMPLES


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


def test_progress_rises_to_one(helpdesk):
    heard = []
    Categorizer.train(helpdesk["question"], helpdesk["category"], progress=heard.append)
    assert heard == sorted(heard)
    assert (heard[0] < 0.1, heard[-1]) == (True, 1)
