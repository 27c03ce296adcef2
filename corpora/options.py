"""The answers that a user can give where a file could be read in more than one way."""

from collections.abc import Sequence
from dataclasses import dataclass

NO_COLUMN = "none"  # as `category_column`: the file has no categories, whatever its header says


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. What is left as None is worked out from the file."""

    question_column: str | None = None  # a name, a dotted path, or a position from 1
    category_column: str | None = None
    label_separator: str | None = None  # between the labels in one cell
    sheet: str | Sequence[str] | None = None  # of a workbook; or keys in JSON or YAML
    encoding: str | None = None
    split: str | None = None  # of a named corpus
    interviewer: str | Sequence[str] | None = None  # who interviews, in a transcript
    max_rows: int | None = None  # a longer file is refused before the work is done

    @property
    def sheets(self) -> list[str]:
        """The chosen sheets, whether one or several were given."""
        return _listed(self.sheet)

    @property
    def interviewers(self) -> list[str]:
        """The named interviewers, whether one or several were given."""
        return _listed(self.interviewer)


def _listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
