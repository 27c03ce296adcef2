import dataclasses
import importlib
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from featurizers import tokenizer
from featurizers.tokenizer import Language, Tokenizer
from interview_qa import Categorizer, FeaturizerError, TokenizerWarning
from tests.featurizers.conftest import messy_chunks, spacys_tokens, tokenizers


@pytest.mark.parametrize("code", ["en", "de", "es", "el"])
@given(st.lists(messy_chunks, max_size=8).map(" ".join))
def test_tokens_of_messy_text_are_spacys(code, text):
    assert tokenizers(code)[0].tokens(text) == spacys_tokens(code, text)


@pytest.mark.parametrize("code", "en de es fr it pt ru el ar tr pl".split())
def test_special_cases_and_common_words_are_cut_as_spacy_cuts_them(code):
    ours, stock = tokenizers(code)
    common = importlib.import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS
    for word in sorted({*stock.rules, *common, "2024"})[::5]:
        text = f"{word} {word}? {word}. {word}'s ({word.upper()}) x/{word}:"
        assert ours.tokens(text) == spacys_tokens(code, text), word


def test_a_model_with_rules_needs_no_spacy(python, small):
    code = """
import sys
from interview_qa import Categorizer
tokenizer = Categorizer.load(sys.argv[1]).vectorizer.tokenizer
print(*tokenizer.tokens("(naïve-C++)"), "spacy" in sys.modules)
"""
    assert python(code, small.save("model")).split() == ["(", "naïve", "-", "C++", ")", "False"]


def test_damaged_rules_are_a_plain_error():
    language = tokenizers("en")[0].language
    damaged = dataclasses.replace(language, rules=dataclasses.replace(language.rules, url="("))
    with pytest.raises(FeaturizerError, match="rules are damaged"):
        Tokenizer(damaged).tokens("well-known")


def test_a_changed_spacy_is_noticed_by_a_model_without_rules():
    language = dataclasses.replace(tokenizers("en")[0].language, probe=["other"], rules=None)
    with pytest.warns(TokenizerWarning, match="Retrain"):
        Tokenizer(language).tokens("well-known")


def test_a_three_letter_code_is_the_same_language():
    assert Language.observe("deu") == tokenizers("de")[0].language
    assert "warum" in Language.observe("deu").grammar["wh"]


@pytest.mark.parametrize("code", ["zz", "English", "os.path"])
def test_an_unknown_language_is_refused(code):
    with pytest.raises(FeaturizerError, match=code):
        Language.observe(code)


def test_a_language_without_spaces_trains_and_reloads():
    questions = [f"{start}{n}" for n in range(20) for start in ("你为什么想来", "工资是多少")]
    model = Categorizer.train(questions, ["动机", "薪水"] * 20, language="zh")
    assert Categorizer.from_bytes(model.to_bytes()).classify("多少工资").category == "薪水"


@pytest.fixture
def handed_to_spacy(monkeypatch):
    """Thai and Japanese need further packages, so a stand-in records what they would get."""
    texts = []

    def record(text):
        texts.append(text)
        return [SimpleNamespace(text=text[:3])]

    record.vocab = SimpleNamespace(strings=[])
    monkeypatch.setattr(tokenizer, "_load_spacy", lambda code: record)
    unspaced = Tokenizer(Language.observe("th"))

    def hand(question):
        unspaced.tokens("ready")
        texts.clear()
        return unspaced.tokens(question), texts

    return hand


def test_thai_reaches_spacy_uncut_and_keeps_sara_am(handed_to_spacy):
    question = "ทำไมคุณถึงอยากทำงานที่นี่" * 4
    assert handed_to_spacy(question) == (["ทำไ"], [question])


def test_long_japanese_reaches_spacy_in_whole_sentences_that_it_can_take(handed_to_spacy):
    _, passages = handed_to_spacy("\u337fで働きますか。" * 1200)
    assert "".join(passages) == "株式会社で働きますか。" * 1200
    assert all(text.endswith("。") and len(text.encode()) < 49_149 for text in passages)
