import sys
from pathlib import Path

import pytest

from interview_qa import CorpusError, InputError, classify_file
from interview_qa.files.targets import check_output


@pytest.fixture(autouse=True)
def source(in_scratch_folder):
    Path("in").mkdir()
    Path("in/a.csv").write_text("question\nWhy?\n")


@pytest.mark.parametrize("name", ["in/a.csv", "in/../in/a.csv", "in", "twin"])
def test_an_input_is_refused_under_any_name(name):
    Path("twin").hardlink_to("in/a.csv")
    with pytest.raises(InputError, match="also the input"):
        check_output("in/a.csv", None, "interview", name)


def test_the_file_on_standard_input_is_refused(monkeypatch):
    with Path("in/a.csv").open() as file, pytest.raises(InputError, match="also the input"):
        monkeypatch.setattr(sys, "stdin", file)
        check_output("in/a.csv", "-")


def test_a_model_is_refused_whatever_its_name(small):
    Path("model.csv").write_bytes(small.to_bytes())
    with pytest.raises(InputError, match="is a model"):
        classify_file(small, "in/a.csv", "model.csv")


def test_a_read_only_target_is_refused_before_anything_is_read(small):
    Path("out.csv").touch(0o444)
    with pytest.raises(CorpusError, match="read-only"):
        classify_file(small, "missing.csv", "out.csv")


def test_older_results_are_replaced(small):
    Path("out.csv").write_text("old")
    classify_file(small, "in/a.csv", "out.csv")
    assert "Why?" in Path("out.csv").read_text("utf-8")
