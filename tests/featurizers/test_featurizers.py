import dataclasses
import functools
import importlib

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from featurizers.engine import scorer
from featurizers.engine.chunk_cache import ChunkCache
from featurizers.engine.counting import count_features
from featurizers.engine.keys import build_table, look_up
from featurizers.templates import FeatureSpec
from featurizers.text import chunks_of
from featurizers.tokenizer import Language, Tokenizer
from interview_qa import Categorizer, FeaturizerError, TokenizerWarning

pieces = st.sampled_from(
    "can not dont Mr e.g US km 's n't ' ? . , ) ( - : ; ! é ß 5 10 a I".split()
)
chunks = st.lists(
    pieces | st.text("abeKS", min_size=1, max_size=4) | st.text(max_size=2), max_size=4
).map("".join)


@functools.cache
def tokenizers(code):
    return Tokenizer(Language.observe(code)), spacy.blank(code).tokenizer


def remembered(lexicon, text):
    numbers, bounds = lexicon.encode([text])
    return [lexicon.tokens.texts[number] for number in numbers[: bounds[-1]]]


def names(question, code="en"):
    counts = count_features([question], tokenizers(code)[0], FeatureSpec())
    return {counts.names[column] for column in counts.matrix.indices}


@pytest.mark.parametrize("code", ["en", "de", "es", "fr"])
@given(st.lists(chunks, max_size=8))
def test_remembered_tokens_are_spacys(code, parts):
    ours, stock = tokenizers(code)
    lexicon, text = ChunkCache(ours), " ".join(parts)
    expected = [token.lower_ for chunk in chunks_of(text) for token in stock(chunk)]
    assert remembered(lexicon, text) == remembered(lexicon, text) == expected


@pytest.mark.parametrize("code", "en de es fr it pt nl ru el ar fa fi hu tr pl bn ca sv".split())
def test_shortcuts_agree_with_spacy_on_special_cases_and_common_words(code):
    ours, stock = tokenizers(code)
    common = importlib.import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS
    for word in sorted({*stock.rules, *common, "2024"}):
        for chunk in chunks_of(f"{word} {word}? {word}. {word}'s {word.upper()}) {word}:"):
            assert ours.tokens(chunk) == [token.text for token in stock(chunk)], chunk


def test_names_are_readable():
    assert names("What kind of animals eat bamboo?") >= {
        *("word=what", "pair=<start> what", "pair=? <end>", "chars=<ba", "chars=boo>"),
        *("wh=what", "wh_next=what kind", "lead=animals", "phrase=anima"),
    }
    assert names("What is the name of the largest lake in Peru?") >= {
        *("frame=what is the", "head=lake", "after_head=what in", "shape=<title>"),
    }
    assert names("Design a cache") >= {"opening=design", "wh=<none>", "head=cache"}


@pytest.mark.parametrize(
    ("code", "question", "expected"),
    [
        ("de", "Wofür steht Größe?", {"wh=wofür", "chars=röß"}),
        ("es", "¿Cuándo puedes empezar?", {"wh=cuándo", "head=empezar"}),
        ("fr", "Pourquoi l'entreprise ?", {"wh=pourquoi", "head=entreprise"}),
        ("zh", "你为什么来", {"word=你", "pair=为 什"}),
    ],
)
def test_other_languages(code, question, expected):
    assert names(question, code) >= expected


def test_a_language_without_spaces_trains_and_reloads():
    questions = [f"{start}{n}" for n in range(20) for start in ("你为什么想来", "工资是多少")]
    model = Categorizer.train(questions, ["动机", "薪水"] * 20, language="zh")
    assert Categorizer.from_bytes(model.to_bytes()).classify("多少工资").category == "薪水"


@pytest.mark.parametrize("code", ["zz", "English", "os.path"])
def test_an_unknown_language_is_refused(code):
    with pytest.raises(FeaturizerError, match=code):
        Language.observe(code)


def test_a_changed_tokenizer_is_noticed():
    language = dataclasses.replace(tokenizers("en")[0].language, probe=["other"], rules=None)
    with pytest.warns(TokenizerWarning, match="Retrain"):
        Tokenizer(language).tokens("well-known")


@given(st.sets(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 50), max_size=60))
def test_a_table_finds_its_keys_and_no_others(keys):
    present = np.array(sorted(keys - {7}), np.int64)
    table = build_table(present, np.arange(1, len(present) + 1))
    with np.errstate(over="ignore"):
        found = [look_up(table, key) for key in [np.int64(7), *present]]
    assert found == list(range(len(present) + 1))


def test_forgetting_tokens_changes_no_prediction(sample, built_in, monkeypatch):
    expected = built_in.predictions(sample["question"])
    monkeypatch.setattr(scorer, "_MAX_CHUNKS", 200)
    forgetful = Categorizer.load()
    assert [forgetful.classify(question) for question in sample["question"]] == expected
    assert forgetful._model.stages[0]._scorer._memory.lexicon.n_chunks < 400
