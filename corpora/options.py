"""The answers that a user can give where a file could be read in more than one way."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.errors import TooManyRowsError

NO_COLUMN = "none"  # as `category_column`: the file has no categories, whatever its header says
NO_SEPARATOR = "none"  # as `label_separator`: each cell is one label, whatever it looks like
_CELLS_A_ROW = 30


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

    def check_rows(self, count: int) -> None:
        """Refuse a file once it is known to have this many rows, if that is too many."""
        if self.max_rows is not None and count > self.max_rows:
            raise TooManyRowsError(f"it has more than {self.max_rows:,} rows. Split it.")

    def check_cells(self, count: int) -> None:
        """Likewise for one that may have few rows, but in cells or lines is as much work."""
        if self.max_rows is not None and count > max(10**6, _CELLS_A_ROW * self.max_rows):
            message = f"it is larger than a file of {self.max_rows:,} rows may be. Split it."
            raise TooManyRowsError(message)


def _listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
