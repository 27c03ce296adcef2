"""Where a grid of cells has its header, if it has one."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from corpora.columns import CATEGORY, QUESTION, is_position
from corpora.meaning.kinds import are_labels, asks, has_question_mark, is_code, is_phrase, share
from corpora.options import ReadOptions

SAMPLE_ROWS = 60
MAX_TITLE_ROWS = 20

Rows = Sequence[Sequence[str]]


def filled(row: Sequence[str]) -> int:
    """How many of the cells are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def named_header(sample: Rows, options: ReadOptions) -> int | None:
    """The row that names a question column. The sample has no empty rows."""
    chosen = None if is_position(options.question_column) else options.question_column
    candidates = [
        number
        for number, row in enumerate(sample[:MAX_TITLE_ROWS])
        for column in QUESTION.matches(row, chosen)[:1]
        if CATEGORY.matches(row, None) or not _is_data(sample, number, column)
    ]
    if not candidates:
        return None
    # A title such as "Interview questions" names the column too, but stands alone and earlier.
    widest = max(candidates, key=lambda number: filled(sample[number]))
    return widest if filled(sample[widest]) > 1 else candidates[-1]


def find_header(sample: Rows, options: ReadOptions) -> int | None:
    """The row that names the columns, in words that we know or not; None if there is none."""
    if (number := named_header(sample, options)) is not None:
        return number
    widths = sorted(map(filled, sample))
    least = max(2, widths[len(widths) // 2])
    number = next((n for n, row in enumerate(sample) if filled(row) >= least), None)
    if number is None or any(has_question_mark(cell) for row in sample[:number] for cell in row):
        return None
    first, columns = sample[number], columns_of(sample[number:])
    if _heads(sample[number:]):
        return number
    if any(asks(cell) or is_phrase(cell, 4) for cell in first):
        return None
    if CATEGORY.matches(first, options.category_column):
        return number
    recurs = any(top.strip() and top in below for top, *below in columns)
    # Above the questions, a name does not ask as they do, or is much shorter.
    stands_out = any(
        share(asks, below) > 0.5 or share(partial(_is_longer, top), below) > 0.5
        for top, *below in columns
    )
    counts = any(
        top.isdigit() and top != "0" and share(is_code, below) == 1 for top, *below in columns
    )
    return number if stands_out and not (recurs or counts) else None


def count_titles(sample: Rows) -> int:
    """Without a header: how many lone cells that ask nothing stand above rows of questions."""
    count = next((n for n, row in enumerate(sample) if filled(row) > 1 or any(map(asks, row))), 0)
    rows = sample[count:]
    are_full = sum(filled(row) > 1 for row in rows) > 0.8 * len(rows)
    return count if are_full and any(share(asks, cells) > 0.8 for cells in columns_of(rows)) else 0


def columns_of(rows: Rows) -> list[Sequence[str]]:
    """The cells by column, with short rows padded."""
    return list(zip_longest(*rows, fillvalue=""))


def _heads(rows: Rows) -> bool:
    """Whether a row is unlike those below: words above numbers, or a question above replies."""
    return any(
        (share(is_code, below) == 1 and not is_code(top))
        or (has_question_mark(top) and are_labels(below))
        for top, *below in columns_of(rows)
    )


def _is_longer(name: str, cell: str) -> bool:
    return is_phrase(cell, max(3, 2 * len(name.split())))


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
