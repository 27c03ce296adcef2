import datetime
import gzip
import json
from pathlib import Path
from unittest import mock

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.formats.regular_csv import read_regular
from corpora.options import ReadOptions
from corpora.reader import parse_table, read_table
from interview_qa import CorpusError, CorpusWarning, read_corpus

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
MARKDOWN = """# Questions
## motivation
1. **Why** do you want
   [this job](https://example.org)?
## NA
Q3: Tell me, what’s your café order?

motivation
----------
- [ ] When can you start work?
"""


def read(name, content, **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus(name, **options)


def pairs(corpus):
    return corpus[["question", "category"]].to_numpy().tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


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
    "list.md": MARKDOWN,
    "table.md": "| Question | Type |\n|--|--|\n" + "".join(f"| {q} | {c} |\n" for q, c in ROWS),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert read(name, SAME_ROWS[name]).equals(FRAME)


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_workbooks_with_a_cover_page_and_a_title(name):
    with pd.ExcelWriter(name) as book:
        pd.DataFrame(["Interview questions", "Revised in May"]).to_excel(
            book, sheet_name="Cover", header=False, index=False
        )
        grid = [["Bank", None, None], [None] * 3, *([None, *row] for row in [list(FRAME), *ROWS])]
        pd.DataFrame(grid).to_excel(book, sheet_name="Data", header=False, index=False)
    assert pairs(read_corpus(name)) == ROWS
    assert list(read_table(name, ReadOptions()).rows) == [4, 5, 6]


def test_a_merged_category_belongs_to_each_of_its_rows():
    name = workbook(S=[[], ["type", "question"], ["a", "Why?"], [None, "How?"], [None, "Who?"]])
    book = openpyxl.load_workbook(name)
    book.active.merge_cells("A3:A4")
    book.save(name)
    assert pairs(read_corpus(name)) == [["Why?", "a"], ["How?", "a"], ["Who?", ""]]


def test_cells_are_text_whatever_their_type():
    name = workbook(
        S=[["question", "label", "id", "day"], ["Why?", 0, "00123", datetime.date(2024, 1, 31)]]
    )
    expected = [["Why?", "0", "00123", "2024-01-31"]]
    assert read_corpus(name).to_numpy().tolist() == expected
    line = '{"question": "Why?", "label": 0, "id": "00123", "day": "2024-01-31"}'
    assert read("one.jsonl", line).to_numpy().tolist() == expected
    assert pairs(read("no.yaml", "no:\n- Why?\n007:\n- How?\n")) == [
        ["Why?", "no"],
        ["How?", "007"],
    ]


@pytest.mark.parametrize("name", ["one.csv", "one.txt"])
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
def test_one_column_keeps_every_question_whole(name, header, questions):
    assert read(name, header + "\n".join(questions))["question"].tolist() == questions


def test_quoted_line_breaks_and_opening_quotations():
    content = 'question,category\n"First.\nThen, why?",a\n"Done, or not" means what?,b\nWhy?,c\n'
    expected = [["First.\nThen, why?", "a"], ['"Done, or not" means what?', "b"], ["Why?", "c"]]
    assert pairs(read("quotes.csv", content)) == expected
    assert list(read_table("quotes.csv", ReadOptions()).rows) == [2, 4, 5]


def test_a_text_list_loses_its_markers_and_headings():
    with pytest.warns(CorpusWarning, match=r"headings.*lines 1 \(Motivation\), 5 \(Pay\)"):
        corpus = read(
            "list.txt", "Motivation:\n1. Why us?\n2) Why, now?\n\nPay\n- How much?\nQ3: When?\n"
        )
    assert corpus["question"].tolist() == ["Why us?", "Why, now?", "How much?", "When?"]


def test_markdown_keeps_code_and_names_the_prose_that_it_skips():
    with pytest.warns(CorpusWarning, match="prose.*line 2"):
        corpus = read("list.md", "# Web\nSome notes.\n\n- What is <div> or `a*b` or __init__?\n")
    assert pairs(corpus) == [["What is <div> or a*b or __init__?", "Web"]]


def test_trec_gives_both_levels():
    corpus = read("questions.label", "NUM:date When did it open ?\nLOC:city Where is it ?\n")
    assert corpus.iloc[0].tolist() == ["When did it open ?", "NUM", "NUM:date"]


def test_options_settle_what_is_ambiguous():
    content = "question,text,bucket\nWhy?,Łódź?,a\n".encode("cp1250")
    corpus = read(
        "two.csv", content, question_column="text", category_column="3", encoding="cp1250"
    )
    assert corpus.to_dict("records") == [
        {"question": "Łódź?", "category": "a", "question.1": "Why?"}
    ]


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
        ("a.csv.gz", gzip.compress(b"question\nWhy?")[:-6], "gzip data is damaged"),
        ("a.pdf", b"%PDF-1.7", "not a kind of file"),
    ],
)
def test_faults_name_the_file_and_the_cause(name, content, message):
    with pytest.raises(CorpusError, match=f"^{name}: .*{message}"):
        read(name, content)


def test_arrow_takes_regular_rows_and_keeps_their_line_numbers():
    columns, lines, _ = read_regular(b'"a, ""b""",NA\r\n\r\n , \r\n007,\r\n', ",", 2, 2)
    assert [column.to_pylist() for column in columns] == [['a, "b"', "007"], ["NA", ""]]
    assert list(lines) == [2, 5]


cell = st.lists(st.sampled_from([*'aé", \xa0\x1c\0\n\r', '"a"', '""', "NA"]), max_size=3).map(
    "".join
)


@settings(max_examples=500)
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


def test_a_text_list_keeps_wrapped_and_unnumbered_questions_whole():
    corpus = read(
        "list.txt", "1. Describe a time you\n   were late.\nReverse a linked list\n2. Why?"
    )
    assert corpus["question"].tolist() == [
        "Describe a time you were late.",
        "Reverse a linked list",
        "Why?",
    ]


def test_a_cell_that_looks_like_a_header_does_not_change_the_separator():
    assert read("a.csv", 'question,notes\nWhy,";question"\n')["notes"].tolist() == [";question"]


def test_a_workbook_keeps_error_values_and_the_zeros_that_it_shows():
    book = openpyxl.Workbook()
    for row in ([], [None, "id", "question", "score"], [None, 123, "Why?", "#N/A"]):
        book.active.append(row)
    book.active["B3"].number_format = "00000"
    book.save("a.xlsx")
    assert read_corpus("a.xlsx").loc[0].tolist() == ["Why?", "", "00123", "#N/A"]


@pytest.mark.parametrize("separator", ["\0", "§"])
def test_a_declared_separator_that_arrow_refuses(separator):
    content = f"sep={separator}\nquestion{separator}label\nWhy us?{separator}a\n"
    assert pairs(read("a.csv", content)) == [["Why us?", "a"]]


def test_a_merged_id_keeps_its_zeros_in_every_row():
    book = openpyxl.Workbook()
    for row in (["id", "question"], [7, "Why?"], [None, "How?"]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.active.merge_cells("A2:A3")
    book.save("a.xlsx")
    assert read_corpus("a.xlsx")["id"].tolist() == ["007", "007"]
