import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, InputError
from tests.strategies import texts

AMBIGUOUS = "How do you test code?"
TO_THE_EMPLOYER = [
    "How large is the team that I would join?",
    "What is the company's policy on remote work?",
    "Is there a budget for conferences?",
    "Who would I report to?",
]


@pytest.fixture(scope="module")
def torn(built_in, interview):
    """A shortened question that is nearly, but not quite, taken for the candidate's."""
    halves = [" ".join(q.split()[:4]) for q in interview["question"][::3] if "," not in q]
    chances = built_in.probabilities(halves)
    close = chances["for_employer"].between(0.38, 0.45) & (chances["technical"] > 0.47)
    return halves[close[close].index[0]]


def test_the_speaker_rules_categories_out(built_in):
    assert built_in.classify(AMBIGUOUS, asked_by="candidate").category == "for_employer"
    assert built_in.classify(TO_THE_EMPLOYER[0], asked_by="Interviewer").category != "for_employer"


def test_a_missing_speaker_says_nothing(built_in):
    found = built_in.predictions([AMBIGUOUS] * 3, asked_by=[None, "", float("nan")])
    assert found == [built_in.classify(AMBIGUOUS)] * 3


def test_a_model_can_name_what_its_candidates_ask(helpdesk):
    model = Categorizer.train(helpdesk["question"], helpdesk["category"], candidate_asks="billing")
    assert model.classify("Where is my parcel?", asked_by="candidate").category == "billing"


def test_the_speaker_is_nothing_to_a_model_without_such_categories(small):
    assert small.classify("Where is it?", asked_by="candidate") == small.classify("Where is it?")


def test_neighbours_settle_a_close_call(built_in, torn):
    assert built_in.classify(torn).category == "technical"
    assert built_in.predictions([torn, *TO_THE_EMPLOYER], groups="A")[0].category == "for_employer"


def test_a_clear_stranger_keeps_its_category(built_in):
    questions = ["Write a function that reverses a linked list.", *TO_THE_EMPLOYER * 5]
    assert built_in.predictions(questions, groups=1)[0].category == "coding"


@pytest.mark.parametrize("own", ["B", None, ""])
def test_other_groups_say_nothing(built_in, torn, own):
    found = built_in.predictions([torn, *TO_THE_EMPLOYER], groups=[own, *"AAAA"])
    assert found[0] == built_in.classify(torn)


def test_a_group_may_span_blocks(built_in, torn):
    questions = [torn, *["Why?"] * 3000, *TO_THE_EMPLOYER]
    found = built_in.predictions(questions, groups=["A", *[None] * 3000, *"AAAA"], threads=2)
    assert found[0].category == "for_employer"


def test_context_never_hides_a_sensitive_question(built_in):
    questions = ["Why here, and how old are you?", *TO_THE_EMPLOYER * 20]
    found = built_in.predictions(questions, asked_by="candidate", groups="A")
    assert found[0] == built_in.classify(questions[0])
    assert found[0].category == "sensitive"


def test_context_does_not_make_strange_text_familiar(built_in):
    assert built_in.classify("xqzv plorb", asked_by="candidate").abstain_reason == "unfamiliar"


@given(
    st.lists(
        st.tuples(texts, st.sampled_from([None, "candidate", "interviewer"]), st.integers(0, 2))
    )
)
def test_context_only_moves_probability_between_categories(built_in, rows):
    questions, speakers, groups = ([row[i] for row in rows] for i in range(3))
    moved = built_in.probabilities(questions, asked_by=speakers, groups=groups)
    np.testing.assert_allclose(
        moved.sum(axis=1), built_in.probabilities(questions).sum(axis=1), atol=1e-5
    )


def test_explain_shows_what_the_group_added(built_in, torn):
    explanation = built_in.explain_many([torn, *TO_THE_EMPLOYER], groups="A")[0]
    assert explanation.prediction.category == "for_employer"
    assert "its group" in [contribution.feature for contribution in explanation.supporting]
    assert explanation.score > explanation.runner_up_score


def test_explain_shows_what_the_speaker_added(built_in):
    assert built_in.explain(AMBIGUOUS, asked_by="candidate").supporting[0].feature == "who asks"


@pytest.mark.parametrize(
    ("context", "message"),
    [({"asked_by": "boss"}, "interviewer or candidate"), ({"groups": [1, 2]}, "but 2 in `groups`")],
)
def test_bad_context_is_refused(built_in, context, message):
    with pytest.raises(InputError, match=message):
        built_in.classify_many([AMBIGUOUS], **context)
