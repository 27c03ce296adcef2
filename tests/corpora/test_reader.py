import gzip
import io
import json
import os
from pathlib import Path

import pandas as pd
import pytest

from corpora.errors import CorpusError, CorpusWarning, TooManyRowsError
from corpora.options import ReadOptions
from corpora.reader import files_in, read_table
from tests.corpora.reading import json_lines, parts, read, workbook

ROWS = [
    ["Why do you want this job?", "motivation"],
    ["Tell me, what’s your café order?", "NA"],
    ["When can you start work?", "motivation"],
]
FRAME = pd.DataFrame(ROWS, columns=["question", "category"])
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
SEMICOLONS = FRAME.to_csv(index=False, sep=";", lineterminator="\n")
RASA = """version: "3.1"
nlu:
- intent: motivation
  examples: |
    - Why do you want [this job](role)?
- synonym: job
  examples: |
    - role
- intent: NA
  examples:
  - text: |
      Tell me, what’s your [café]{"entity": "place"} order?
- intent: motivation
  examples: |
    - When can you start work?
"""
SAME_ROWS = {
    "clean.csv": CLEAN,
    "semicolons.csv": SEMICOLONS,
    "tabs.csv": FRAME.to_csv(index=False, sep="\t"),
    "unicode-text.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.CSV": CLEAN.encode("cp1252"),
    "sep.csv": "sep=;\r\n" + SEMICOLONS,
    "title.csv": "Our question bank, 2026\n\n" + CLEAN,
    "title-like-a-header.csv": "Interview questions;\n;\n" + SEMICOLONS,
    "gaps.csv": CLEAN.replace("\n", "\n\n , \n"),
    "edges.csv": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "spare-commas.csv": CLEAN.replace("motivation\n", "motivation,\n"),
    "names.csv": CLEAN.replace("question,category", " TEXT ,Label"),
    "swapped.csv": FRAME.iloc[:, ::-1].to_csv(index=False, header=["intent", "Interview Question"]),
    "no-header.csv": FRAME.to_csv(index=False, header=False),
    "no-header-swapped.tsv": FRAME.iloc[:, ::-1].to_csv(index=False, header=False, sep="\t"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "no-suffix": CLEAN,
    "lines.jsonl": FRAME.to_json(orient="records", lines=True) + "\n\n",
    "records.json": FRAME.to_json(orient="records", indent=2),
    "columns.json": FRAME.to_json(),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
    "pairs.json": json.dumps(ROWS),
    "table.parquet": FRAME.to_parquet(),
    "fasttext.txt": "".join(f"__label__{label} {question}\n" for question, label in ROWS),
    "nlu.yml": RASA,
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert read(name, SAME_ROWS[name]).equals(FRAME)


@pytest.mark.parametrize("name", ["clean.csv", "packed.csv.gz", "lines.jsonl", "table.parquet"])
def test_standard_input_is_read_as_a_file_is(name, monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    content = SAME_ROWS[name]
    pipe = Pipe(content if isinstance(content, bytes) else content.encode())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(pipe))
    assert read_table("-", ReadOptions()).to_corpus().equals(FRAME)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "question,text\nWhy?,How?\n", r"'question' and 'text'.*`question_column`"),
        ("a.csv", "question,label,type\nWhy?,a,b\n", r"'label' and 'type'.*`category_column`"),
        ("a.csv", "foo,bar\n1,2\n", "no question column among 'foo', 'bar'"),
        ("a.csv", 'question,label\nWhy?,a\n"How?,b\nWhen?,c\n', "line 3 opens a quote"),
        ("a.csv", 'question,label\n"How?,b\n"When, then?",c\n', "line 2 opens a quote"),
        ("a.csv", "question,label\nWhy?,a\nWell, how?,b\n", "line 3 has 3 cells"),
        ("a.csv", "question,label,notes\nWell, how?,b,\n", "line 2 has 4 cells"),
        ("a.csv", "", "empty"),
        ("a.jsonl", "{}{}", "empty"),
        ("a.csv", '"" \n', "empty"),
        ("a.csv", "question,label\n", "empty"),
        ("a.jsonl", '{"question": "Why?"}\n{"question": }\n', "line 2 is not valid JSON"),
        (
            "a.json",
            '{"train": [["a b", "c"]], "test": [["d e", "f"]]}',
            "'train' and 'test'.*`sheet`",
        ),
        ("a.yml", "a: [b\n", "not valid YAML"),
        ("a.xlsx", b"PK\x03\x04 broken", "damaged"),
        ("a.parquet", b"PAR1 broken", "damaged"),
        ("a.csv.gz", gzip.compress(b"question\nWhy?", mtime=0)[:-6], "gzip data is damaged"),
        ("a.png", b"\x89PNG", "not a kind of file"),
        ("a.rtf", b"{\\rtf1", "Save it as .docx"),
    ],
)
def test_faults_name_the_file_and_the_cause(name, content, message):
    with pytest.raises(CorpusError, match=f"^{name}: .*{message}"):
        read(name, content)


