"""TREC's lines: `COARSE:fine question`."""

import re
from collections.abc import Iterator

from corpora.errors import CorpusError
from corpora.formats.lines import numbered_lines
from corpora.source import Source
from corpora.table import Table

TREC_LINE = re.compile(r"([A-Z]+):([a-z]+)\s+(\S.*)")


def read(source: Source) -> Iterator[Table]:
    """The category is the coarse label, and the column `fine` has the other."""
    source.options.check_rows(source.text.count("\n") - source.text.count("\n\n"))
    yield read_trec(source.text)


def read_trec(text: str, *, fine: bool = False) -> Table:
    """With `fine`, the category is the whole label."""

    def rows() -> Iterator[tuple[int, str, str]]:
        for number, line in numbered_lines(text):
            match = TREC_LINE.fullmatch(line)
            if not match:
                raise CorpusError(f"line {number} does not start with a label such as NUM:date.")
            yield number, match[3], f"{match[1]}:{match[2]}"

    numbers, questions, labels = list(zip(*rows(), strict=True)) or [(), (), ()]
    coarse = [label.partition(":")[0] for label in labels]
    columns = [list(questions), coarse, list(labels)]
    if fine:
        return Table(["question", "category"], columns[::2], numbers)
    return Table(["question", "category", "fine"], columns, numbers)
