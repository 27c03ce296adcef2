import zlib

import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from featurizers.placeholders import LEAST_DIGITS, suspicion, with_placeholders
from featurizers.templates import FeatureSpec
from featurizers.vectorizer import count, tokenizer_for
from interview_qa import Categorizer

PRIVATE = {
    "longnumber": [
        "4111111111111111",
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111\xa01111  1111\n1111",
        "\uff14\uff11\uff11\uff11\uff11\uff11\uff11\uff11",
        "+1 (555) 867-5309",
        "555.867.5309",
        "06 12 34 56 78",
        "078-05-1120",
        "493817",
        "QQ123456C",
        "DE89 3704 0044 0532 0130 00",
        "GB82 WEST 1234 5698 7654 32",
        "nl91 abna 0417 1643 00",
        "FR1420041010050500013M02606",
        "550e8400-e29b-41d4-a716-446655440000",
        "7" * 200,
    ],
    "emailaddress": [
        "zyx.qwv@jkx.example",
        "o'zyx+qwv@jkx.co.uk",
        "zyxé\uff20jkx.example",
        "zyx" * 30 + "@jkx.example",
    ],
    "weblink": [
        "https://jkx.example/zyx?qwv=1&b=(2)3",
        "http://zyx:qwv@localhost:8080",
        "WWW.JKX.EXAMPLE",
        "jkx.example/zyx",
        "https://jkx.example/" + "zyx" * 40,
    ],
}
CASES = [(text, placeholder) for placeholder, texts in PRIVATE.items() for text in texts]


@pytest.mark.parametrize(("text", "placeholder"), CASES)
def test_private_text_becomes_one_placeholder(text, placeholder):
    assert with_placeholders(f"Is it {text}? Or ({text}).") == (
        f"Is it {placeholder}? Or ({placeholder})."
    )


@pytest.mark.parametrize(
    "question",
    [
        "Where were you in 2019-2021, or from 1998 to 2004?",
        "Is $120,000 enough for 25 people in 90210?",
        "It ended in 2019. 250 people left?",
        "ASP.NET, Node.js/React and/or @Override?",
    ],
)
def test_years_small_numbers_and_names_of_tools_stay(question):
    assert with_placeholders(question) == question


def test_the_text_around_an_address_stays_in_a_script_without_spaces():
    assert with_placeholders("请发到zyx@jkx.example好吗") == "请发到emailaddress好吗"


@given(st.lists(st.sampled_from([*"1 @/.-:?a\uff11\xa0\u200b", "123", "www", "co", "://"])))
def test_a_question_that_needs_a_placeholder_is_under_suspicion(parts):
    question = "".join(parts)
    if with_placeholders(question) != question:
        assert sum(map(suspicion, question.split(" "))) >= LEAST_DIGITS


@pytest.fixture(scope="module")
def model(helpdesk):
    private = [f"{opening} {text} wrong?" for text, _ in CASES for opening in ("Is", "Why is")]
    categories = [*helpdesk["category"], *["billing"] * len(private)]
    return Categorizer.train([*helpdesk["question"], *private], categories)


def names_in_file(model):
    return zlib.decompress(safetensors.numpy.load(model.to_bytes())["names"]).decode().split("\n")


def test_no_piece_of_private_text_reaches_the_model_file(model, small):
    plain = [f"{opening} {word} wrong?" for word in PRIVATE for opening in ("Is", "Why is")]
    expected = count(plain, tokenizer_for("en"), FeatureSpec()).names
    added = set(names_in_file(model)) - set(names_in_file(small))
    assert "word=longnumber" in added
    assert added <= set(expected)


@pytest.mark.parametrize(("text", "placeholder"), CASES)
def test_private_text_scores_as_its_placeholder(model, text, placeholder):
    private, plain = f"Is {text} mine?", f"Is {placeholder} mine?"
    predictions = [*model.predictions(["Hi", private, plain])[1:], model.classify(private)]
    assert len({prediction.confidence for prediction in predictions}) == 1


def test_a_spec_without_placeholders_keeps_the_text():
    names = count(["Call 5558675309"], tokenizer_for("en"), FeatureSpec(placeholders=False)).names
    assert "word=5558675309" in names