def put(path, question):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"question": [question]}).to_parquet(path)


def test_a_parquet_folder_is_the_files_that_arrow_takes():
    for path in [
        "a.parquet",
        "b.PARQUET",
        "part/000000_0",
        "_temporary/a.parquet",
        ".ipynb_checkpoints/a.parquet",
    ]:
        put(f"set/{path}", f"Why {path}?")
    Path("set/_SUCCESS").touch()
    found = read_table("set", ReadOptions()).to_corpus()
    assert sorted(found["question"]) == sorted(pd.read_parquet("set")["question"])
    assert found["source"].tolist() == ["set/a.parquet", "set/b.PARQUET", "set/part/000000_0"]


def test_a_folder_names_the_files_that_it_passes_over():
    put("set/a.parquet", "Why?")
    Path("set/README.md").write_text("What is this?")
    Path("set/call.mp4").touch()
    with pytest.warns(CorpusWarning, match="passed over README.md, call.mp4"):
        assert files_in(Path("set")) == [Path("set/a.parquet")]


def test_a_subfolder_that_cannot_be_listed_is_named(monkeypatch):
    put("set/a.parquet", "Why?")
    put("set/locked/b.parquet", "How?")
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch, pytest.warns(CorpusWarning, match="passed over locked"):
        patch.setattr("os.scandir", refusing)
        files_in(Path("set"))


def test_a_column_may_be_in_the_names_of_folders():
    put("set/category=culture%20fit/0.parquet", "Why?")
    put("set/category=pay/0.parquet", "How much?")
    assert read_table("set", ReadOptions()).categories().tolist() == ["culture fit", "pay"]


ASKED = [f"Why {n}?" for n in range(50)]
FIFTY_ROWS = {
    "a.csv": "\n".join(["question", *ASKED]),
    "a.json": {"a": ASKED[:25], "b": ASKED[25:]},
    "a.jsonl": json_lines(*({"question": question} for question in ASKED)),
    "a.yml": "".join(f"- {question}\n" for question in ASKED),
    "a.parquet": pd.DataFrame({"question": ASKED}).to_parquet(),
    "a.xlsx": workbook(S=[["question"], *([question] for question in ASKED)]),
    "a.txt": "".join(f"__label__a {question}\n" for question in ASKED),
}


@pytest.mark.parametrize("name", FIFTY_ROWS)
def test_a_file_of_more_than_max_rows_is_refused(name):
    assert len(read(name, FIFTY_ROWS[name], max_rows=50)) == 50
    with pytest.raises(TooManyRowsError, match=f"^{name}: it has more than 49 rows"):
        parts(name, FIFTY_ROWS[name], max_rows=49)


@pytest.mark.parametrize(
    ("name", "line"), [("a.csv", "Why?\n"), ("a.jsonl", '"Why?"\n'), ("a.yml", "- Why?\n")]
)
def test_the_refusal_comes_before_the_rest_is_read(name, line, monkeypatch):
    monkeypatch.setattr("corpora.source.PIECE", 1000)
    with pytest.raises(TooManyRowsError):
        parts(name, line * 10_000 + '"unclosed', max_rows=100)
