"""Word documents, as they read with all tracked changes accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from corpora.blocks import Block, Cell, Document, Kind, check_length
from corpora.errors import CorpusError
from corpora.formats.documents.assembling import Run, assemble, broken
from corpora.source import Source, out_of_proportion, unpacked_limit
from corpora.table import Table

Element = Any  # of lxml

_P, _R, _TABLE, _ROW, _CELL, _VALUE = map(qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc", "w:val"))
# Deleted and moved text, and the second copy that Word keeps of each text box.
_UNREAD = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_MARKERS = {"bullet": "-", "lowerLetter": "a", "upperLetter": "a", "lowerRoman": "a"}
_INDENT_STEP = 360  # twentieths of a point


def read(source: Source) -> Iterator[Table | Document]:
    """The blocks of a .docx file, without its page headers, footers and comments."""
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise CorpusError(
            "it is locked with a password, or is an old .doc. Save an unlocked copy as .docx."
        )
    try:
        _check_size(source.data)
        blocks = list(_Word(docx.Document(io.BytesIO(source.data))).blocks())
    except CorpusError:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, SyntaxError,
            ValueError, RuntimeError, AttributeError, TypeError) as error:  # fmt: skip
        raise CorpusError(
            "it is damaged, or not a Word document. Save it again as .docx."
        ) from error
    yield assemble(blocks, source.options)


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > unpacked_limit(len(data)):
            raise out_of_proportion()
        for member in archive.infolist():
            with archive.open(member) as file:
                xml = file.read(member.file_size + 1)  # fails if the size was understated
            if member.filename.endswith(".xml"):
                paragraphs = xml.count(b"<w:p>") + xml.count(b"<w:p ") + xml.count(b"<w:p/")
                check_length(max(paragraphs, xml.count(b"<") // 50), "paragraphs")


class _Word:
    """Reads the XML that python-docx opens, whose own objects skip text boxes and insertions."""

    def __init__(self, document: Any) -> None:
        self._body = document.element.body
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._settings: dict[str | None, dict[str, Element]] = {None: {}}
        self._levels: dict[tuple[str, str], Element] = {}
        for relation in document.part.rels.values():
            if relation.reltype == RELATIONSHIP_TYPE.NUMBERING:
                self._levels = _list_levels(relation.target_part.element)

    def blocks(self) -> Iterator[Block]:
        for element in list(self._body.iter(*_UNREAD)):
            element.getparent().remove(element)
        cells = {
            cell: Cell(table, row, column)
            for table, grid in enumerate(self._body.iter(_TABLE))
            for row, line in enumerate(grid.iterchildren(_ROW))
            for column, cell in enumerate(line.iterchildren(_CELL))
        }
        number = 0
        for paragraph in self._body.iter(_P):
            settings = self._of_style(_value(paragraph.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")))
            settings = settings | _settings_in(paragraph.find(qn("w:pPr")))
            runs = list(self._runs(paragraph, settings))
            if any(run.text.strip() for run, _ in runs):
                number += 1
                cell = cells.get(next(paragraph.iterancestors(_CELL), None))
                block = Block("", Kind.PARAGRAPH, number, f"paragraph {number}", cell=cell)
                look = max(runs, key=lambda pair: len(pair[0].text))[1]
                yield from broken(self._shaped(block, settings, look), [run for run, _ in runs])

    def _shaped(self, block: Block, settings: dict[str, Element], look: str) -> Block:
        name = (_value(settings.get("name")) or "normal").lower()
        block = block._replace(style=f"{name} {look}", pointer=name.startswith("toc"))
        outline = int(_value(settings.get("outlineLvl")) or 9)
        if name.startswith("heading ") and name[-1].isdigit():
            outline = int(name[-1]) - 1
        if outline < 9 or name == "title":
            return block._replace(kind=Kind.HEADING, depth=(outline + 1) % 10, style=name)
        if any(word in name for word in ("code", "preformatted")):
            return block._replace(kind=Kind.CODE)
        nesting = _value(settings.get("ilvl")) or "0"
        level = self._levels.get((_value(settings.get("numId")) or "", nesting))
        if level is not None:
            settings = _settings_in(level.find(qn("w:pPr"))) | settings
            marker = _MARKERS.get(_value(level.find(qn("w:numFmt"))) or "", "1")
            block = block._replace(kind=Kind.ITEM, marker=marker)
        indent = settings["ind"].attrib if "ind" in settings else {}
        left = indent.get(qn("w:left")) or indent.get(qn("w:start")) or ""
        steps = round(int(left) / _INDENT_STEP) if left.isdigit() else 0
        return block._replace(depth=steps + int(nesting))

    def _runs(self, paragraph: Element, around: dict[str, Element]) -> Iterator[tuple[Run, str]]:
        """Each run, and the size, colour and slant of its letters."""
        for run in paragraph.iter(_R):
            if next(run.iterancestors(_P)) is not paragraph:
                continue  # it is in a text box, whose paragraphs come next
            own = _settings_in(run.find(qn("w:rPr")))
            settings = around | self._of_style(_value(own.get("rStyle"))) | own
            if not _is_on(settings.get("vanish")):
                text = "".join(
                    (part.text or "") if part.tag == qn("w:t") else _SIGNS.get(part.tag, "")
                    for part in run
                )
                link = run.getparent().attrib
                pointer = qn("w:anchor") in link and qn("r:id") not in link
                look = [_value(settings.get("sz")), _value(settings.get("color"))]
                slant = _is_on(settings.get("i"))
                yield Run(text, _is_on(settings.get("b")), pointer), f"{look} {slant}"

    def _of_style(self, name: str | None) -> dict[str, Element]:
        """A style's settings, with those that it inherits."""
        if name not in self._settings:
            self._settings[name] = {}  # ends a circle of styles
            if (style := self._styles.get(name)) is not None:
                inherited = self._of_style(_value(style.find(qn("w:basedOn"))))
                self._settings[name] = inherited | _settings_in(style, *style)
        return self._settings[name]


def _settings_in(*holders: Element) -> dict[str, Element]:
    """The children of these elements by their bare names, with those of a list's settings."""
    children = [child for holder in holders if holder is not None for child in holder]
    children += [part for child in children if child.tag == qn("w:numPr") for part in child]
    return {str(child.tag).rpartition("}")[2]: child for child in children}


def _list_levels(numbering: Element) -> dict[tuple[str, str], Element]:
    """Each list's definition of each of its levels."""
    shared = {kind.get(qn("w:abstractNumId")): kind for kind in numbering}
    return {
        (instance.get(qn("w:numId")), level.get(qn("w:ilvl"))): level
        for instance in numbering.iterchildren(qn("w:num"))
        for level in shared.get(_value(instance.find(qn("w:abstractNumId"))), ())
        if level.tag == qn("w:lvl")
    }


def _value(setting: Element) -> str | None:
    return None if setting is None else setting.get(_VALUE)


def _is_on(setting: Element) -> bool:
    return setting is not None and setting.get(_VALUE) not in ("0", "false", "off")
