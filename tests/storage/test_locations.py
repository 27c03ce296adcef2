import os
from pathlib import Path

import pytest

from interview_qa import Categorizer, CorpusError, ModelError


@pytest.mark.parametrize("content", ['{"data":{"interview_qa": ["Why?"]}}', "Why?"])
def test_saving_never_replaces_a_file_that_is_no_model(small, content):
    path = Path("corpus.json")
    path.write_text(content)
    with pytest.raises(ModelError, match="not replaced"):
        small.save(path)
    assert path.read_text() == content


def test_a_failed_save_leaves_the_old_file_whole(small, built_in, monkeypatch):
    path = small.save("mine")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CorpusError, match="No space left"):
        built_in.save("mine")
    assert path.read_bytes() == small.to_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_a_built_in_name_is_never_hidden(small):
    with pytest.raises(ModelError, match="built-in"):
        small.save("interview")


def test_a_missing_model_lists_those_that_exist():
    with pytest.raises(ModelError, match="one of: interview, interview-accurate"):
        Categorizer.load("missing")
