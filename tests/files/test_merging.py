from pathlib import Path

import pytest

from corpora.options import ReadOptions
from interview_qa import DataWarning
from interview_qa.files.merging import merge_corpora, note_conflicts


def merged(*sources, **files):
    for name, text in files.items():
        Path(f"{name}.csv").write_text(f"question,label\n{text}")
    return merge_corpora([*(f"{name}.csv" for name in files), *sources], ReadOptions())


def test_the_users_label_outranks_the_built_in_one(interview):
    taken = interview["question"][0].upper()
    with pytest.warns(DataWarning, match=r"another label to row \w+\.txt:\d+, and wins"):
        corpus = merged("interview", mine=f'"{taken}",mine\n')
    assert corpus.categories[corpus.questions.str.upper() == taken].to_dict() == {
        "mine.csv:2": "mine"
    }


def test_an_unlabelled_copy_replaces_nothing():
    corpus = merged(a="Why us?,x\n", b="why us,\nWhen?,y\n")
    assert corpus.categories.tolist() == ["x", "", "y"]


def test_conflicts_within_a_file_are_named():
    with pytest.warns(DataWarning, match="different labels: rows 2, 4"):
        note_conflicts(merged(a="Why us?,a\nWhen?,b\nwhy us ?,b\n"))
