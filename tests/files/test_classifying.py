import datetime
import json
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from interview_qa import CorpusError, CorpusWarning, DataWarning, InputError, classify_file
from interview_qa.files import batches
from tests.conftest import ROOT
from tests.routing.test_router import BOTH

CASES = ROOT / "tests" / "cases"
AGE, START = "How old are you?", "When can you start?"
read_excel = partial(pd.read_excel, engine="openpyxl")
RESULTS = ["predicted_category", "confidence", "abstain_reason"]

pytestmark = pytest.mark.filterwarnings("ignore::interview_qa.CorpusWarning")


@pytest.fixture
def classified(built_in):
    def run(source, target="out.csv", model=built_in, **options):
        classify_file(model, source, target, **options)
        if target.endswith(".parquet"):
            return pd.read_parquet(target)
        return pd.read_csv(target, dtype=str, keep_default_na=False)

    return run


@pytest.fixture
def two_sheets():
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active.append(["Draft"])
    first, second = book.create_sheet("First"), book.create_sheet("Second")
    for row in (["Question", "Round"], [AGE, 1]):
        first.append(row)
    for text in ("Tell me about a time you failed.", "Describe your last job."):
        second.append([text])
    book.save("in.xlsx")


def test_several_files_get_a_source_column(classified):
    Path("a.csv").write_text(f"Question,confidence\n{AGE},high\n")
    Path("b.jsonl").write_text(json.dumps({"text": START, "id": 7}))
    with pytest.warns(DataWarning, match=r"confidence\.1"):
        found = classified(["a.csv", "b.jsonl"])
    assert list(found)[-3:] == ["predicted_category", "confidence.1", "abstain_reason"]
    assert found.iloc[:, :-2].to_numpy().tolist() == [
        ["a.csv", AGE, "high", "", "sensitive"],
        ["b.jsonl", START, "", "7", "logistics"],
    ]


def test_columns_of_other_names_stay_apart(classified):
    Path("a.csv").write_text(f"question,topic\n{AGE},age\n")
    Path("b.csv").write_text(f"question,type\n{START},open\n")
    found = classified(["a.csv", "b.csv"])
    assert found[["topic", "type"]].to_numpy().tolist() == [["age", ""], ["", "open"]]


def test_a_folder_goes_into_one_file(classified):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.csv").write_text(f"question\n{AGE}\n")
    Path("in/deep/b.csv").write_text(f"question\n{START}\n")
    assert list(map(Path, classified("in")["source"])) == [Path("in/a.csv"), Path("in/deep/b.csv")]


def test_every_sheet_with_questions_is_read(classified, two_sheets):
    assert classified("in.xlsx")["sheet"].tolist() == ["First", "Second", "Second"]


def test_a_sheet_that_is_passed_over_is_named(built_in, two_sheets):
    with pytest.warns(CorpusWarning) as said:
        classify_file(built_in, "in.xlsx", "out.csv")
    assert any("passed over sheet 'Cover'" in str(note.message) for note in said)


def test_each_sheet_of_a_workbook_gets_its_own_results(built_in, two_sheets):
    classify_file(built_in, "in.xlsx", "out.xlsx")
    cover, first, second = (list(sheet.values) for sheet in openpyxl.load_workbook("out.xlsx"))
    assert (cover, first[0], second[0]) == (
        [("Draft",)],
        ("Question", "Round", *RESULTS),
        (None, *RESULTS),
    )
    assert (first[1][2], second[1][1]) == ("sensitive", "behavioral")


def test_several_workbooks_become_one_sheet(built_in, two_sheets):
    Path("copy.xlsx").write_bytes(Path("in.xlsx").read_bytes())
    classify_file(built_in, ["in.xlsx", "copy.xlsx"], "out.xlsx")
    (found,) = read_excel("out.xlsx", sheet_name=None).values()
    assert found["source"].tolist() == ["in.xlsx"] * 3 + ["copy.xlsx"] * 3


def test_csv_keeps_its_separator_and_cells(built_in):
    Path("in.csv").write_text(f"id;question;pay\n00123;{AGE};1.000,50\n")
    classify_file(built_in, "in.csv", "out.csv")
    assert f"\n00123;{AGE};1.000,50;sensitive;" in Path("out.csv").read_text("utf-8")


def test_json_keeps_its_values(built_in):
    line = '{"question":"Why?","id":123456789012345678901234,"price":1.10,"tags":["a"],"none":null'
    Path("in.jsonl").write_text(line + ',"more":{"n":[1.50]}}')
    classify_file(built_in, "in.jsonl", "out.jsonl")
    assert Path("out.jsonl").read_text().startswith(line + ',"more":{"n":[1.50]},"predicted_')


