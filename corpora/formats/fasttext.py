"""fastText's lines: `__label__name question`."""

import re
from collections.abc import Iterator

from corpora.errors import CorpusError
from corpora.formats.lines import numbered_lines
from corpora.labels import first_few
from corpora.source import Source
from corpora.table import Table

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def read(source: Source) -> Iterator[Table]:
    yield read_fasttext(source.text)


def read_fasttext(text: str) -> Table:
    rows = []
    for number, line in numbered_lines(text):
        labels = FASTTEXT_LABEL.findall(line)
        if len(set(labels)) > 1:
            raise CorpusError(
                f"line {number} has the labels {first_few(labels)}, but only one can be used."
            )
        rows.append((number, FASTTEXT_LABEL.sub("", line).strip(), "".join(labels[:1])))
    return Table.of_questions(rows)
