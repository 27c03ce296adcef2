"""CSV text as records, each with the line on which it starts."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from corpora.errors import CorpusError
from corpora.meaning.header import filled

Record = tuple[int, list[str]]  # the line on which it starts, and its cells


class Records:
    """Reads a text a piece at a time. A record that runs past its piece's end is read whole."""

    def __init__(self, pieces: Iterator[bytes], delimiter: str, line: int = 1) -> None:
        self.line = line  # on which the next record starts
        self._pieces, self.delimiter, self._unread = pieces, delimiter, deque[bytes]()

    def next_piece(self) -> bytes | None:
        """The lines up to the end of a piece; None at the end of the text."""
        rest = b"".join(self._unread)
        self._unread.clear()
        return rest or next(self._pieces, None)

    def of(self, piece: bytes) -> Iterator[Record]:
        """The records that start in a piece and are not empty."""
        csv.field_size_limit(2**31 - 1)  # an overlong question is no reason to refuse the others
        last_line, before = "", self.line - 1

        def lines() -> Iterator[str]:
            nonlocal last_line
            for line in piece.splitlines(keepends=True):
                yield (last_line := line.decode())
            while before + reader.line_num >= self.line and self._has_unread():
                yield (last_line := self._unread.popleft().decode())

        reader = csv.reader(lines(), delimiter=self.delimiter, strict=True)
        while True:
            try:
                for cells in reader:
                    start, self.line = self.line, before + reader.line_num + 1
                    if cells and (cells[0].strip() or filled(cells)):
                        yield start, cells
                return
            except csv.Error as error:
                if before + reader.line_num > self.line or last_line.count('"') % 2:
                    message = f"line {self.line} opens a quote that it does not close."
                    raise CorpusError(message) from error
                self.line += 1
                if filled(cells := _split_typed(last_line.rstrip("\r\n"), self.delimiter)):
                    yield self.line - 1, cells

    def _has_unread(self) -> bool:
        if not self._unread:
            self._unread.extend(next(self._pieces, b"").splitlines(keepends=True))
        return bool(self._unread)


def _split_typed(line: str, delimiter: str) -> list[str]:
    """Split a line on which a cell merely begins with a quotation: "Agile" means what?"""
    end = re.escape(delimiter)
    cell = rf'(?:^|{end})(?:"((?:[^"]|"")*+)" *(?={end}|$)|((?:"[^"]*")?[^{end}]*))'
    return [typed or quoted.replace('""', '"') for quoted, typed in re.findall(cell, line)]
