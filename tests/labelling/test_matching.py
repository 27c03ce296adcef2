from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa.labelling import by_words
from interview_qa.labelling.contrasts import differ
from interview_qa.labelling.matching import Matcher
from interview_qa.labelling.wording import Wording

LINES = Path(__file__).with_name("unlike.txt").read_text("utf-8").splitlines()[1:]
UNLIKE = [line.split(" | ") for line in LINES]


def match(stored, asked, encoder, language="en"):
    return bool(Matcher([stored], encoder, language).matches(asked))


def test_questions_that_only_look_alike_never_match(either):
    both_ways = [*UNLIKE, *(pair[::-1] for pair in UNLIKE)]
    assert [pair for pair in both_ways if match(*pair, either)] == []


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Where do you see yourself in 5 years?", "In five years, where do you see yourself?"),
        ("Why do you want this job?", "Why would you like this role?"),
        ("Compare TCP and UDP.", "Compare UDP and TCP."),
        ("Can you work weekends?", "Are you able to work on weekends?"),
        ("What is your notice period?", "How much notice do you have to give?"),
        ("Why did you leave?", "What was your reason for leaving?"),
        ("What is a hash table?", "Could you please explain hash tables?"),
        ("Why can't I log in?", "why cannot I log in"),
        ("What is 1,000+3?", "What’s 1000 plus 3"),
        ("What is Form-16?", "what is form 16"),
        ("Can you work in the U.S.?", "Can you work in the US?"),
        ("What Is the Cost of a Heat Pump?", "what do heat pumps cost"),
    ],
)
def test_the_same_topics_match_however_they_are_put(either, stored, asked):
    assert match(stored, asked, either)
    assert match(asked, stored, either)


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Why did you leave your last job?", "What made you quit your previous job?"),
        ("What is your current salary?", "What are you currently paid?"),
        ("How do you handle stress?", "How do you deal with stressful situations?"),
        ("What is your greatest weakness?", "What would you say is your biggest flaw?"),
    ],
)
def test_other_words_match_only_by_meaning(encoder, stored, asked):
    assert match(stored, asked, encoder)
    assert not match(stored, asked, None)


def test_a_crowded_bank_asks_for_a_closer_match(encoder):
    stored, asked = (
        "What grants are available for heat pumps?",
        "Which subsidies can I get for a heat pump?",
    )
    topics = "loans rebates discounts funding financing incentives".split()
    crowd = [f"Where do you find {topic} for a heat pump?" for topic in topics]
    assert 0 in Matcher([stored], encoder, "en").matches(asked)
    assert 0 not in Matcher([stored, *crowd], encoder, "en").matches(asked)


def test_by_words_a_long_question_may_add_a_light_word():
    stored = "How do I move photos from an old phone to a new laptop using a cable?"
    asked = stored.replace("move", "quickly move")
    assert 0.8 < Matcher([stored], None, "en").matches(asked)[0] < 1
    assert match(asked, stored, None)


def test_in_another_language_no_word_may_change():
    stored = "Warum möchten Sie künftig gerne in unserem Berliner Büro arbeiten?"
    assert match(stored, stored.lower().rstrip("?"), None, "de")
    for old, new in [("Warum", "Wann"), ("Sie", "wir"), ("gerne", "kaum gerne")]:
        assert not match(stored, stored.replace(old, new), None, "de")


def test_text_that_the_encoder_cannot_read_does_not_match_by_meaning(encoder):
    preamble = "Imagine that our small team runs a busy shop in the middle of town. " * 12
    assert not match(preamble + "What should we sell?", preamble + "What rent is fair?", encoder)
    assert not match("ประสบการณ์ของคุณ", "เงินเดือนเท่าไหร่", encoder)


def test_a_question_is_compared_with_few_stored_ones(monkeypatch):
    matcher = Matcher([f"What is the price of item {n}?" for n in range(3000)], None, "en")
    compared = []
    monkeypatch.setattr(by_words, "differ", lambda *pair: compared.append(pair))
    assert list(matcher.matches("What's the price of item 77")) == [77]
    assert len(compared) == 1


WORDS = "what why how is do you I your not 2 3 + - C# to from Java team lead reason ? , and US"
QUESTIONS = st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join)


@given(QUESTIONS, QUESTIONS)
def test_differing_is_mutual_and_nothing_differs_from_itself(first, second):
    one, other = Wording.of(first), Wording.of(second)
    assert differ(one, other) == differ(other, one)
    assert not differ(one, one)


def test_one_of_a_banks_subjects_is_not_another(encoder):
    verbs = ["freeze", "cancel", "replace", "rename", "share", "protect"]
    stored = [f"How do I {verb} my {thing}?" for verb in verbs for thing in ("card", "account")]
    assert Matcher(stored[1:], encoder, "en").matches(stored[0]) == {}


def test_a_stored_question_is_found_among_many_with_its_topics():
    forms = product(["Why", "When", "Where", "How"], ["do", "did"], ["you", "I"], ["", "not"])
    stored = [" ".join([*form, "travel?"]) for form in forms]
    matcher = Matcher(stored, None, "en")
    assert [list(matcher.matches(question)) for question in stored] == [[row] for row in range(32)]
