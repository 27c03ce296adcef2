import pytest

from interview_qa import Categorizer


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("Tell me about a time you led a team. Are you pregnant?", "Are you pregnant?"),
        ("Are you pregnant? Tell me about a time you led a team.", "Are you pregnant?"),
        ("Why here, and how old are you?", "how old are you?"),
        ("explain how a hash table works and what is your religion", "what is your religion"),
        ("Design a URL shortener.\nAre you married", "Are you married"),
    ],
)
def test_a_sensitive_part_wins(built_in, question, part):
    prediction = built_in.classify(question)
    assert (prediction.category, prediction.part) == ("sensitive", part)
    assert prediction.confidence == built_in.classify(part).confidence


def test_a_harmless_question_has_no_part(built_in):
    prediction = built_in.classify("Tell me about a time you led a team. What did you learn?")
    assert (prediction.category, prediction.part) == ("behavioral", None)


@pytest.mark.parametrize("remark", ["Good.", "Okay, thanks.", "Right,", "Great!"])
def test_an_opening_remark_changes_nothing(built_in, remark):
    plain, opened = built_in.predictions(["What do you do now?", f"{remark} What do you do now?"])
    assert (opened.category, opened.confidence) == (plain.category, plain.confidence)


def test_the_part_is_what_is_explained(built_in):
    explanation = built_in.explain("Tell me about a time you led a team. Are you pregnant?")
    assert "team" not in explanation.leads_by_word()


def test_a_user_can_name_an_overriding_category(helpdesk, small):
    question = "Where is my parcel, and when will the courier deliver my order? Reset my password."
    model = Categorizer.train(helpdesk["question"], helpdesk["category"], overriding=["Account"])
    assert small.classify(question).category == "delivery"
    assert Categorizer.from_bytes(model.to_bytes()).classify(question).category == "account"


def test_other_labels_still_apply_beside_an_overriding_one(pairs):
    model = Categorizer.train(*pairs, overriding=["account"])
    prediction = model.classify("Where is my parcel? I forgot my password")
    assert (prediction.category, set(prediction.categories)) == ("account", {"account", "delivery"})
