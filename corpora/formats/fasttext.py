"""fastText's lines: `__label__name question`, with any number of labels."""

import re
from collections.abc import Iterator

from corpora.formats.lines import numbered_lines
from corpora.source import Source
from corpora.table import Table, texts_of

_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def read(source: Source) -> Iterator[Table]:
    """If any line has several labels, the categories are lists."""
    lines = numbered_lines(source.text)
    source.options.check_rows(len(lines))
    questions = texts_of([_LABEL.sub("", line).strip() for _, line in lines])
    labels = [list(dict.fromkeys(_LABEL.findall(line))) for _, line in lines]
    is_single = all(len(found) < 2 for found in labels)
    categories = texts_of(list(map("".join, labels))) if is_single else labels
    yield Table(["question", "category"], [questions, categories], [number for number, _ in lines])
