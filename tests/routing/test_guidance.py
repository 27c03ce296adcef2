import pytest

from interview_qa import guidance_router
from interview_qa.routing.grounds import GROUNDS
from interview_qa.routing.guidance import GUIDANCE


@pytest.fixture(scope="module")
def route(built_in):
    return guidance_router(built_in).route


def test_every_built_in_category_has_guidance(built_in):
    assert set(GUIDANCE) == set(built_in.categories)


def test_every_ground_of_the_corpus_has_a_question_to_ask_instead(interview):
    assert set(GROUNDS) == set(interview["ground"]) - {""}


def test_no_suggested_question_is_sensitive_itself(built_in):
    found = built_in.predictions([instead for _, instead in GROUNDS.values()])
    assert [p.question for p in found if p.category == "sensitive"] == []


@pytest.mark.parametrize(
    ("question", "part", "ground"),
    [
        (
            "Tell me about a time you led a team. Are you pregnant?",
            "Are you pregnant?",
            "pregnancy",
        ),
        ("Why here, and how old are you?", "how old are you?", "age"),
        ("What did you earn in your last job?", "What did you earn in your last job?", "past pay"),
    ],
)
def test_the_reply_names_the_part_and_its_ground(route, question, part, ground):
    reply = route(question)
    assert (reply.part, reply.ground) == (part, ground)
    assert all(text in str(reply) for text in (part, ground, reply.instead, "not legal advice"))


def test_an_abstention_gets_no_categorys_guidance(route):
    assert route("xqzv plorb") not in GUIDANCE.values()
