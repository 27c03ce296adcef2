"""Where a grid of cells has its header, or what to call its columns if it has none."""

from collections.abc import Sequence
from statistics import fmean

from corpora.columns import CATEGORY, QUESTION, is_position
from corpora.errors import CorpusError
from corpora.options import ReadOptions

SAMPLE_ROWS = 60
_MAX_TITLE_ROWS = 20

Rows = Sequence[Sequence[str]]


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def named_header(sample: Rows, options: ReadOptions) -> int | None:
    """The row that names a question column. The sample has no empty rows."""
    chosen = None if is_position(options.question_column) else options.question_column
    candidates = [
        number
        for number, row in enumerate(sample[:_MAX_TITLE_ROWS])
        for column in QUESTION.matches(row, chosen)[:1]
        if CATEGORY.matches(row, None) or not _is_data(sample, number, column)
    ]
    if not candidates:
        return None
    # A title such as "Interview questions" names the column too, but stands alone and earlier.
    widest = max(candidates, key=lambda number: filled(sample[number]))
    return widest if filled(sample[widest]) > 1 else candidates[-1]


def find_header(sample: Rows, options: ReadOptions) -> tuple[list[str], int]:
    """The columns' names, and how many rows of the sample come before the data."""
    number = named_header(sample, options)
    if number is not None:
        return list(sample[number]), number + 1
    width = max(map(len, sample))
    grid = [[*row, *[""] * (width - len(row))] for row in sample]
    used = [column for column in range(width) if any(row[column].strip() for row in grid)]
    words = {column: fmean(len(row[column].split()) for row in grid) for column in used}
    question, *others = sorted(used, key=lambda column: -words[column])
    first = next((n for n, row in enumerate(grid) if filled(row) > 1), 0)
    if others and not _is_sentence(grid[first][question]):
        repeats = (_recurs(grid, first, column) for column in others)
        if CATEGORY.matches(grid[first], options.category_column) or not any(repeats):
            return list(sample[first]), first + 1  # a header, with names that we do not know
    names = [f"column {column + 1}" if column in used else "" for column in range(width)]
    if is_position(options.question_column):
        return names, 0
    if others and words[others[0]] * 1.5 > words[question]:
        raise CorpusError(
            f"it has no header, and column {question + 1} or {others[0] + 1} could hold the "
            "questions. Give the number with --question-column."
        )
    names[question] = "question"
    if len(others) == 1 and not all(row[others[0]].isdigit() for row in grid[:3]):
        names[others[0]] = "category"
    elif len(others) == 1 and any(_recurs(grid, n, others[0]) for n in range(len(grid))):
        names[others[0]] = "category"  # numbers that repeat are labels, not ids
    return names, 0


def _is_data(sample: Rows, number: int, column: int) -> bool:
    """Whether a cell that reads like a column's name is really a label or a short question."""
    beside = [cell for position, cell in enumerate(sample[number]) if position != column]
    if any(map(_is_sentence, beside)) and (number > 0 or _recurs(sample, number, column)):
        return True
    cell, above = sample[number][column].strip(), sample[:number]
    return cell.endswith("?") or (
        not filled(beside) and any(text.rstrip().endswith("?") for row in above for text in row)
    )


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 or cell.rstrip().endswith("?")


def _recurs(rows: Rows, number: int, column: int) -> bool:
    cell = rows[number][column].strip()
    return bool(cell) and sum(len(r) > column and r[column].strip() == cell for r in rows) > 1


def without_empty_columns(header: list[str], is_empty: Sequence[bool]) -> list[int]:
    """The positions of the columns that have a name or any content."""
    return [i for i, name in enumerate(header) if name.strip() or not is_empty[i]]
