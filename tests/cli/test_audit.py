import json
from pathlib import Path

import pytest


@pytest.fixture
def faulty():
    Path("in.csv").write_text(
        "Bank\n\nquestion,label\nWhy us?,a\nwhy us ?,b\nHow?,a\nHOW?,a\nWhen?,\nWho?,b\n"
    )


def test_rows_are_named_as_the_file_numbers_them(cli, faulty):
    result = cli("audit", "in.csv", "--json")
    found = json.loads(result.stdout)
    assert found["conflicts"] == [{"question": "Why us?", "categories": ["a", "b"], "rows": [4, 5]}]
    assert found["duplicates"][0]["rows"] == [6, 7]
    assert [tiny["questions"] for tiny in found["tiny_categories"]] == [2, 2]
    assert "row 8" in result.stderr


def test_a_pipe_gets_rows_with_tabs(cli, faulty):
    assert "Why us?\ta, b\t4, 5" in cli("audit", "in.csv").stdout


def test_conflicts_are_named_within_a_file_and_between_files(cli):
    Path("a.csv").write_text("question,label\nWhy us?,a\nWhen?,b\nwhy us ?,b\n")
    Path("b.csv").write_text("question,label\nWhen?,a\n")
    found = json.loads(cli("audit", "a.csv", "b.csv", "--json").stdout)
    rows = [conflict["rows"] for conflict in found["conflicts"]]
    assert rows == [["a.csv:2", "a.csv:4"], ["a.csv:3", "b.csv:2"]]


def test_an_unlabelled_file_shows_only_its_duplicates(cli):
    Path("bank.txt").write_text("What is a queue?\nWhy us?\nExplain queues.\n")
    shown = cli("audit", "bank.txt").stdout
    assert "group\trow\tquestion\n1\t1\tWhat is a queue?\n1\t3\tExplain queues.\n" in shown
    assert "labels" not in shown


def test_cells_with_several_labels_are_split(cli):
    Path("in.csv").write_text("question,label\nWhy?,a;b\nwhy,a\nHow?,b\n")
    assert "Why?\t[a, b], [a]\t2, 3" in cli("audit", "in.csv", "--label-separator", ";").stdout


def test_several_files_are_written_as_one_without_duplicates(cli):
    Path("a.txt").write_text("What is a queue?\nWhy us?\n")
    Path("b.md").write_text("# Technical\n\n- Why us?\n- What is a stack?\n")
    result = cli("audit", "a.txt", "b.md", "-o", "out.jsonl", "--category-column", "none")
    written = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert [row["question"] for row in written] == [
        "What is a queue?",
        "Why us?",
        "What is a stack?",
    ]
    assert "Wrote 3 of 4 rows" in result.stderr


def test_an_unknown_output_format_is_refused_before_reading(cli):
    assert "format of out.doc" in cli("audit", "missing.csv", "-o", "out.doc", status=2).stderr


def test_it_says_why_duplicates_were_kept(cli, faulty):
    assert "labels differ: 1." in cli("audit", "in.csv", "-o", "out.csv").stderr
