"""The answers that a user can give where a file could be read in more than one way."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    question_column: str | None = None  # a name, or a position from 1
    category_column: str | None = None
    sheet: str | None = None  # of a workbook; or the key of a list in JSON or YAML
    encoding: str | None = None
    split: str | None = None  # of a named corpus
