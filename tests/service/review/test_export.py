import csv
import datetime
import io
import json
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from corpora.options import ReadOptions
from interview_qa import read_corpus
from interview_qa.errors import InputError
from interview_qa.service.review.export import Labels, export
from interview_qa.service.review.files import read_file
from tests.conftest import ROOT
from tests.service.clients import program

BANK = b"id;Interview Question;Type;note\n007;Why us?;a;-\n008;Why now?;b;+5%\n009;Who else?;;\n"


def exported(data, name="bank.csv", decisions=(), guesses=(), **options):
    file = read_file(data, name, ReadOptions(**options))
    return export([file], Labels(list(decisions), list(guesses)))


def lines(content):
    return content.decode("utf-8-sig").splitlines()


def test_only_the_reviewers_changes_and_their_origin_are_new():
    name, content = exported(BANK, decisions=[(1, ("c",))])
    assert name == "bank-reviewed.csv"
    assert lines(content) == [
        "id;Interview Question;Type;note;labelled_by",
        "007;Why us?;a;-;file",
        "008;Why now?;c;+5%;reviewer",
        "009;Who else?;;;",
    ]


def test_a_second_round_changes_nothing():
    data = BANK + b"010;=1+1;a;@home\n"
    once = exported(data, decisions=[(0, ()), (1, ("=c",))], guesses=[(2, ("g",))])
    assert exported(once[1], once[0]) == once


def test_a_guess_is_marked_and_fills_only_unlabelled_rows():
    guesses = [(position, ("g",)) for position in range(3)]
    Path("out.csv").write_bytes(exported(BANK, decisions=[(1, ())], guesses=guesses)[1])
    assert lines(Path("out.csv").read_bytes())[1:] == [
        "007;Why us?;a;-;file",
        "008;Why now?;;+5%;reviewer",
        "009;Who else?;g;;model",
    ]
    with pytest.warns(UserWarning):
        assert read_corpus("out.csv")["category"].tolist() == ["a", "", ""]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_several_labels_read_back_as_several(suffix):
    frame = pd.DataFrame({"question": ["Why us?", "Why now?", "Who?"], "label": ["a", "b", ""]})
    write = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}.get(suffix)
    path = Path(f"bank.{suffix}")
    write(path, index=False) if write else frame.to_json(path, orient="records", lines=True)
    name, content = exported(path.read_bytes(), path.name, [(0, ("a", "x, y"))])
    assert read_file(content, name, ReadOptions()).labels == [("a", "x, y"), ("b",), None]


def test_a_files_label_separator_is_kept():
    data = b"question,label\nWhy us?,a|b\nWhy now?,b\n"
    content = exported(data, decisions=[(1, ("b", "c"))], label_separator="|")[1]
    assert lines(content)[1:] == ["Why us?,a|b,file", "Why now?,b|c,reviewer"]


def test_a_column_that_was_set_aside_keeps_its_cells():
    _, content = exported(BANK, decisions=[(0, ("c",))], category_column="none")
    assert lines(content)[1] == "007;Why us?;a;-;c;reviewer"


def test_json_keeps_its_other_fields():
    data = b'{"text": "Why us?", "meta": {"n": 1}}\n'
    content = exported(data, "a.jsonl", [(0, ("c",))])[1]
    expected = {"text": "Why us?", "meta": {"n": 1}, "category": "c", "labelled_by": "reviewer"}
    assert json.loads(content) == expected


def test_a_document_becomes_a_table():
    name, content = exported(b"- Why us?\n- Why now?\n", "guide.md", [(1, ("c",))])
    assert name == "guide-reviewed.csv"
    assert read_file(content, name, ReadOptions()).labels == [None, ("c",)]


def test_a_transcripts_labels_go_in_a_column_of_their_own():
    content = exported((ROOT / "tests/cases/call.vtt").read_bytes(), "call.vtt", [(0, ("c",))])[1]
    first = next(csv.DictReader(lines(content)))
    assert (first["category"], first["section"]) == ("c", "")


def test_several_files_come_as_one_archive():
    files = [read_file(BANK, name, ReadOptions()) for name in ("x/a.csv", "y/a.csv")]
    archive = zipfile.ZipFile(io.BytesIO(export(files, Labels([(3, ("c",))]))[1]))
    firsts = [lines(archive.read(name))[1] for name in ("1-a-reviewed.csv", "2-a-reviewed.csv")]
    assert firsts == ["007;Why us?;a;-;file", "007;Why us?;c;-;reviewer"]


def test_a_label_past_the_last_row_is_refused():
    with pytest.raises(InputError, match="past the last"):
        exported(BANK, decisions=[(3, ("c",))])


def test_libreoffice_opens_an_exported_workbook():
    office = program("soffice", "libreoffice")
    book = openpyxl.Workbook()
    book.active.append(["asked", "question", "label"])
    book.active.append([datetime.date(2024, 5, 1), "Warum führen Sie?", "a"])
    book.active.append([None, "Why now?", "b"])
    book.active["A2"].number_format = "yyyy-mm-dd"
    book.save("bank.xlsx")
    decisions = [(0, ("=1+1",)), (1, ())]
    name, content = exported(Path("bank.xlsx").read_bytes(), "bank.xlsx", decisions)
    Path(name).write_bytes(content)
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76"
    subprocess.run([office, profile, "--headless", "--convert-to", as_csv, name], check=True)
    assert list(csv.reader(lines(Path("bank-reviewed.csv").read_bytes()))) == [
        ["asked", "question", "label", "labelled_by"],
        ["2024-05-01", "Warum führen Sie?", "=1+1", "reviewer"],
        ["", "Why now?", "", "reviewer"],
    ]
