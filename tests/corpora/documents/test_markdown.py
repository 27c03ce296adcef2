import gzip

import pytest

from corpora.errors import CorpusError, TooManyRowsError
from tests.corpora.documents.making import blocks_of, texts_of


@pytest.mark.parametrize(
    "text", ["Is 2**3 more than 3**2?", "What is a <div>, or __init__?", "<div> or <span>: which?"]
)
def test_what_only_looks_like_markup_stays_as_typed(text):
    assert texts_of("a.md", f"- {text}") == [text]


def test_markup_is_removed():
    text = "1. **Why** do <b>you</b> want\n   [this `job`](https://example.org)?"
    assert texts_of("a.md", text) == ["Why do you want this job?"]


def test_front_matter_is_skipped_and_lines_keep_their_numbers():
    (block,) = blocks_of("a.md", "---\ntitle: Why?\ntags:\n  - a\n---\n\nWhen?")
    assert (block.text, block.place) == ("When?", "line 7")


def test_nothing_is_lost_in_or_after_a_list_ten_levels_deep():
    text = "".join(f"{'  ' * level}- Why {level}?\n" for level in range(10)) + "- When?"
    assert [block.depth for block in blocks_of("a.md", text)] == [*range(1, 11), 1]


def test_a_list_too_deep_to_read_is_refused_and_not_cut():
    with pytest.raises(CorpusError, match="nested"):
        blocks_of("a.md", "".join(f"{'  ' * level}- Why?\n" for level in range(60)))


def test_a_million_packed_items_are_refused():
    with pytest.raises(TooManyRowsError, match="over 100,000 lines"):
        blocks_of("a.md.gz", gzip.compress(b"- Why?\n" * 1_000_000))
