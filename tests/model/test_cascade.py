import os
import shutil
from pathlib import Path

import pytest

from featurizers.embedding import DEFAULT_ENCODER, Encoder, find_encoder
from interview_qa import Categorizer, FeaturizerError


@pytest.fixture(scope="module")
def accurate():
    return Categorizer.load("interview-accurate")


def test_the_embedding_knows_words_that_training_never_saw(helpdesk, small):
    model = Categorizer.train(helpdesk["question"], helpdesk["category"], preset="accurate")
    questions = [
        "Package shipment delayed",
        "Login credentials rejected",
        "Overcharged; unexpected fees",
    ]
    assert [p.category for p in model.predictions(questions)] == ["delivery", "account", "billing"]
    assert Categorizer.from_bytes(model.to_bytes()).predictions(questions) == model.predictions(
        questions
    )


def test_only_unsure_questions_are_embedded(accurate, monkeypatch):
    embedded, embed = [], Encoder._embed
    monkeypatch.setattr(
        Encoder, "_embed", lambda self, text: embedded.append(text) or embed(self, text)
    )
    accurate.classify_many(["Tell me about a time you failed.", "", "Explain zymurgy"])
    assert embedded == ["Explain zymurgy"]


def test_a_question_scores_alike_alone_in_a_batch_and_explained(accurate):
    questions = [
        "Explain zymurgy",
        "xqzv plorb",
        "Pay?",
        "why " * 2000,
        "Odd\ud800 one",
        "?",
    ]
    predictions = accurate.predictions(questions)
    assert predictions == list(map(accurate.classify, questions))
    assert predictions[1].abstain_reason is not None
    assert accurate.classify("When does the pharmacy close?").abstain_reason is not None
    explanation = accurate.explain(questions[0])
    assert "sentence embedding" in [c.feature for c in explanation.contributions]
    scores, _ = accurate._model.stages[1].score(questions[:1])[:2]
    assert explanation.score == pytest.approx(scores[0, :13].max(), abs=1e-2)


def test_an_encoder_in_a_folder_can_move(helpdesk):
    files = find_encoder(DEFAULT_ENCODER)
    Path("encoder").mkdir()
    shutil.copy(files.tokenizer, "encoder/tokenizer.json")
    shutil.copy(files.network, "encoder/model.onnx")
    model = Categorizer.train(
        helpdesk["question"], helpdesk["category"], preset="accurate", encoder="encoder"
    )
    model.save("mine")
    Path("encoder").rename("moved")
    with pytest.raises(FeaturizerError, match="no encoder folder"):
        Categorizer.load("mine")
    assert Categorizer.load("mine", encoder="moved").classify("Lost it") == model.classify(
        "Lost it"
    )


def test_offline_without_the_encoder_is_a_plain_error(python, tmp_path):
    code = """
import logging, sys
from interview_qa import Categorizer, FeaturizerError
logging.basicConfig(stream=sys.stdout)
try: Categorizer.load("interview-accurate")
except FeaturizerError as error: print(error)
"""
    output = python(code, env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)})
    assert "Downloading the encoder" in output
    assert "Offline, use the fast preset" in output
