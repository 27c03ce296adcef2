from pathlib import Path

import pytest

from interview_qa import CorpusError, Router, route_file


def test_records_say_which_file_they_are_from(small):
    for name in "ab":
        Path(f"{name}.csv").write_text(f"question\nWhy {name}?\n")
    records = route_file(Router(small, lambda p: len(p.question)), ["a.csv", "b.csv"])
    assert [(r["source"], r["question"], r["reply"]) for r in records] == [
        ("a.csv", "Why a?", 6),
        ("b.csv", "Why b?", 6),
    ]


def test_no_handler_runs_if_a_later_file_cannot_be_read(small):
    Path("a.csv").write_text("question\nWhy?\n")
    calls = []
    with pytest.raises(CorpusError, match="no such file"):
        list(route_file(Router(small, calls.append), ["a.csv", "missing.csv"]))
    assert calls == []
