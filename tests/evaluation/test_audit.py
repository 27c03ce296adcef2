import json

import pandas as pd
import pytest

from interview_qa import DataWarning, InputError, audit

WEAKNESS, REWORDED = "What is your greatest weakness?", "Tell me about your weaknesses."


def test_changed_labels_are_suspects(interview):
    corpus = interview[interview["category"].isin(["behavioral", "coding", "logistics"])].iloc[::4]
    labels = corpus["category"].copy()
    changed = labels.index[::20]
    labels[changed] = labels[changed].map(
        {"behavioral": "coding", "coding": "logistics", "logistics": "behavioral"}
    )
    suspects = audit(corpus["question"], labels).suspects
    assert changed.isin(suspects["row"]).mean() > 0.6
    assert suspects["row"].isin(changed).mean() > 0.8
    assert suspects["odds"].is_monotonic_decreasing


def test_a_missing_or_wrong_label_among_several_is_suspect():
    parts = {"pay": "my invoice", "post": "the parcel", "login": "a password"}
    rows = [
        (f"{opening} {parts[first]} {joiner} {parts[second]}", sorted({first, second}))
        for opening in ("Check", "Fix", "Send", "Find", "Change", "Cancel")
        for joiner in ("and", "or", "then")
        for first in parts
        for second in parts
    ]
    questions, labels = map(list, zip(*rows, strict=True))
    labels[0], labels[1] = ["login", "pay"], ["pay"]
    suspects = audit(questions, labels).suspects
    assert dict(zip(suspects["row"], suspects["suggested"], strict=True)) == {
        0: ["pay"],
        1: ["pay", "post"],
    }


@pytest.mark.parametrize("categories", [None, [None] * 5, [""] * 5])
def test_unlabelled_questions_have_duplicates_and_nothing_else(categories):
    found = audit([WEAKNESS, "Why us?", REWORDED, "why us", ""], categories).to_dict()
    assert {kind: table for kind, table in found.items() if table} == {
        "duplicates": [{"question": "Why us?", "category": None, "rows": [1, 3]}],
        "near_duplicates": [
            {"questions": [WEAKNESS, REWORDED], "categories": [None, None], "rows": [0, 2]}
        ],
    }


def test_rows_are_named_by_the_index():
    questions = pd.Series([WEAKNESS, "Why us?", REWORDED, "WHY US"], ["d", "c", "b", "a"])
    found = audit(questions, ["x", "x", "y", "y"])
    assert found.near_duplicates["rows"].tolist() == [["d", "b"]]
    assert found.conflicts["rows"].tolist() == [["c", "a"]]
    assert found.groups.to_dict() == {"d": 0, "c": 1, "b": 0, "a": 1}


def test_an_unlabelled_copy_is_no_conflict():
    with pytest.warns(DataWarning, match="row 0"):
        found = audit(["Why us?", "why us", "How?"], [None, "a", "b"])
    assert found.conflicts.empty
    assert found.duplicates["category"].tolist() == ["a"]


def test_lists_of_labels_conflict_whatever_their_order():
    found = audit(["Why?", "why", "How?", "how"], [["a", "b"], ["b", "a"], ["a"], []])
    assert found.duplicates["category"].tolist() == [["a", "b"]]
    assert found.conflicts["categories"].tolist() == [[["a"], []]]
    assert found.tiny_categories.to_numpy().tolist() == [["b", 1, [0, 1]], ["a", 2, [0, 1, 2]]]


def test_the_accurate_preset_compares_by_meaning():
    questions = ["Why did you leave your last job?", "What made you quit your previous job?"]
    assert audit(questions).near_duplicates.empty
    assert audit(questions, preset="accurate").near_duplicates["rows"].tolist() == [[0, 1]]


def test_findings_are_valid_json():
    with pytest.warns(DataWarning):
        found = audit(["Why?", "why", "How?", "how"], ["a", "a", None, None]).to_dict()
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_a_notebook_shows_questions_as_text():
    page = audit(["<b>Why?", "<b>why"])._repr_html_()
    assert "Duplicates" in page
    assert "&lt;b&gt;Why?" in page


@pytest.mark.parametrize(
    ("questions", "categories", "message"),
    [(["?"], None, "No row has a question"), (["Why?"], [None, None], "1 questions but 2")],
)
def test_bad_input_is_refused(questions, categories, message):
    with pytest.raises(InputError, match=message):
        audit(questions, categories)
