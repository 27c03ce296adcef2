"""A file that comes in batches gives the rows, or the error, that it gives when read whole."""

import gzip
import json
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.errors import CorpusError
from corpora.options import ReadOptions
from corpora.reader import read_parts
from tests.corpora.reading import json_lines, parts, table

START = 70  # plain rows, from which the layout is told


def outcome(name, content, piece):
    with mock.patch("corpora.source.PIECE", piece):
        try:
            found = table(name, content)
            return list(found.rows), found.to_corpus().to_dict("list")
        except CorpusError as error:
            return str(error)


cell = st.lists(st.sampled_from([*'aé" \n\r,', '"a\nb"', '"a,""b"', "\ufeff"]), max_size=3).map(
    "".join
)
ending = st.sampled_from(["\n", "\r\n", "\r", "\n\n", ",\n"])


@settings(max_examples=60)
@given(st.lists(st.tuples(cell, cell, ending), max_size=6), st.integers(15, 40), st.booleans())
def test_csv(rows, piece, is_packed):
    text = "question,notes\n" + "Why?,é\n" * START + "".join(f"{a},{b}{end}" for a, b, end in rows)
    content = gzip.compress(text.encode()) if is_packed else text
    assert outcome("a.csv", content, piece * 8) == outcome("a.csv", content, 1 << 20)


record = st.fixed_dictionaries(
    {"question": st.sampled_from(["Why?", "é", ""])},
    optional={"label": st.sampled_from(["a", 0, ["a", "b"]]), "n": st.integers(0, 9)},
)
line = st.one_of(
    record.map(json.dumps),
    record.map(lambda value: json.dumps(value, indent=1)),
    st.sampled_from(["", "{", '{"a']),
)


@given(st.lists(line, max_size=8), st.integers(50, 90))
def test_json_lines(lines, piece):
    text = '{"question": "Why?"}\n' * 6 + "\n".join(lines)
    assert outcome("a.jsonl", text, piece) == outcome("a.jsonl", text, 1 << 20)


def test_parquet():
    frame = pd.DataFrame(
        {"question": [f"Why {n}?" for n in range(10)]}, pd.RangeIndex(5, 15, name="id")
    )
    with mock.patch("corpora.formats.parquet.BATCH_ROWS", 4):
        batches = parts("a.parquet", frame.to_parquet())
    assert [list(batch.rows) for batch in batches] == [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10]]
    assert [batch.continues for batch in batches] == [False, True, True]
    assert batches[2].to_corpus()["id"].tolist() == ["13", "14"]


def test_a_later_batch_keeps_the_columns_that_were_guessed(monkeypatch):
    monkeypatch.setattr("corpora.source.PIECE", 2000)
    batches = parts("a.csv", "Why us?,a\nHow so?,b\n" * 100 + "reset it,Why not?\n" * 300)
    assert {tuple(batch.header) for batch in batches} == {("question", "category")}
    assert batches[-1].questions().iloc[-1] == "reset it"
    assert [bool(batch.guess) for batch in batches] == [True] + [False] * (len(batches) - 1)


def test_an_unnamed_column_that_fills_late_is_not_lost():
    text = "question,\n" + "Why?,\n" * 200 + "How?,late\n"
    assert outcome("a.csv", text, 500)[1][""][-1] == "late"


@pytest.mark.parametrize(
    ("name", "row"), [("a.csv", "Why, really?\n"), ("a.jsonl", json_lines("Why?"))]
)
def test_the_first_batch_comes_before_the_end_is_read(name, row, monkeypatch, tmp_path):
    monkeypatch.setattr("corpora.source.PIECE", 1000)
    (tmp_path / name).write_text(row * 2000 + '"unclosed')
    batches = read_parts(name, ReadOptions())
    assert 0 < len(next(batches).rows) < 200
    with pytest.raises(CorpusError, match="line 2001"):
        list(batches)
