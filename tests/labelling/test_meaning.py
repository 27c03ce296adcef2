import sys

import pytest

from interview_qa import DataWarning, FeaturizerError
from interview_qa.labelling import meaning
from interview_qa.labelling.meaning import find_encoder

ENGLISH = ["Why do you want to work here?"]


def test_auto_takes_the_encoder_for_english():
    assert find_encoder("auto", ENGLISH, "en").width == 768


@pytest.mark.parametrize(
    ("questions", "language"), [(ENGLISH, "de"), (["Warum möchten Sie hier arbeiten?"], "en")]
)
def test_auto_goes_by_words_for_other_languages(questions, language):
    assert find_encoder("auto", questions, language) is None


def test_auto_goes_by_words_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert find_encoder("auto", ENGLISH, "en") is None


def test_auto_says_so_if_the_encoder_cannot_be_fetched(monkeypatch):
    def offline(self):
        raise FeaturizerError("Cannot download the encoder.")

    monkeypatch.setattr(meaning.Encoder, "__init__", offline)
    with pytest.warns(DataWarning, match="by words.*Cannot download"):
        assert find_encoder("auto", ENGLISH, "en") is None


def test_a_named_encoder_must_be_there():
    with pytest.raises(FeaturizerError, match="no encoder folder"):
        find_encoder("missing", ENGLISH, "en")