def test_a_sheets_numbers_stay_numbers_in_parquet(classified):
    expected = read_excel(CASES / "nums.xlsx")
    found = classified(CASES / "nums.xlsx", "out.parquet")[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_nested_values_stay_nested_in_parquet(built_in):
    classify_file(built_in, CASES / "nested.json", "out.parquet")
    expected = pa.Table.from_pylist(json.loads((CASES / "nested.json").read_text()))
    found = pq.read_table("out.parquet").select(expected.column_names)
    assert found.to_pylist() == expected.to_pylist()


@pytest.mark.parametrize("index", [None, pd.Index(["x", "y"], name="key"), [5, 3]])
def test_parquet_keeps_its_index_and_types(classified, index):
    days = pd.to_datetime(["2024-01-31", None])
    frame = pd.DataFrame({"question": [AGE, None], "n": [2**62, 0], "day": days}, index)
    frame.to_parquet("in.parquet")
    pd.testing.assert_frame_equal(classified("in.parquet", "out.parquet").iloc[:, :3], frame)


def test_text_that_was_stored_as_bytes_is_text_in_json(built_in):
    classify_file(built_in, CASES / "binq.parquet", "out.json")
    assert json.loads(Path("out.json").read_bytes())[1]["question"] == START


def test_a_range_index_is_kept(classified):
    found = classified(CASES / "rangeindex.parquet", "out.parquet")
    assert found.index.tolist() == pd.read_parquet(CASES / "rangeindex.parquet").index.tolist()


def test_the_last_day_of_9999_comes_back(classified):
    table = pa.table({"question": [AGE], "until": [datetime.datetime(9999, 12, 31)]})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True)
    assert classified("in.parquet")["until"].tolist() == ["9999-12-31"]


@pytest.mark.parametrize("target", ["out.csv", "out.jsonl", "out.xlsx"])
def test_a_year_past_9999_gets_a_plain_message(built_in, target):
    until = pa.array([2**58], pa.timestamp("us"))
    pq.write_table(pa.table({"question": [AGE], "until": until}), "in.parquet")
    with pytest.raises(CorpusError, match="9999"):
        classify_file(built_in, "in.parquet", target)


def test_the_account_counts_rows_and_abstentions(built_in):
    Path("in.csv").write_text(f"question,n\n{AGE},1\n,2\n")
    heard = []
    account = classify_file(built_in, "in.csv", "out.csv", progress=heard.append)
    assert (account.questions, account.abstained, heard) == ({"in.csv": 2}, {"no_words": 1}, [2])


def test_groups_stay_whole_across_files(classified, built_in, sample):
    frame = sample.iloc[::5].assign(asker="interviewer")
    for number in range(3):
        frame.iloc[number::3].to_csv(f"{number}.csv", index=False)
    found = classified(["0.csv", "1.csv", "2.csv"], group_by="Category", asked_by="asker")
    context = {"groups": found["category"], "asked_by": "interviewer"}
    expected = built_in.classify_many(found["question"], **context)["confidence"]
    assert found["confidence"].astype(float).tolist() == expected.tolist()
    assert expected.tolist() != built_in.classify_many(found["question"])["confidence"].tolist()


def test_a_column_of_askers_with_another_word_is_refused(classified):
    Path("in.csv").write_text(f"question,who\n{AGE},Candidate\n{START},Chair\n")
    with pytest.raises(InputError, match="row 3 has 'chair'"):
        classified("in.csv", asked_by="who")


def test_a_batch_is_written_before_the_last_is_read(built_in, monkeypatch):
    Path("in.csv").write_text(f"question\n{AGE}\n")
    (table,) = batches.read_tables(["in.csv"], batches.ReadOptions())
    done, seen = [0], []

    def read_tables(*_):
        for number in range(5):
            seen.append(done[-1])
            yield type(table)(table.header, table.columns, [number], continues=number > 0)

    monkeypatch.setattr(batches, "read_tables", read_tables)
    classify_file(built_in, "in.csv", "out.parquet", progress=done.append)
    assert (seen, len(pd.read_parquet("out.parquet"))) == ([0, 0, 2, 3, 4], 5)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_unnamed_column_that_fills_late_is_kept(small, suffix):
    row = f"Where is my parcel?,{'x' * 5000},"
    Path("in.csv").write_text("question,note,\n" + f"{row}\n" * 1000 + f"{row}late\n")
    classify_file(small, "in.csv", f"out.{suffix}")
    found = getattr(pd, f"read_{suffix}")(f"out.{suffix}")
    assert found.iloc[:, 2].fillna("").tolist() == [""] * 1000 + ["late"]
    assert found["predicted_category"].tolist() == ["delivery"] * 1001


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_several_labels_are_written_as_a_list(several, suffix):
    questions = [BOTH, "???"]
    pd.DataFrame({"question": questions}).to_csv("in.csv", index=False)
    classify_file(several, "in.csv", f"out.{suffix}")
    found = {
        "csv": lambda name: pd.read_csv(name)["predicted_categories"].map(json.loads),
        "xlsx": lambda name: read_excel(name)["predicted_categories"].map(json.loads),
        "jsonl": lambda name: pd.read_json(name, lines=True)["predicted_categories"],
        "parquet": lambda name: pd.read_parquet(name)["predicted_categories"],
    }[suffix](f"out.{suffix}")
    assert list(map(sorted, found)) == [["billing", "delivery"], []]
