import json

import openpyxl
import pandas as pd
import pytest

from interview_qa import Categorizer, InputError
from interview_qa.interviews.summary.summarizing import summarize
from tests.interviews.summary.conftest import ANSWER, FAILURE, HIDDEN, NOTICE, found_of


def covered(summary, kind):
    return summary.coverage[summary.coverage["kind"] == kind].to_dict("records")


def test_a_file_covers_some_categories_and_lacks_the_rest(summary):
    guide = covered(summary, "file")[0]
    assert guide["covers"] == {"behavioral": 2, "motivation": 1}
    assert (guide["questions"], guide["unplaced"]) == (4, 1)
    assert sorted([*guide["lacks"], *guide["covers"]]) == sorted(summary.expected)


def test_nobody_is_expected_to_ask_sensitive_or_candidates_questions(summary, built_in):
    assert set(built_in.categories) - set(summary.expected) == {"sensitive", "for_employer"}


def test_a_name_is_one_interviewer_across_calls_but_a_speakers_number_is_not(summary):
    people = [(row["name"], row["questions"]) for row in covered(summary, "interviewer")]
    assert people == [("Head of Sales", 2), ("Speaker 1", 1), ("Speaker 1", 1)]


def test_sheets_are_covered_one_by_one(built_in):
    found = pd.DataFrame(
        {"question": [FAILURE, NOTICE], "source": "b.xlsx", "section": ["A", "B"], "place": "row 2"}
    )
    sheets = covered(summarize(found, built_in), "sheet")
    assert [(s["name"], *s["covers"]) for s in sheets] == [("A", "behavioral"), ("B", "logistics")]


def test_a_sensitive_question_has_its_part_ground_place_and_replacement(summary):
    (row,) = summary.sensitive.to_dict("records")
    assert (row["question"], row["part"]) == (HIDDEN, "Are you pregnant?")
    assert (row["ground"], row["place"]) == ("pregnancy", "30:00")
    assert row["instead"].endswith("?")


def test_a_guides_follow_up_is_listed_only_if_it_is_sensitive(built_in):
    found = pd.DataFrame(
        {"question": [NOTICE], "probes": ["Could it be shorter?\nAre you married?"]}
    )
    summary = summarize(found, built_in)
    assert summary.questions["question"].tolist() == [NOTICE, "Are you married?"]
    assert summary.sensitive["follows"].tolist() == [NOTICE]


def test_a_doubtful_guess_fills_no_gap_but_a_doubtful_sensitive_one_is_listed(helpdesk):
    model = Categorizer.train(
        helpdesk["question"], helpdesk["category"].replace("account", "sensitive")
    )
    found = pd.DataFrame({"question": ["Where is my parcel?", "I forgot my password"]})
    summary = summarize(found, model.with_threshold(1))
    assert summary.counts == {"sensitive": 1}
    assert summary.sensitive["unsure"].tolist() == [True]


def test_a_candidates_question_fills_no_gap(small):
    found = found_of(("a.vtt", "0:01", "Speaker 2", "candidate", "I forgot my password"))
    assert summarize(found, small).gaps == list(small.categories)


def test_a_model_that_cannot_see_sensitive_questions_does_not_report_none(small):
    summary = summarize(pd.DataFrame({"question": ["How old are you?"]}), small)
    assert summary.to_dict()["sensitive"] is None
    assert "none were looked for" in summary.to_html()


def test_each_label_of_a_question_counts(helpdesk):
    lists = [[name, "all"] for name in helpdesk["category"]]
    model = Categorizer.train([*helpdesk["question"], "Hello there"], [*lists, []])
    summary = summarize(pd.DataFrame({"question": ["I forgot my password"]}), model)
    assert summary.counts == {"account": 1, "all": 1}


def test_duplicates_are_grouped_within_and_across_files(summary):
    places = summary.duplicates.groupby("group")["place"].agg(list).tolist()
    assert places == [["line 3", "line 5"], ["0:30", "line 9"]]


def test_only_transcripts_have_timelines(summary):
    timed, untimed = summary.timelines.values()
    assert timed["seconds"].tolist() == [30, 1800, 3600]
    assert untimed["seconds"].isna().all()


def test_no_answer_leaves_in_any_form(summary):
    assert ANSWER not in summary.to_json() + summary.to_html()


def test_the_workbook_holds_counts_as_numbers_and_questions_as_text(summary):
    summary.save("s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    header, guide, *_ = book["Coverage"].values
    assert dict(zip(header, guide, strict=True))["behavioral"] == 2
    assert book["Sensitive"]["C2"].value == "pregnancy"
    assert (book["Questions"]["A5"].data_type, book["Questions"]["A5"].value[0]) == ("s", "=")


def test_no_questions_give_an_empty_summary_in_every_form(built_in):
    summary = summarize(found_of(), built_in)
    summary.save("s.xlsx")
    assert json.loads(summary.to_json())["gaps"] == list(summary.expected)
    assert "0 of 11" in summary.to_html()


@pytest.mark.parametrize("found", [["Why?"], pd.DataFrame({"text": ["Why?"]})])
def test_anything_but_found_questions_is_refused(built_in, found):
    with pytest.raises(InputError, match="question column"):
        summarize(found, built_in)
