from pathlib import Path

import pandas as pd
import pytest

from interview_qa import InputError
from interview_qa.files.deduplicating import deduplicate_file


def test_the_first_of_each_group_stays_as_it_came():
    Path("in.csv").write_text("id;question\n007;Why us?\n008;Why not us?\n009;why us\n")
    assert deduplicate_file("in.csv", "out.csv", encoder=None) == 1
    assert Path("out.csv").read_text("utf-8-sig") == "id;question\n007;Why us?\n008;Why not us?\n"


def test_no_label_is_lost():
    Path("in.csv").write_text("question,label\nWhy us?,\nwhy us,a\nWHY US,b\nWhy us,A\n")
    assert deduplicate_file("in.csv", "out.csv", encoder=None) == 2
    assert pd.read_csv("out.csv").to_numpy().tolist() == [["why us", "a"], ["WHY US", "b"]]


def test_sheets_stay_apart_and_are_compared_with_each_other():
    sheets = {"One": ["Why us?", "How old are you?"], "Two": ["why us?", "Who are you?"]}
    with pd.ExcelWriter("in.xlsx") as book:
        for name, questions in sheets.items():
            pd.DataFrame({"question": questions}).to_excel(book, sheet_name=name, index=False)
    deduplicate_file("in.xlsx", "out.xlsx", encoder=None)
    written = pd.read_excel("out.xlsx", sheet_name=None, engine="openpyxl")
    assert {name: sheet["question"].tolist() for name, sheet in written.items()} == {
        "One": sheets["One"],
        "Two": ["Who are you?"],
    }


def test_parquet_keeps_its_types_and_index():
    bank = pd.DataFrame({"question": ["Why?", "why", "How?"], "score": [1.5, 2.5, 3.5]}, [7, 8, 9])
    bank.to_parquet("in.parquet")
    deduplicate_file("in.parquet", "out.parquet", encoder=None)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), bank.loc[[7, 9]])


def test_the_input_is_never_replaced():
    Path("in.csv").write_text("question\nWhy?\nwhy\n")
    with pytest.raises(InputError, match="also the input"):
        deduplicate_file("in.csv", "in.csv")
