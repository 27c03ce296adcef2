import codecs
import csv
import datetime
import gzip
import io
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.formats.formulas import guard, guard_text, unguard
from corpora.table import Layout, Table
from corpora.writer import spool, write_file, write_table, write_tables
from interview_qa import CorpusError, read_corpus

awkward = st.sampled_from(
    [*"\"',;\t\n=+-@|é ", "00123", "1e5", "NA", "<r>", "</r>", "question", "Why"]
)
cells = st.lists(awkward | st.characters(categories=["L", "N", "P", "S"]), max_size=6).map("".join)


def table(source="", sheet=None, continues=False, layout=None, **columns):
    rows = range(2, 2 + len(next(iter(columns.values()))))
    about = {"sheet": sheet, "continues": continues, "layout": layout or Layout()}
    return Table(list(columns), list(columns.values()), rows, source, **about)


def written(name, *tables):
    write_tables(iter(tables), file := io.BytesIO(), name)
    return file.getvalue()


def lines(*tables, name="out.csv"):
    return written(name, *tables).decode("utf-8-sig").splitlines()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "csv.gz", "xlsx", "json", "jsonl", "parquet"])
@settings(max_examples=25)
@given(rows=st.lists(st.tuples(cells.filter(str.strip), cells), min_size=1, max_size=5))
def test_write_then_read_gives_the_same_rows(suffix, rows):
    questions, notes = map(list, zip(*rows, strict=True))
    write_table(table(question=questions, notes=notes), Path(f"out.{suffix}"))
    corpus = read_corpus(f"out.{suffix}")
    assert (corpus["question"].tolist(), corpus["notes"].tolist()) == (questions, notes)


@given(st.lists(cells | st.sampled_from(["-5", "-5\n", "'=1", "''-"])))
def test_the_formula_guard_is_one_rule_and_can_be_undone(texts):
    guarded = guard(pa.array(texts, pa.large_string()))
    assert guarded.to_pylist() == list(map(guard_text, texts))
    assert unguard(guarded).to_pylist() == texts


def test_a_csv_opens_in_excel_with_formulas_as_text():
    data = written("out.csv", table(question=["=1+1", "@why, é?", "-5", "+44 20", "00123"]))
    assert data.startswith(codecs.BOM_UTF8)
    _, *rows = csv.reader(data.decode("utf-8-sig").splitlines())
    assert rows == [["'=1+1"], ["'@why, é?"], ["-5"], ["'+44 20"], ["00123"]]


@pytest.mark.parametrize(
    ("source", "separator", "name", "line"),
    [
        ("in.csv", ";", "out.csv", "a, b|c;1"),
        ("in.csv", "|", "out.csv", '"a, b|c"|1'),
        ("in.csv", "\t", "out.csv", "a, b|c\t1"),
        ("in.tsv", "\t", "out.csv", '"a, b|c",1'),
        ("in.csv", ";", "out.tsv", "a, b|c\t1"),
    ],
)
def test_csv_keeps_the_inputs_separator(source, separator, name, line):
    rows = table(source, layout=Layout(separator=separator), question=["a, b|c"], n=[1])
    assert lines(rows, name=name)[1] == line


def test_a_workbook_may_be_gzipped():
    data = gzip.decompress(written("x.xlsx.gz", table(question=["Why?"])))
    assert list(openpyxl.load_workbook(io.BytesIO(data)).active.values) == [
        ("question",),
        ("Why?",),
    ]


def test_json_is_one_list_over_all_batches():
    batches = table(question=["a", "b"]), table(continues=True, question=["c"])
    assert json.loads(written("out.json", *batches)) == [{"question": q} for q in "abc"]


DAY, MOMENT = datetime.date(2024, 1, 31), datetime.datetime(2024, 1, 31, 9, 30)


@pytest.mark.parametrize("in_batches", [False, True])
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([1, None, 3], [1, None, 3]),
        ([1, Decimal("2.50"), 0.25], [1.0, 2.5, 0.25]),
        ([None, None, "x"], [None, None, "x"]),
        ([2**70, 1], [Decimal(2**70), Decimal(1)]),
        ([DAY, MOMENT], [datetime.datetime(2024, 1, 31), MOMENT]),
        ([[], ["a", "b"]], [[], ["a", "b"]]),
        ([{"a": Decimal("1.5")}, {"b": [2]}], [{"a": 1.5, "b": None}, {"a": None, "b": [2]}]),
        ([1.5, True], ["1.5", "true"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([1, None, "n/a"], ["1", None, "n/a"]),
        ([["a"], "ab"], ['["a"]', "ab"]),
        ([{}, {}], ["{}", "{}"]),
    ],
)
def test_parquet_takes_the_type_that_holds_every_cell(given, expected, in_batches):
    parts = [[cell] for cell in given] if in_batches else [given]
    data = written("out.parquet", *(table(question=["q"] * len(p), x=p) for p in parts))
    found = pq.read_table(io.BytesIO(data))["x"].to_pylist()
    assert (found, list(map(type, found))) == (expected, list(map(type, expected)))


@pytest.mark.parametrize("cells_held", [0, 100])
def test_tables_of_several_files_are_lined_up(monkeypatch, cells_held):
    monkeypatch.setattr(spool, "_CELLS_HELD", cells_held)
    assert lines(
        table("a.csv", Question=["Why?"], id=pa.array([7])),
        table("b.xlsx", "One", notes=["n"], text=["How?"]),
        table("c.csv", question=["Who?"], id=pa.array(["007"]), source_=["web"]),
    ) == [
        "source,sheet,Question,id,notes,source_",
        "a.csv,,Why?,7,,",
        "b.xlsx,One,How?,,n,",
        "c.csv,,Who?,007,,web",
    ]


def test_a_column_that_first_appears_in_a_late_batch_is_kept():
    batches = table(question=["a"]), table(continues=True, question=["b"], late=[1])
    assert lines(*batches) == ["question,late", "a,", "b,1"]


def test_the_users_own_source_column_keeps_its_name():
    tables = (Table(["question", "source"], [["Why?"], ["web"]], [2], name) for name in "ab")
    assert lines(*tables)[:2] == ["source.1,question,source", "a,Why?,web"]


def test_sheets_of_one_source_stay_apart_in_a_new_workbook():
    write_file([table(sheet="A/B", n=[1]), table(sheet="Two", x=["=1"])], Path("out.xlsx"))
    book = openpyxl.load_workbook("out.xlsx")
    assert {s.title: list(s.values) for s in book} == {
        "A B": [("n",), (1,)],
        "Two": [("x",), ("=1",)],
    }
    assert book["Two"]["A2"].data_type == "s"


def test_a_failed_write_leaves_the_old_file():
    Path("out.xlsx").write_text("old")
    with pytest.raises(CorpusError, match="Row 3 has a cell too long"):
        write_table(table(question=["Why?", "a" * 200_000]), Path("out.xlsx"))
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.xlsx", "old")]
