"""Which categories each file, sheet and interviewer covers, and which it lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from interview_qa.interviews.found import INTERVIEWER

KINDS = ("file", "sheet", "interviewer")

# What a recorder calls whoever it cannot name: a role, an initial, or anything with a number.
_ANYONE = re.compile(
    r"(?i).*\d.*|(speaker |interviewer )?\w|(unknown )?speaker|unknown"
    r"|interviewer|recruiter|host|me|you"
)


def coverage_of(questions: pd.DataFrame, expected: Sequence[str]) -> pd.DataFrame:
    """A row for each. `source` is empty for a person whose name holds across files."""
    members: dict[tuple[str, str, str], list[list[str]]] = defaultdict(list)
    for row in questions.itertuples():
        for unit in _units(row):
            members[unit].append(row.categories)  # type: ignore[arg-type]
    n_sheets = Counter(source for kind, _, source in members if kind == "sheet")
    rows = []
    for (kind, name, source), own in sorted(members.items(), key=lambda m: KINDS.index(m[0][0])):
        if kind != "sheet" or n_sheets[source] > 1:
            covers = dict(Counter(name for names in own for name in names).most_common())
            lacks = [category for category in expected if category not in covers]
            rows.append((kind, name, source, len(own), own.count([]), covers, lacks))
    columns = ["kind", "name", "source", "questions", "unplaced", "covers", "lacks"]
    return pd.DataFrame(rows, columns=columns)


def _units(row: Any) -> Iterator[tuple[str, str, str]]:
    yield "file", row.source, row.source
    if row.sheet:
        yield "sheet", row.sheet, row.source
    if row.speaker and row.asked_by == INTERVIEWER:
        # "Speaker 1" of one call is not "Speaker 1" of the next.
        yield "interviewer", row.speaker, row.source if _ANYONE.fullmatch(row.speaker) else ""
