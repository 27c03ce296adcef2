from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.errors import CorpusError, CorpusWarning, TooManyRowsError
from corpora.options import ReadOptions
from interview_qa.interviews.reading import find_questions, found_in, parse_tables, read_tables
from tests.conftest import EXAMPLES


def table_of(name, text, **options):
    (table,) = parse_tables(text.encode(), name, ReadOptions(**options))
    return table


def test_tables_and_documents_give_the_same_columns():
    rows = find_questions(EXAMPLES / "answers.csv", EXAMPLES / "guide.docx", EXAMPLES / "call.vtt")
    assert list(rows)[:7] == "question source place section speaker asked_by answer".split()
    assert rows.groupby("source", sort=False)["place"].first().tolist() == [
        "row 2",
        "paragraph 8",
        "0:41",
    ]
    assert rows["answer"][0].startswith("Four weeks")


def test_what_was_passed_over_is_counted_and_kept():
    table = table_of("a.md", "# Pay\n\n**How much?**\n\nAsk for a range.")
    assert table.guess == "1 question in 3 blocks"
    assert list(table.passed_over) == [("line 1", "Pay"), ("line 5", "Ask for a range.")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Why us?", "my card broke", "Take notes.", "OK"],
        ["o que é isso", "Wo ist mein Paket", "你好"],
        ["Pay: How much?", "Fit: Why us?", "Pay: What bonus?", "Fit: Why now?"],
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_a_plain_list_gives_every_line(lines, gap):
    assert table_of("a.txt", gap.join(lines)).questions().tolist() == lines


def test_a_text_list_loses_its_markers_and_headings():
    table = table_of(
        "a.txt", "Motivation:\n1. Why us?\n2) Why, now?\n\nPay\n- How much?\nQ3: When?"
    )
    assert table.questions().tolist() == ["Why us?", "Why, now?", "How much?", "When?"]
    assert table.categories().tolist() == ["Motivation", "Motivation", "Pay", "Pay"]


def test_a_text_list_keeps_wrapped_and_unnumbered_questions_whole():
    table = table_of(
        "a.txt", "1. Describe a time you\n   were late.\nReverse a linked list\n2. Why?"
    )
    assert table.questions().tolist() == [
        "Describe a time you were late.",
        "Reverse a linked list",
        "Why?",
    ]


def test_a_document_without_headings_has_no_categories():
    assert not table_of("a.md", "- Why us?").has_categories()


def test_a_document_without_questions_is_an_error():
    with pytest.raises(CorpusError, match=r"a\.md: it is empty of questions"):
        table_of("a.md", "# Minutes\n\nThe meeting was short.")


def test_in_a_folder_a_document_without_questions_is_named_and_the_rest_are_read():
    Path("bank").mkdir()
    Path("bank/a.md").write_text("The meeting was short.")
    Path("bank/b.md").write_text("- Why us?")
    with pytest.warns(CorpusWarning, match=r"no questions in .*a\.md"):
        (table,) = read_tables(["bank"], ReadOptions())
    assert table.questions().tolist() == ["Why us?"]


def test_a_document_with_too_many_questions_is_refused():
    with pytest.raises(TooManyRowsError):
        table_of("a.md", "- Why us?\n- Why now?\n- Why sales?", max_rows=2)


PIECES = [
    *"\n\n\n ?.:*|`#-",
    "\n- ",
    "\n1. ",
    "Why us",
    "um",
    "A: ",
    "\nB: ",
    "**",
    "<b>",
    "<li>",
    "<td>",
    "<table>",
    "</p>",
    "Probes:",
    "\n0:01 --> 0:02\n",
    "<v A>",
    "\n|-|\n",
    "```",
    "é",
    "[x]",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["md", "txt", "html", "vtt"])
)
def test_any_text_gives_questions_or_a_plain_refusal(pieces, suffix):
    with suppress(CorpusError):
        assert all(found_in(table_of(f"a.{suffix}", "".join(pieces)))["place"])
