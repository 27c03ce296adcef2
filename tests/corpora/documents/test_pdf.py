import pytest

from corpora.blocks import Kind
from corpora.errors import CorpusError
from tests.corpora.documents.making import blocks_of, pdf, texts_of


def test_wrapped_lines_join_and_short_ones_do_not():
    page = [
        (72, 700, "Tell me about a time when you had to work closely with people from"),
        (72, 686, "Finance on a budget."),
        (72, 672, "Why us?"),
    ]
    first, second = texts_of("a.pdf", pdf(page))
    assert first.endswith("from Finance on a budget.")
    assert second == "Why us?"


def test_larger_type_is_a_heading_and_bold_is_noted():
    page = [(72, 700, "Pay", 16), (72, 670, "How much?", 11, "Bold"), (72, 640, "Note the range.")]
    heading, bold, plain = blocks_of("a.pdf", pdf(page))
    assert (heading.kind, bold.bold, plain.bold) == (Kind.HEADING, 9, 0)


def test_a_sentence_runs_over_the_running_head_and_page_number():
    def page(number, text):
        return [(72, 760, "Hiring guide"), (72, 400, text), (300, 30, f"Page {number} of 2")]

    (block,) = blocks_of("a.pdf", pdf(page(1, "What did you"), page(2, "learn there?")))
    assert (block.text, block.place) == ("What did you learn there?", "page 1")


def test_the_cells_of_a_row_are_kept_apart():
    page = [(72, 700, "Teamwork"), (200, 700, "Who helped you?"), (450, 700, "Score")]
    assert texts_of("a.pdf", pdf(page)) == ["Teamwork", "Who helped you?", "Score"]


def test_a_number_set_apart_from_its_item_is_its_marker():
    (block,) = blocks_of("a.pdf", pdf([(72, 700, "1."), (100, 700, "Who helped you?")]))
    assert (block.marker, block.text) == ("1", "Who helped you?")


def test_a_second_column_is_not_taken_for_an_indent():
    page = [(72, 700, "Why us?"), (72, 100, "Why now?"), (320, 700, "Why sales?")]
    assert len({block.depth for block in blocks_of("a.pdf", pdf(page))}) == 1


def test_a_scan_says_so():
    with pytest.raises(CorpusError, match=r"scan.*OCR"):
        blocks_of("a.pdf", pdf([], []))


def test_a_locked_file_says_so():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"
    with pytest.raises(CorpusError, match="locked with a password"):
        blocks_of("a.pdf", pdf([(72, 700, "Why us?")], trailer=lock))


def test_a_broken_file_is_called_damaged():
    with pytest.raises(CorpusError, match="damaged"):
        blocks_of("a.pdf", b"%PDF-1.7")
