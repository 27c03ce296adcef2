import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interview_qa import Categorizer, InputError
from tests.strategies import texts


def outcome(prediction):
    return prediction.category, prediction.confidence, prediction.abstain_reason


@given(st.lists(texts, max_size=5))
def test_any_text_gets_one_valid_prediction_alone_or_in_a_batch(built_in, questions):
    table = built_in.classify_many(questions)
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    assert list(rows) == [outcome(built_in.classify(question)) for question in questions]
    assert table["confidence"].between(0, 1).all()
    assert (table["predicted_category"].isna() == (table["abstain_reason"] == "no_words")).all()


@pytest.mark.parametrize(
    "typed",
    [
        *("What's next?\n", "What's\xa0next?", "What's\u2009next?", "\ufeffWhat's next?"),
        *(
            "Ｗｈａｔ's next？",
            "What’s next?",
            "What's ne\u200bxt?",
            "What's\0next?",
            "What's next?\ud800",
        ),
    ],
)
def test_ways_of_typing_score_as_the_plain_form(built_in, typed):
    assert outcome(built_in.classify(typed)) == outcome(built_in.classify("What's next?"))


@pytest.mark.parametrize(
    "question", ["Why" + "!" * 9000, "why " * 2000, "(a)" * 3000, "\ufdfa" * 9000], ids=len
)
def test_long_and_repetitive_text(built_in, question):
    assert 0 <= built_in.classify(question).confidence <= 1


def test_too_long_is_refused_alone_and_abstains_in_a_batch(built_in):
    with pytest.raises(InputError, match="10,001 characters"):
        built_in.classify("a" * 10_001)
    table = built_in.classify_many(["why " * 2501, "How old are you?"])
    assert table["abstain_reason"].fillna("").tolist() == ["too_long", ""]


def test_classify_many_takes_any_iterable_and_keeps_an_index(built_in):
    series = pd.Series(["How old are you?", None], index=["x", "x"])
    table = built_in.classify_many(series)
    assert list(table.columns) == ["predicted_category", "confidence", "abstain_reason"]
    assert table.index.equals(series.index)
    for same in (iter(series), series.to_numpy(), tuple(series)):
        assert built_in.classify_many(same).equals(table.reset_index(drop=True))
    assert built_in.classify_many([]).dtypes.equals(table.dtypes)


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ("Why?", "use classify"),
        (pd.DataFrame({"q": ["Why?"]}), "one column"),
        ([b"Why?"], "bytes"),
        (3, "int"),
    ],
)
def test_classify_many_refuses_what_is_no_list_of_questions(built_in, questions, message):
    with pytest.raises(InputError, match=message):
        built_in.classify_many(questions)


def test_top_categories_agree_between_interfaces(built_in):
    top = built_in.top_categories("How do you handle testing?")
    row = built_in.classify_many(["How do you handle testing?"], top=3).iloc[0]
    assert list(top) == row[["predicted_category", "category_2", "category_3"]].tolist()
    assert list(top.values()) == row[["confidence", "confidence_2", "confidence_3"]].tolist()
    assert built_in.top_categories("?") == {}


def test_threads_from_a_cold_start_give_the_serial_results(built_in, interview):
    questions = interview["question"].tolist()
    expected = built_in.classify_many(questions)
    assert Categorizer.load().classify_many(questions, threads=8).equals(expected)
    shared, some = Categorizer.load(), questions[::7]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.classify, some)) == built_in.predictions(some)


def test_a_categorizer_can_be_sent_to_another_process(small, python):
    code = (
        "import pickle, sys; print(pickle.loads(bytes.fromhex(input())).classify('Where is it?'))"
    )
    assert python(code, input=pickle.dumps(small).hex()).strip() == str(
        small.classify("Where is it?")
    )


def test_a_few_questions_need_no_heavy_import_and_score_as_when_compiled(built_in, python):
    questions = [
        "Why do you want to work here?",
        "What is SQL?",
        "How would you test a lift, quickly?",
    ]
    code = """
import sys
from interview_qa import Categorizer
print(list(map(Categorizer.load().classify, sys.argv[1:])))
assert not {"numba", "spacy", "pandas"} & set(sys.modules)
"""
    assert python(code, *questions).strip() == str(built_in.predictions(questions))


def test_it_runs_where_numba_cannot_cache(python):
    code = """
import tempfile
def refuse(*args, **kwargs): raise PermissionError
tempfile.TemporaryFile = refuse  # how Numba tries each folder
from interview_qa import Categorizer
print(set(Categorizer.load().classify_many(["How old are you?"] * 500)["predicted_category"]))
"""
    assert python(code, env=os.environ | {"HOME": "/nonexistent"}) == "{'sensitive'}\n"
