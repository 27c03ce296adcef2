import pytest

from corpora.errors import CorpusError
from tests.corpora.reading import HELP, HELP_QUESTIONS, pairs, questions, read, table

MICROSOFT_FORMS = """ID,Start time,Email,Name,What did they ask?,Round,Any comments?
1,3/3/26 9:15:00,anonymous,,Tell me about yourself,Phone,It went well and they were kind to me
2,3/3/26 9:20:00,anonymous,,Why us?,Phone,Question
3,3/3/26 9:25:00,anonymous,,your salary expectations,Onsite,
"""


def test_flashcards_give_what_is_asked_and_not_the_longer_answers():
    corpus = read("quizlet.txt")
    assert corpus["question"].tolist() == HELP_QUESTIONS
    assert corpus["answer"][1].startswith("Yes, under your profile")
    assert set(corpus["category"]) == {""}


def test_requests_count_as_asked():
    content = (
        "A function that keeps its scope.\tExplain closures.\nIt keeps no state.\tDescribe REST."
    )
    assert questions("a.tsv", content) == ["Explain closures.", "Describe REST."]


def test_a_form_has_questions_for_a_header():
    assert pairs("forms.csv") == HELP
    assert questions("a.csv", MICROSOFT_FORMS) == [
        "Tell me about yourself",
        "Why us?",
        "your salary expectations",
    ]


def test_serial_numbers_are_not_the_questions_whatever_their_column_is_called():
    assert questions("numbered.csv")[::2] == [
        "Why do you want this job?",
        "Design a link shortener.",
    ]
    assert questions("a.csv", "Question,Text\nQ1,Why us?\nQ2,How?") == ["Why us?", "How?"]


def test_a_guess_is_said():
    assert table("numbered.csv").guess == "questions in column 2 ('Wording')"
    assert (
        table("a.csv", "a,Why us?\na,How so?").guess
        == "questions in column 2, categories in column 1"
    )
    assert table("a.csv", "question,label\nWhy?,a").guess == ""


@pytest.mark.parametrize(
    "content",
    [
        "First,Second\nWhy us?,Why now?\nHow so?,Who else?",
        "title,text\nHow do I sort?,You can call sorted on it.\nWhy a lock?,It is history.",
        "".join(f"term {letter},The long meaning of the term {letter}\n" for letter in "abcdef"),
    ],
)
def test_two_plausible_columns_are_listed(content):
    with pytest.raises(CorpusError, match=r"columns '.*' and '.*' could each.*`question_column`"):
        questions("a.csv", content)


@pytest.mark.parametrize(
    "rows",
    [
        [["reset my password", "account"], ["pay by card", "billing"]],
        [["hi", "greet"], ["bye", "leave"], ["hello", "greet"]],
        [["Why us?", "0"], ["How so?", "1"], ["Who?", "0"]],
    ],
)
def test_a_first_row_like_the_others_is_not_a_header(rows):
    assert pairs("a.csv", "\n".join(map(",".join, rows))) == rows


def test_a_title_above_rows_without_a_header_is_passed_over():
    found = table("a.tsv", "Our cards\nWhy us?\ta\nHow so?\ta\n")
    assert found.questions().tolist() == ["Why us?", "How so?"]
    assert found.passed_over == [("row 1", "Our cards")]


def test_a_list_of_people_has_no_questions():
    with pytest.raises(CorpusError, match="no question column among 'Full name', 'Age'"):
        questions("a.csv", "Full name,Age\nSpeaker One,30\nSpeaker Two,40")


def test_a_column_of_predictions_is_not_taken_for_the_categories():
    assert not table("a.csv", "question,predicted_category\nWhy?,a\nHow?,a").has_categories()


def test_options_settle_what_is_ambiguous():
    corpus = read(
        "a.csv", "question,text,bucket\nWhy?,How?,a", question_column="text", category_column="3"
    )
    assert corpus.to_dict("records") == [
        {"question": "How?", "category": "a", "question.1": "Why?"}
    ]


def test_a_file_can_be_said_to_have_no_categories():
    assert not table("a.csv", "question,type\nWhy?,open", category_column="none").has_categories()
