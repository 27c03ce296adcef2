from pathlib import Path

import pandas as pd
import pytest

from corpora.errors import CorpusWarning
from interview_qa import CorpusError, InputError, classify_file


def files(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture(autouse=True)
def data_set(in_scratch_folder):
    for name in ["a.parquet", "year=2024/b.PARQUET", "_temporary/a.parquet", ".copies/a.parquet"]:
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"question": ["Where is my parcel?"]}).to_parquet(Path("in", name))


@pytest.mark.parametrize("target", ["out", "out.parquet"])
def test_the_results_mirror_the_data_set(small, target):
    classify_file(small, "in", target)
    assert sorted(files(target)) == ["a.parquet", "year=2024/b.PARQUET"]
    assert pd.read_parquet(f"{target}/a.parquet")["predicted_category"].tolist() == ["delivery"]


def test_a_run_that_fails_half_way_leaves_the_older_results(small, built_in):
    classify_file(small, "in", "out")
    before = files("out")
    Path("in/year=2024/b.PARQUET").write_bytes(b"PAR1 cut off")
    with pytest.raises(CorpusError, match=r"b\.PARQUET"):
        classify_file(built_in, "in", "out")
    assert files("out") == before


def test_results_of_other_files_are_not_mixed_in(small):
    classify_file(small, "in", "out")
    Path("in/a.parquet").unlink()
    with pytest.raises(InputError, match=r"other results, such as a\.parquet"):
        classify_file(small, "in", "out")


@pytest.mark.parametrize("target", ["in", "in/out", "."])
def test_the_two_folders_lie_apart(small, target):
    with pytest.raises(InputError, match="apart from"):
        classify_file(small, "in", target)


def test_a_file_that_cannot_be_written_back_gets_a_csv(small):
    Path("mixed").mkdir()
    Path("mixed/a.txt").write_text("Where is my parcel?\n")
    Path("mixed/b.jsonl").write_text('{"question": "Why?"}\n')
    classify_file(small, "mixed", "out")
    assert sorted(files("out")) == ["a.txt.csv", "b.jsonl"]


@pytest.mark.parametrize(("name", "text"), [("a.md", "It was a long day."), ("a.csv", "question")])
def test_a_file_without_questions_is_named_and_its_older_results_go(small, name, text):
    Path("in", name).write_text("Where is my parcel?\n")
    classify_file(small, "in", "out")
    Path("in", name).write_text(f"# Notes\n\n{text}\n" if name == "a.md" else text)
    for target in ["out", "all.csv"]:
        with pytest.warns(CorpusWarning, match=f"no questions in in.{name}"):
            classify_file(small, "in", target)
    assert sorted(files("out")) == ["a.parquet", "year=2024/b.PARQUET"]


def test_a_folder_without_any_questions_is_an_error(small):
    Path("empty").mkdir()
    Path("empty/a.csv").write_text("question\n")
    with pytest.raises(CorpusError, match="empty of questions"):
        classify_file(small, "empty", "out")
