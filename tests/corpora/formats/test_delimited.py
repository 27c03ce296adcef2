from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.errors import CorpusError
from corpora.formats.regular_csv import read_regular
from corpora.options import ReadOptions
from corpora.reader import parse_table
from tests.corpora.reading import pairs, read, table


@pytest.mark.parametrize("header", ["", "Question\n", "Interview questions\n\nquestion\n"])
@pytest.mark.parametrize(
    "questions",
    [
        ["Well, why us?", "If so, when?", "So, tell me more."],
        ['"Agile" means what, exactly?', "Is 1,000 enough?", "Why; and how?"],
        ["Is 1,000 enough?", "What is f(a,b)?"],
        ["Would you take a refund 👩‍🎨 ✅", "Why?"],
    ],
)
def test_one_column_keeps_every_question_whole(header, questions):
    assert read("one.csv", header + "\n".join(questions))["question"].tolist() == questions


def test_quoted_line_breaks_and_opening_quotations():
    content = 'question,category\n"First.\nThen, why?",a\n"Done, or not" means what?,b\nWhy?,c\n'
    expected = [["First.\nThen, why?", "a"], ['"Done, or not" means what?', "b"], ["Why?", "c"]]
    assert pairs("quotes.csv", content) == expected
    assert list(table("quotes.csv", content).rows) == [2, 4, 5]


def test_arrow_takes_regular_rows_and_keeps_their_line_numbers():
    columns, lines, _ = read_regular(b'"a, ""b""",NA\r\n\r\n , \r\n007,\r\n', ",", 2, 2)
    assert [column.to_pylist() for column in columns] == [['a, "b"', "007"], ["NA", ""]]
    assert list(lines) == [2, 5]


cell = st.lists(st.sampled_from([*'aé", \xa0\x1c\0\n\r', '"a"', '""', "NA"]), max_size=3).map(
    "".join
)


@settings(max_examples=200)
@given(st.lists(st.tuples(cell, cell, st.sampled_from(["\n", "\r\n", "\r", "\n\n"])), max_size=3))
def test_both_csv_parsers_give_the_same_rows_or_error(rows):
    data = ("question,label\n" + "".join(f"{a},{b}{end}" for a, b, end in rows)).encode()

    def outcome():
        try:
            table = parse_table(data, "a.csv", ReadOptions())
        except CorpusError as error:
            return str(error)
        return list(table.rows), [column.to_pylist() for column in table.columns]

    with mock.patch("corpora.formats.delimited.read_regular", return_value=None):
        expected = outcome()
    assert outcome() == expected


def test_a_cell_that_looks_like_a_header_does_not_change_the_separator():
    assert read("a.csv", 'question,notes\nWhy,";question"\n')["notes"].tolist() == [";question"]


@pytest.mark.parametrize("separator", ["\0", "§"])
def test_a_declared_separator_that_arrow_refuses(separator):
    content = f"sep={separator}\nquestion{separator}label\nWhy us?{separator}a\n"
    assert pairs("a.csv", content) == [["Why us?", "a"]]


def test_the_separator_and_the_place_of_the_header_are_kept_for_the_writer():
    found = table("a.csv", "Our bank;;\n\n;question;label\n;Why?;a\n")
    assert (found.layout.separator, found.layout.header_row) == (";", 3)
    assert list(found.layout.positions) == [2, 3]
    assert found.passed_over == [("row 1", "Our bank")]
