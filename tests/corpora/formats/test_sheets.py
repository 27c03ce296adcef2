import datetime
import io
import zipfile

import pandas as pd
import pytest

from corpora.errors import CorpusError
from tests.corpora.reading import HELP, pairs, parts, read, table, workbook

BANK = [["question", "category"], *HELP]
COVER = [["Interview questions"], ["Revised in May by the hiring team."]]


def formatted(cell, code):
    return lambda book: setattr(book.active[cell], "number_format", code)


def ods(rows, old=b"", new=b""):
    pd.DataFrame(rows).to_excel(original := io.BytesIO(), engine="odf", header=False, index=False)
    with (
        zipfile.ZipFile(original) as source,
        zipfile.ZipFile(edited := io.BytesIO(), "w") as target,
    ):
        assert old in source.read("content.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new, 1))
    return edited.getvalue()


@pytest.mark.parametrize("engine", ["xlsxwriter", "odf"])
def test_a_cover_page_and_a_title_are_passed_over_and_named(engine):
    with pd.ExcelWriter(file := io.BytesIO(), engine=engine) as book:
        pd.DataFrame(COVER).to_excel(book, sheet_name="Front", header=False, index=False)
        grid = [["Bank", None, None], [None] * 3, *([None, *row] for row in BANK)]
        pd.DataFrame(grid).to_excel(book, sheet_name="Data", header=False, index=False)
    found = table("book", file.getvalue())
    assert pairs("book", file.getvalue()) == HELP
    assert (found.layout.header_row, found.rows[0], found.layout.positions) == (3, 4, [2, 3])
    assert found.passed_over == [("row 1", "Bank"), ("sheet 'Front'", "Interview questions")]
    assert found.guess.startswith("sheet 'Data', questions in column 2 ('question')")


@pytest.mark.parametrize(
    "second",
    [
        ["Tell me about a conflict.", "Describe your last project."],
        ["my card has not arrived", "reset my password please"],
    ],
)
def test_every_sheet_with_questions_is_read(second):
    corpus = read("a.xlsx", workbook(One=BANK, Two=[[question] for question in second]))
    assert corpus["question"].tolist()[6:] == second
    assert corpus["sheet"].tolist() == ["One"] * 6 + ["Two"] * 2


def test_sheets_about_the_questions_are_named_and_not_read():
    book = workbook(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        Bank=BANK,
        Instructions=[["Ask every candidate the same ones."], ["Write the score beside each."]],
        Areas=[["Area", "Description"], ["pay", "Anything to do with the salary"]],
        Old=BANK,
    )
    (found,) = parts("a.xlsx", book)
    assert [place for place, _ in found.passed_over] == [
        "sheet 'Instructions'",
        "sheet 'Areas'",
        "hidden sheet 'Old'",
    ]


def test_several_sheets_can_be_chosen():
    book = workbook(One=BANK, Two=BANK, Three=BANK)
    assert [part.sheet for part in parts("a.xlsx", book, sheet=["three", "One"])] == [
        "Three",
        "One",
    ]
    with pytest.raises(CorpusError, match=r"no sheet 'Four'. It has: 'One', 'Two', 'Three'"):
        parts("a.xlsx", book, sheet="Four")


def test_the_sheets_can_be_the_categories():
    book = workbook(pay=[["How much?"]], fit=[["Why us?"]])
    assert pairs("a.xlsx", book, category_column="sheet") == [
        ["How much?", "pay"],
        ["Why us?", "fit"],
    ]


def test_a_merged_category_belongs_to_each_of_its_rows():
    rows = [[], ["type", "question"], ["a", "Why?"], [None, "How?"], [None, "Who?"]]
    book = workbook(lambda book: book.active.merge_cells("A3:A4"), S=rows)
    assert pairs("a.xlsx", book) == [["Why?", "a"], ["How?", "a"], ["Who?", ""]]


def test_a_merged_category_in_opendocument():
    rows = [["type", "question"], ["a", "Why?"], [None, "How?"], [None, "Who?"]]
    book = ods(
        rows, b'office:string-value="a"', b'office:string-value="a" table:number-rows-spanned="2"'
    )
    assert pairs("a.ods", book) == [["Why?", "a"], ["How?", "a"], ["Who?", ""]]


def test_cells_keep_their_types_and_read_as_text():
    day = datetime.date(2024, 1, 31)
    book = workbook(
        S=[["question", "label", "id", "day", "score"], ["Why?", 0, "00123", day, "#N/A"]]
    )
    assert read("a.xlsx", book).loc[0].tolist() == ["Why?", "0", "00123", "2024-01-31", "#N/A"]
    assert table("nums.xlsx").columns[1:] == [[1.5, 2, 3], [1, 2, None]]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("00000", "00123"),
        ("00000-0000", "00000-0123"),
        (r"000\-00", "001-23"),
        ('"ID"0000', "ID0123"),
        ("0.00", "123"),
    ],
)
def test_a_number_has_the_zeros_that_the_sheet_shows(code, shown):
    book = workbook(formatted("A2", code), S=[["id", "question"], [123, "Why?"]])
    assert read("a.xlsx", book)["id"].tolist() == [shown]


def test_a_number_that_is_stored_with_a_decimal_point_has_its_zeros_too():
    book = workbook(formatted("A2", "00000"), S=[["id", "question"], [123, "Why?"]])
    with (
        zipfile.ZipFile(io.BytesIO(book)) as source,
        zipfile.ZipFile(edited := io.BytesIO(), "w") as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v>123</v>", b"<v>123.0</v>"))
    assert b"123.0" in edited.getvalue()
    assert read("a.xlsx", edited.getvalue())["id"].tolist() == ["00123"]


def test_opendocument_keeps_the_zeros_that_it_shows():
    book = ods([["id", "question"], [123, "Why?"]], b"<text:p>123<", b"<text:p>00123<")
    assert read("a.ods", book)["id"].tolist() == ["00123"]


def test_a_merged_id_keeps_its_zeros_in_every_row():
    def edit(book):
        formatted("A2", "000")(book)
        book.active.merge_cells("A2:A3")

    book = workbook(edit, S=[["id", "question"], [7, "Why?"], [None, "How?"]])
    assert read("a.xlsx", book)["id"].tolist() == ["007", "007"]
