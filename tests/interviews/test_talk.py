from pathlib import Path

import pytest

from corpora.errors import CorpusError
from interview_qa.interviews.reading import find_questions
from tests.conftest import ROOT

CALL = ROOT / "tests" / "cases" / "call.vtt"
STORY = "I ran the night shift at a bakery for two years and then I moved to the head office"


def found(*turns, **options):
    Path("call.txt").write_text("".join(f"Speaker {turn}\n" for turn in turns))
    return find_questions("call.txt", **options)


def test_a_call_gives_its_questions_with_their_times_and_askers():
    assert find_questions(CALL)[["question", "place", "asked_by"]].to_numpy().tolist() == [
        [
            "walk me through a project that went badly and what you did about it",
            "0:05",
            "interviewer",
        ],
        ["What's your notice period?", "0:25", "interviewer"],
        ["And do you have kids at home?", "0:25", "interviewer"],
        ["Could I ask how big the team is?", "0:31", "candidate"],
    ]


def test_the_calls_questions_get_their_categories(built_in):
    rows = find_questions(CALL)
    results = built_in.classify_many(rows["question"], asked_by=rows["asked_by"])
    expected = ["behavioral", "logistics", "sensitive", "for_employer"]
    assert results["predicted_category"].tolist() == expected


def test_fillers_and_stutters_are_dropped():
    rows = found(
        "1: okay so um why did you why did you leave", f"2: {STORY}", "1: thanks", "2: bye"
    )
    assert rows["question"].tolist() == ["why did you leave"]


def test_an_answer_runs_on_across_a_nod_and_its_quoted_question_is_no_question():
    rows = found(
        "1: What do you do?", f"2: {STORY}.", "1: Mm-hmm.", "2: They said, can you stay? So I did."
    )
    assert rows["answer"].tolist() == [f"{STORY}. They said, can you stay? So I did."]


def test_a_bare_yes_answers_a_question():
    rows = found("1: Can you work weekends?", "2: Yes.", "1: Where did you train?", f"2: {STORY}")
    assert rows[["answer", "place"]].to_numpy().tolist() == [["Yes.", "line 1"], [STORY, "line 3"]]


def test_a_follow_up_is_tied_to_its_question():
    rows = found(
        "1: Why did you leave?", f"2: {STORY}", "1: And what happened then?", f"2: {STORY}"
    )
    assert rows["follows"].tolist() == ["", "Why did you leave?"]
    assert rows["group"].nunique() == 1


def test_a_set_up_stays_with_its_question():
    asked = "Imagine a guest is shouting at you. What would you do?"
    rows = found(f"1: Great. {asked}", f"2: {STORY}", "1: Thanks.", "2: Bye.")
    assert rows["question"].tolist() == [asked]


def test_a_panel_interviews_whoever_speaks_first():
    rows = found(
        "1: Hello.",
        "2: Where did you train?",
        f"1: {STORY}",
        "3: Why us?",
        f"1: {STORY}",
        "2: Your turn.",
        "1: How big is the team?",
        "3: There are six of us.",
    )
    assert rows["asked_by"].tolist() == ["interviewer", "interviewer", "candidate"]


def test_a_colleague_who_only_answers_the_candidate_is_no_candidate():
    rows = found(
        "1: Why did you leave?",
        "2: I moved.",
        "1: Where do you live?",
        "2: In town.",
        "1: What do you drive?",
        "2: My van. How big is the team?",
        f"3: {STORY}. Can you start in May?",
        "2: I can.",
    )
    assert set(rows["speaker"][rows["asked_by"] == "candidate"]) == {"Speaker 2"}


def test_a_bare_prompt_that_gets_an_answer_is_a_question():
    rows = found("1: why us", f"2: {STORY}", "1: okay and forklift licence", "2: since last spring")
    assert rows["question"].tolist() == ["why us", "and forklift licence"]


def test_the_option_overrides_who_interviews():
    rows = find_questions(CALL, interviewer="speaker 2")
    assert set(rows["speaker"][rows["asked_by"] == "interviewer"]) == {"Speaker 2"}


def test_an_unknown_interviewer_gets_the_list_of_speakers():
    with pytest.raises(CorpusError, match=r"call.vtt: .*'Speaker 1', 'Speaker 2'"):
        find_questions(CALL, interviewer="Speaker 9")


def test_captions_without_names_give_questions_without_an_asker():
    cues = f"00:01.000 --> 00:02.000\nWhy us?\n\n00:03.000 --> 00:09.000\n{STORY}.\n"
    Path("a.vtt").write_text(f"WEBVTT\n\n{cues}")
    assert find_questions("a.vtt")[["question", "asked_by"]].to_numpy().tolist() == [
        ["Why us?", ""]
    ]


@pytest.mark.parametrize("marks", ["", ".,?"])
@pytest.mark.parametrize(
    "prompt",
    [
        "I'm curious how you ended up there.",
        "I'd love to hear about the hardest week.",
        "So it sounds like you preferred the nights.",
        "And the move was your idea, or",
    ],
)
def test_a_prompt_after_a_comment_is_a_question(prompt, marks):
    turn = f"That's really helpful, and we hear that a lot. {prompt}"
    turn = turn.translate(dict.fromkeys(map(ord, marks)))
    rows = found("1: What do you do?", f"2: {STORY}", f"1: {turn}", f"2: {STORY}")
    assert len(rows) == 2
    assert " ".join(prompt.split()[2:5]) in rows["question"][1]


def test_asking_what_a_question_means_is_no_question_and_nor_is_the_reply():
    rows = found(
        "1: Tell me about a conflict.",
        "2: With a customer or with a colleague?",
        "1: A colleague, ideally.",
        f"2: {STORY}.",
        "1: Why did you leave?",
        f"2: {STORY}.",
    )
    assert rows["question"].tolist() == ["Tell me about a conflict.", "Why did you leave?"]
    assert STORY in rows["answer"][0]


def test_inviting_questions_is_no_question_but_inviting_more_is():
    rows = found(
        "1: Is there anything else you'd like to share?",
        f"2: {STORY}.",
        "1: Any questions for us?",
        "2: How big is the team?",
        "1: There are six of us.",
    )
    expected = ["Is there anything else you'd like to share?", "How big is the team?"]
    assert rows["question"].tolist() == expected


def test_a_candidate_who_says_you_for_oneself_is_still_the_candidate():
    habit = "You get in early, you check your list, and you ring your drivers before you sit down."
    rows = found(
        "1: I run the depot, and I wrote my own notes. I'd love to hear about the mornings.",
        f"2: {habit} You never know, do you?",
        "1: I did that myself. I'm curious how the evenings go.",
        f"2: {habit}",
    )
    assert set(rows["speaker"][rows["asked_by"] == "interviewer"]) == {"Speaker 1"}


def test_agreeing_without_punctuation_is_an_answer_so_the_next_prompt_counts():
    rows = found(
        "1: can you work nights",
        "2: yeah that sounds good to me",
        "1: okay and forklift licence",
        "2: since last spring",
    )
    assert rows["question"].tolist() == ["can you work nights", "and forklift licence"]
