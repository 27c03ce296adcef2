import datetime
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from corpora.options import ReadOptions
from corpora.reader import read_parts
from corpora.writer import write_file

DAY = datetime.datetime(2024, 1, 31, 9, 30)


@pytest.fixture
def bank():
    with xlsxwriter.Workbook("in.xlsx") as book:
        book.add_worksheet("Cover").write("A1", "Draft")
        sheet, bold = book.add_worksheet("Bank"), book.add_format({"bold": True})
        sheet.merge_range("B1:F1", "Our bank", bold)
        sheet.write_row("B3", ["Question", "Category", "Id", "Asked", "Total"], bold)
        for row, question in [(4, "Why us?"), (6, "How old are you?")]:
            sheet.write_row(f"B{row}", [question, "old"])
            sheet.write(f"D{row}", 123, book.add_format({"num_format": "00000"}))
            sheet.write(f"E{row}", DAY, book.add_format({"num_format": "dd.mm.yyyy"}))
            sheet.write_formula(f"F{row}", f"=D{row}*2", None, 246)
        sheet.autofilter("B3:F6")
        sheet.set_column("G:XFD", None, None, {"hidden": True})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Bank!$D$4:$D$6"})
        sheet.insert_chart("B9", chart)


def amend(name="in.xlsx", change=lambda table: table, values=("=x", 0.5)):
    tables = (change(table) for table in read_parts(name, ReadOptions()))
    write_file(
        [replace(t, header=[*t.header, "new"], columns=[*t.columns, list(values)]) for t in tables],
        Path("out.xlsx"),
    )
    return openpyxl.load_workbook("out.xlsx", data_only=True)


def members(name):
    with zipfile.ZipFile(name) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def rewrite(name, change):
    files = members(name)
    with zipfile.ZipFile(name, "w") as archive:
        for member, data in files.items():
            archive.writestr(member, change(data))


def test_new_columns_stand_beside_their_rows(bank):
    cells = amend()["Bank"]["G"]
    assert [cell.value for cell in cells] == [None, None, "new", "=x", None, 0.5]
    assert (cells[2].font.bold, cells[3].data_type) == (True, "s")


def test_other_sheets_charts_and_styles_are_copied_byte_for_byte(bank):
    amend()
    old, new = members("in.xlsx"), members("out.xlsx")
    assert [name for name in old | new if old[name] != new[name]] == ["xl/worksheets/sheet2.xml"]


def test_the_title_formats_and_formulas_stay(bank):
    sheet = amend()["Bank"]
    assert [sheet[at].value for at in ("B1", "D4", "E4", "F4")] == ["Our bank", 123, DAY, 246]
    assert (sheet["D4"].number_format, sheet["E4"].number_format) == ("00000", "dd.mm.yyyy")
    assert openpyxl.load_workbook("out.xlsx")["Bank"]["F4"].value == "=D4*2"


def test_a_filter_takes_in_the_new_columns(bank):
    assert amend()["Bank"].auto_filter.ref == "B3:G6"


def test_new_columns_are_not_hidden_with_the_unused_ones(bank):
    columns = amend()["Bank"].column_dimensions
    assert (columns["G"].hidden, columns["H"].hidden) == (False, True)


def test_an_excel_table_takes_in_the_new_columns():
    with xlsxwriter.Workbook("in.xlsx") as book:
        columns = [{"header": "Question"}, {"header": "NEW"}]
        rows = [["Why?", 1], ["How?", 2]]
        book.add_worksheet().add_table("A1:B3", {"columns": columns, "data": rows})
    sheet = amend().active
    (listed,) = sheet.tables.values()
    assert (listed.ref, listed.autoFilter.ref) == ("A1:C3", "A1:C3")
    assert listed.column_names == [cell.value for cell in sheet[1]] == ["Question", "NEW", "new.1"]


def test_changed_cells_are_written(bank):
    def relabel(table):
        return replace(table, columns=[table.columns[0], ["mended", None], *table.columns[2:]])

    book = amend(change=relabel)
    assert [book["Bank"][at].value for at in ("C4", "C6")] == ["mended", None]


def test_a_table_that_lost_rows_gets_a_new_workbook(bank):
    def first_row(table):
        return replace(table, columns=[c[:1] for c in table.columns], rows=table.rows[:1])

    (sheet,) = amend(change=first_row, values=["x"])
    assert [row[0] for row in sheet.values] == ["Question", "Why us?"]


def test_cells_without_addresses_are_counted():
    pd.DataFrame({"question": ["Why?", "How?"], "n": [1, 2]}).to_excel("in.xlsx", index=False)
    rewrite("in.xlsx", lambda data: re.sub(rb'(<c|<row) r="\w+"', rb"\1", data))
    assert list(amend().active.values)[1:] == [("Why?", 1, "=x"), ("How?", 2, 0.5)]


def test_text_that_xml_cannot_hold_comes_back(bank):
    values = [" bell\x07 <&> ", "_x0041_"]
    amend(values=values)
    (table,) = read_parts("out.xlsx", ReadOptions())
    assert table.columns[-1] == values


def test_another_kind_of_workbook_keeps_its_sheets_values():
    with pd.ExcelWriter("in.ods") as book:
        pd.DataFrame({"Draft": [3]}).to_excel(book, sheet_name="Cover", index=False)
        pd.DataFrame({"question": ["Why?", "How?"]}).to_excel(book, sheet_name="Bank", index=False)
    assert {sheet.title: list(sheet.values) for sheet in amend("in.ods")} == {
        "Cover": [("Draft",), (3,)],
        "Bank": [("question", "new"), ("Why?", "=x"), ("How?", 0.5)],
    }


@pytest.mark.parametrize(
    ("first_row", "formula", "expected"),
    [
        (0, None, [(None, "new"), ("Why us?", "=x"), ("How so?", 0.5)]),
        (1, "=Sheet1!A2", [(None, "new"), ("Why us?", "=x"), ("How so?", 0.5)]),
        (0, "=Sheet1!A2", [("Why us?", "=x"), ("How so?", 0.5)]),
    ],
)
def test_a_sheet_without_a_header_gets_one_unless_a_formula_would_break(
    first_row, formula, expected
):
    with xlsxwriter.Workbook("in.xlsx") as book:
        book.add_worksheet().write_column(first_row, 0, ["Why us?", "How so?"])
        book.add_worksheet().write("A1", formula)
    assert list(amend().active.values) == expected
