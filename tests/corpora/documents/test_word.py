import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from corpora.blocks import Kind
from corpora.errors import CorpusError
from tests.corpora.documents.making import blocks_of, texts_of, word


def test_styles_give_headings_and_nested_items():
    data = word(("Pay", "Heading 2"), ("Why?", "List Number"), ("When?", "List Bullet 2"))
    heading, item, nested = blocks_of("a.docx", data)
    assert (heading.kind, heading.depth) == (Kind.HEADING, 2)
    assert (item.kind, item.marker, nested.marker) == (Kind.ITEM, "1", "-")
    assert nested.depth > item.depth


def test_a_bold_opening_is_measured_without_its_typed_number():
    def add(document):
        paragraph = document.add_paragraph("3. ")
        paragraph.add_run("Why us?").bold = True
        paragraph.add_run(" Say what drew you.")

    (block,) = blocks_of("a.docx", word(change=add))
    assert block.text[: block.bold] == "Why us?"


def test_tracked_changes_are_read_as_accepted():
    def add(document):
        changes = "<w:del><w:r><w:t>them</w:t></w:r></w:del><w:ins><w:r><w:t>us</w:t></w:r></w:ins>"
        paragraph = document.add_paragraph("Why ")
        paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))

    assert texts_of("a.docx", word(change=add)) == ["Why us"]


def test_a_word_file_is_known_by_its_content():
    assert texts_of("upload", word("Why us?")) == ["Why us?"]


def test_a_locked_file_says_so():
    with pytest.raises(CorpusError, match="locked with a password"):
        blocks_of("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))


def test_a_cut_off_file_is_called_damaged():
    with pytest.raises(CorpusError, match="damaged"):
        blocks_of("a.docx", word("Why us?")[:5000])


@pytest.mark.parametrize(
    ("xml", "message"),
    [(b" " * (40 << 20), "unpacks to"), (b"<w:p/>" * 200_000, "over 100,000")],
    ids=["bytes", "paragraphs"],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(xml, message):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    with pytest.raises(CorpusError, match=message):
        blocks_of("a.docx", file.getvalue())
