import pytest

from featurizers.templates import FeatureSpec
from featurizers.vectorizer import Vectorizer, count, tokenizer_for


def names(question, code="en"):
    counts = count([question], tokenizer_for(code), FeatureSpec())
    return {counts.names[column] for column in counts.matrix.indices}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What kind of animals eat bamboo?", {"word=what", "pair=<start> what", "pair=? <end>"}),
        ("What kind of animals eat bamboo?", {"chars=<ba", "chars=boo>", "phrase=anima"}),
        ("What kind of animals eat bamboo?", {"wh=what", "wh_next=what kind", "lead=animals"}),
        ("What is the name of the largest lake in Peru?", {"frame=what is the", "head=lake"}),
        ("What is the largest lake in Peru?", {"after_head=what in", "shape=<title>"}),
        ("Design a cache", {"opening=design", "wh=<none>", "head=cache"}),
    ],
)
def test_names_are_readable(question, expected):
    assert names(question) >= expected


@pytest.mark.parametrize(
    ("code", "question", "expected"),
    [
        ("de", "Wofür steht Größe?", {"wh=wofür", "chars=röß"}),
        ("es", "¿Cuándo puedes empezar?", {"wh=cuándo", "head=empezar"}),
        ("fr", "Pourquoi l'entreprise ?", {"wh=pourquoi", "head=entreprise"}),
        ("zh", "你为什么来", {"word=你", "pair=为 什"}),
    ],
)
def test_other_languages_have_their_own_features(code, question, expected):
    assert names(question, code) >= expected


def test_letter_groups_have_the_specs_sizes():
    counts = count(["Größe"], tokenizer_for("de"), FeatureSpec(ngram_sizes=(2, 6)))
    groups = {counts.names[i][6:] for i in counts.matrix.indices if "chars=" in counts.names[i]}
    assert groups == {"<g", "gr", "rö", "öß", "ße", "e>", "<größe", "größe>"}


def test_a_rare_word_weighs_more_than_a_common_one():
    vectorizer = Vectorizer.fit(["Why us?", "Why now?", "Why not?"])
    (features,) = vectorizer.features(["Why us?"])
    assert features["word=us"] > features["word=why"] > 0
