"""Which columns hold the questions, categories and answers, judged by their names and cells."""

import re
from collections.abc import Sequence

from corpora.columns import ANSWER, CATEGORY, QUESTION, name_key
from corpora.meaning.kinds import (
    are_labels,
    are_short,
    asks,
    has_question_mark,
    is_code,
    is_phrase,
    is_remark_name,
    repeat,
    share,
)

Columns = Sequence[Sequence[str]]  # the first cells of each, as text

_ENOUGH_TO_REPEAT = 6  # rows; among so many labels, some label comes twice
_NUMBER = re.compile(r"[^\s\d]{0,12} ?\d[\w.-]{0,40}[.)]?")  # 7, Q7, "No. 7", ENG-007a
_GUESSES = re.compile("predict|model|guess|suggest|runner|second|top", re.IGNORECASE)


def unnamed(position: int) -> str:
    """What a column is called in a file without a header, until it is seen what it holds."""
    return f"column {position + 1}"


def is_unnamed(name: str) -> bool:
    """Whether a column's name is such a one."""
    return re.fullmatch(r"column \d+", name) is not None


def question_columns(header: Sequence[str], columns: Columns) -> list[int]:
    """The plausible ones. A usual name counts, unless the cells speak against it."""
    worded = [i for i, cells in enumerate(columns) if share(lambda c: not is_code(c), cells) > 0.3]
    asking = {i: _asking(columns[i]) for i in worded if not ANSWER.is_name(header[i])}
    numbering = [i for i, cells in enumerate(columns) if share(_is_number, cells) > 0.9]
    named = QUESTION.matches([name * (i not in numbering) for i, name in enumerate(header)], None)
    if named:
        named = [i for i in named if "".join(columns[i]).strip()] or named
        is_doubtful = all(
            asking.get(i, 0) < 0.1 and name_key(header[i]) != "question" for i in named
        )
        rivals = [i for i in asking if is_doubtful and asking[i] > 0.6]
        return sorted(named + rivals)
    if (most := max(asking.values(), default=0)) >= 0.2:
        return [i for i in asking if asking[i] > most * 0.6]
    varied = [i for i in asking if not are_labels(columns[i])]
    prose = [i for i in varied if share(lambda cell: is_phrase(cell, 3), columns[i]) > 0.3]
    prose = (
        [i for i in prose if not is_remark_name(header[i])]
        or QUESTION.matches(header, None)
        or prose
        or [i for i in varied if is_unnamed(header[i])]
    )
    if len(prose) == 1 and len(columns) == 2 and len(worded) == 2:
        other = 1 - prose[0]
        if _is_one_of_a_kind(columns[other]) and not CATEGORY.is_name(header[other]):
            return [0, 1]  # terms and their definitions
    return prose


def category_columns(header: Sequence[str], columns: Columns, question: int) -> list[int]:
    """Those with a usual name; or with labels under a name such as "Which kind was it?"."""
    if named := [i for i in CATEGORY.matches(header, None) if i != question]:
        return named
    return [
        i
        for i, name in enumerate(header)
        if i != question
        and any(len(word) > 2 and CATEGORY.is_name(word) for word in re.split(r"[\W_]+", name))
        and not (_GUESSES.search(name) or name.endswith("_by"))
        and are_labels(columns[i])
    ]


def names_for(columns: Columns, question: int) -> dict[int, str]:
    """What to call the columns of a table that has no header."""
    others = [i for i, cells in enumerate(columns) if i != question and "".join(cells).strip()]
    worded = [i for i in others if share(is_code, columns[i]) < 0.5]
    if len(others) == 1:  # even numbers are labels if they repeat, as ids do not
        cells = columns[others[0]]
        fits = are_short(cells) and not _is_one_of_a_kind(cells) and not _are_serial(cells)
        labels = others * (fits or _mostly_repeat(cells))
    else:
        labels = [i for i in worded if are_labels(columns[i]) and len(set(columns[i])) > 1]
    answers = [i for i in worded if i not in labels and i > question and not are_labels(columns[i])]
    named = {"question": [question], "category": labels, "answer": answers}
    return {found[0]: name for name, found in named.items() if len(found) == 1}


def _asking(cells: Sequence[str]) -> float:
    """From 0 to 1. Answers too may begin with "When", so a question mark counts for more."""
    weights = [1 if has_question_mark(cell) else 0.7 for cell in set(cells) if asks(cell)]
    distinct = {cell for cell in cells if cell.strip()}
    filled = sum(bool(cell.strip()) for cell in cells) / len(cells)
    # A form's own prompt, repeated beside each reply, is not what was collected.
    varied = 0.5 if len(distinct) == 1 and repeat(cells) else 1
    return sum(weights) / len(distinct) * min(1, 2 * filled) * varied


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def _is_one_of_a_kind(cells: Sequence[str]) -> bool:
    return len(cells) >= _ENOUGH_TO_REPEAT and not repeat(cells)


def _are_serial(cells: Sequence[str]) -> bool:
    return share(is_code, cells) > 0.5 and not repeat(cells)


def _mostly_repeat(cells: Sequence[str]) -> bool:
    return len(set(cells)) <= len(cells) / 2
