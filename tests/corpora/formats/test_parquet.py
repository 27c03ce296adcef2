import datetime
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpora.errors import CorpusError
from tests.corpora.reading import HELP, pairs, parts, questions, read, table


def parquet(columns, features=None, **settings):
    metadata = features and {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(columns, metadata=metadata), file := io.BytesIO(), **settings)
    return file.getvalue()


def test_hugging_face_labels_have_their_names():
    assert pairs("hf.parquet") == HELP


def test_minus_one_is_no_label_only_where_labels_have_names():
    columns = {"text": ["Why?", "How?"], "label": [0, -1]}
    named = {"label": {"_type": "ClassLabel", "names": ["a"]}}
    assert pairs("a.parquet", parquet(columns, named)) == [["Why?", "a"], ["How?", ""]]
    assert pairs("a.parquet", parquet(columns)) == [["Why?", "0"], ["How?", "-1"]]


def test_lists_of_hugging_face_labels_have_their_names():
    named = {
        "labels": {"_type": "Sequence", "feature": {"_type": "ClassLabel", "names": ["a", "b"]}}
    }
    content = parquet({"text": ["Why?"], "labels": [[1, 0]]}, named)
    assert pairs("a.parquet", content) == [["Why?", ["b", "a"]]]


def test_a_range_of_ids_stays_the_index():
    found = table("rangeindex.parquet")
    again = pa.table(found.columns, found.header, metadata=found.layout.metadata).to_pandas()
    pd.testing.assert_index_equal(again.index, pd.Index([1001, 1002], name="ticket"))


def test_text_that_is_stored_as_bytes():
    assert questions("binq.parquet") == ["Où êtes-vous né?", "When can you start?"]


def test_bytes_that_are_not_text_are_not_questions():
    with pytest.raises(CorpusError, match="'question' does not hold text"):
        questions("a.parquet", parquet({"question": [b"\xff\xd8"]}))


def test_the_last_day_of_9999_in_the_old_kind_of_timestamp():
    columns = {"question": ["Why?"], "until": [datetime.datetime(9999, 12, 31)]}
    content = parquet(columns, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read("a.parquet", content)["until"].tolist() == ["9999-12-31"]


def test_a_year_past_9999_gets_a_plain_message():
    content = parquet({"question": ["Why?"], "until": pa.array([4_000_000], pa.date32())})
    assert questions("a.parquet", content) == ["Why?"]
    with pytest.raises(CorpusError, match=r"^a.parquet: .*year past 9999"):
        read("a.parquet", content)


def test_questions_inside_lists_and_structures():
    listed = parquet({"topic": ["a"], "questions": [["Why?", "How?"]]})
    assert pairs("a.parquet", listed) == [["Why?", "a"], ["How?", "a"]]
    inside = parquet({"data": [{"text": "Why?", "n": 1}], "label": ["a"]})
    assert pairs("a.parquet", inside) == [["Why?", "a"]]
    assert pairs("a.parquet", inside, question_column="data.text") == [["Why?", "a"]]


def test_an_upload_that_repeats_one_long_text_is_refused():
    shared = pa.DictionaryArray.from_arrays([0] * 5000, ["Why? " * 20_000])
    with pytest.raises(CorpusError, match="100 times its size"):
        parts("a.parquet", parquet({"question": shared}, store_schema=False), max_rows=10_000)
