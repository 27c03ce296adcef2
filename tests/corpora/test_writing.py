import codecs
import csv
import datetime
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.table import Table
from corpora.writer import write_table
from interview_qa import CorpusError, DataWarning, InputError, classify_file, read_corpus

FORMATS = ["csv", "tsv", "csv.gz", "xlsx", "json", "jsonl", "parquet"]
awkward = st.sampled_from(
    [*"\"',;\t\n=+-@|é ", "00123", "1e5", "NA", "<r>", "</r>", "question", "Why"]
)
cells = st.lists(awkward | st.characters(categories=["L", "N", "P", "S"]), max_size=6).map("".join)


@pytest.mark.parametrize("suffix", FORMATS)
@given(rows=st.lists(st.tuples(cells.filter(str.strip), cells), min_size=1, max_size=5))
def test_write_then_read_gives_the_same_rows(suffix, rows):
    questions, notes = map(list, zip(*rows, strict=True))
    write_table(
        Table(["question", "notes"], [questions, notes], range(len(rows))), Path(f"out.{suffix}")
    )
    corpus = read_corpus(f"out.{suffix}")
    assert (corpus["question"].tolist(), corpus["notes"].tolist()) == (questions, notes)


def test_a_csv_opens_in_excel_with_formulas_as_text(built_in):
    Path("in.csv").write_text('id,Text,change\n00123,=1+1,-5\n7,"@why, é?",+44 20\n8,,\n', "utf-8")
    classify_file(built_in, "in.csv", "out.csv")
    assert Path("out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    header, *rows = csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["id", "Text", "change", "predicted_category", "confidence", "abstain_reason"]
    assert [row[:3] for row in rows] == [
        ["00123", "'=1+1", "-5"],
        ["7", "'@why, é?", "'+44 20"],
        ["8", "", ""],
    ]
    assert rows[2][3:] == ["", "0", "no_words"]


def test_a_workbook_gets_its_cells_back_with_their_types(built_in):
    row = ["=1+1", "00123", 42, 0.5, datetime.datetime(2024, 1, 31, 9, 30), True]
    book = openpyxl.Workbook()
    book.active.append(["question", *"abcde"])
    book.active.append(row)
    book.active["A2"].data_type = "s"
    book.save("in.xlsx")
    classify_file(built_in, "in.xlsx", "out.xlsx")
    written = openpyxl.load_workbook("out.xlsx").active[2]
    assert [cell.value for cell in written[:6]] == row
    assert [cell.data_type for cell in written[:8]] == list("ssnndbsn")


def test_json_and_parquet_keep_their_types(built_in):
    line = '{"question":"Why?","id":123456789012345678901234,"price":1.10,"tags":["a"],"none":null'
    Path("in.jsonl").write_text(line + "}")
    classify_file(built_in, "in.jsonl", "out.jsonl")
    assert Path("out.jsonl").read_text().startswith(line + ',"predicted_category"')
    frame = pd.DataFrame(
        {"question": ["Why?"], "n": [2**62], "day": pd.to_datetime(["2024-01-31"])}
    )
    frame.to_parquet("in.parquet")
    classify_file(built_in, "in.parquet", "out.parquet")
    assert pd.read_parquet("out.parquet").iloc[:, :3].equals(frame)


def test_the_users_columns_and_files_are_never_overwritten(built_in):
    Path("in.csv").write_text("question,confidence,x,x\nHow old are you?,high,1,2\n")
    with pytest.warns(DataWarning, match=r"confidence\.1"):
        classify_file(built_in, "in.csv", "out.jsonl")
    record = json.loads(Path("out.jsonl").read_text())
    assert (record["confidence"], record["x"], record["x.1"]) == ("high", "1", "2")
    assert record["confidence.1"] == built_in.classify("How old are you?").confidence
    with pytest.raises(InputError, match="also the input"):
        classify_file(built_in, "in.csv", "./in.csv")


def test_a_failed_write_leaves_the_old_file(built_in):
    Path("in.csv").write_text(f"question\nWhy?\n{'a' * 200_000}\n")
    Path("out.xlsx").write_text("old")
    with pytest.raises(CorpusError, match="Row 3 has a cell too long"):
        classify_file(built_in, "in.csv", "out.xlsx")
    assert Path("out.xlsx").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.xlsx"]
