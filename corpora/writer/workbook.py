"""Write tables back into a copy of the workbook that they came from, or else into a new one.

A copy gets only the new cells, straight into its sheets' XML. The libraries that load and save a
workbook would drop its charts, its drawings and the values of its formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, BinaryIO

from lxml import etree
from xlsxwriter.exceptions import XlsxInputError

from corpora.cells import cell_text
from corpora.columns import distinct_names
from corpora.reader import parse_parts
from corpora.table import Table, values_of
from corpora.writer.lining_up import lined_up
from corpora.writer.new_workbook import check_size, copy_of_values, new_workbook
from corpora.writer.sheet_xml import CannotAmend, Sheet

_REFERENCE = re.compile(rb"<(\w+:)?(f|formula\d?|definedName|worksheetSource)[ >/]")
_PLAIN_WORKBOOK = b"spreadsheetml.sheet.main+xml"  # not a template, and without macros


def write_workbook(tables: Iterable[Table], file: BinaryIO) -> None:
    """Text stays text, whatever it looks like."""
    held: list[Table] = []
    n_rows = 0
    for table in tables:
        held.append(table)
        n_rows = len(table.rows) + (n_rows if table.continues else 0)
        check_size(n_rows, len(table.header))  # before the rest is read
    try:
        file.write(_amended(held))
    except CannotAmend:
        sheets = {table.sheet or "": [table] for table in held if not table.continues}
        apart = len(sheets) == len(held) and len({table.source for table in held}) == 1
        file.write(new_workbook(sheets if apart else {"questions": list(lined_up(held))}))


def _amended(tables: list[Table]) -> bytes:
    data = tables[0].layout.workbook
    if data is None or any(table.layout.workbook != data for table in tables):
        raise CannotAmend
    if len({table.sheet for table in tables}) < len(tables):
        raise CannotAmend
    if not _is_plain(data):
        try:
            data = copy_of_values(data)
        except XlsxInputError as error:  # a sheet's name that Excel does not allow
            raise CannotAmend from error
    options = replace(tables[0].options, sheet=[table.sheet or "" for table in tables])
    parts = parse_parts(data, "workbook.xlsx", options)
    originals = {part.sheet: part for part in parts if isinstance(part, Table)}

    package = _Package(data)
    book = next(iter(package.linked("", "officeDocument").values()), "xl/workbook.xml")
    paths = package.linked(book, "worksheet")
    listed = package.parse(book).iterfind("{*}sheets/{*}sheet")
    links = {s.get("name"): v for s in listed for k, v in s.items() if k.endswith("}id")}
    for table in tables:
        if table.sheet not in originals or (path := paths.get(links.get(table.sheet, ""))) is None:
            raise CannotAmend
        lists = [package.edit(part) for part in package.linked(path, "table").values()]
        _amend(Sheet(package.edit(path), lists), originals[table.sheet], table, package)
    return package.to_bytes()


def _amend(sheet: Sheet, old: Table, new: Table, package: "_Package") -> None:
    columns = dict(zip(distinct_names(new.header), map(values_of, new.columns), strict=True))
    old_names = distinct_names(old.header)
    if list(old.rows) != list(new.rows) or not columns.keys() >= set(old_names):
        raise CannotAmend
    for name, position, column in zip(old_names, old.layout.positions, old.columns, strict=True):
        for row, was, cell in zip(old.rows, values_of(column), columns.pop(name), strict=True):
            if cell != was and cell_text(cell) != cell_text(was):
                sheet.change(row, position, cell)
    rows, header_row = old.rows, old.layout.header_row or old.rows[0] - 1
    if columns and not header_row and sheet.is_plain() and not package.has_references():
        sheet.insert_first_row()  # for the new columns' names
        rows, header_row = [row + 1 for row in rows], 1
    sheet.append(columns, rows, header_row)


def _is_plain(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        types = "[Content_Types].xml"
        return types in archive.namelist() and _PLAIN_WORKBOOK in archive.read(types)


class _Package:
    """The files inside a workbook. Those that are not edited are copied byte for byte."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._edited: dict[str, Any] = {}

    def parse(self, path: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        try:
            return etree.fromstring(self._archive.read(path), parser)
        except (KeyError, etree.XMLSyntaxError) as error:
            raise CannotAmend from error

    def edit(self, path: str) -> Any:
        return self._edited.setdefault(path, self.parse(path))

    def linked(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the files of this kind that a file refers to, by their ids."""
        folder, name = posixpath.split(path)
        if (
            links := posixpath.join(folder, "_rels", f"{name}.rels")
        ) not in self._archive.namelist():
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).strip(
                "/"
            )
            for link in self.parse(links)
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def has_references(self) -> bool:
        """Whether any formula, chart or name would be wrong if cells were moved."""
        names = (name for name in self._archive.namelist() if name.endswith(".xml"))
        return any(_REFERENCE.search(self._archive.read(name)) for name in names)

    def to_bytes(self) -> bytes:
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as copy:
            for member in self._archive.infolist():
                if (root := self._edited.get(member.filename)) is None:
                    content = self._archive.read(member)
                else:
                    content = etree.tostring(root, encoding="UTF-8", standalone=True)
                entry = zipfile.ZipInfo(member.filename, member.date_time)
                copy.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return data.getvalue()
