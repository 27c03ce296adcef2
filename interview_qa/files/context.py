"""Who asked a table's questions, and which of them belong together."""

from dataclasses import replace

from corpora.columns import Role
from corpora.table import Table
from interview_qa.errors import InputError

_ASKERS = ("interviewer", "candidate")


def with_context(
    table: Table, *, context: bool = True, group_by: str | None = None, asked_by: str | None = None
) -> Table:
    """The table with its `groups` and `asked_by` as these options have them.

    A document brings its own, unless `context` is off. `group_by` is a column, or else "source" or
    "sheet". `asked_by` is "interviewer", "candidate", or a column of those words.
    """
    groups, askers = (table.groups, table.asked_by) if context else (None, None)
    if group_by is not None:
        groups = _groups(table, group_by)
    if asked_by is not None:
        askers = _askers(table, asked_by)
    return replace(table, groups=groups, asked_by=askers)


def _groups(table: Table, name: str) -> list[str]:
    if name in ("source", "sheet") and not _has(table, name):
        place = table.source if name == "source" else f"{table.source}/{table.sheet}"
        return [place or name] * len(table.rows)
    return _cells(table, name)


def _askers(table: Table, name: str) -> list[str | None]:
    if name.lower() in _ASKERS:
        return [name.lower()] * len(table.rows)
    if not (name.isdecimal() or _has(table, name)):
        raise InputError(f"`asked_by` is interviewer, candidate or a column, but got {name!r}.")
    cells = [cell.lower() or None for cell in _cells(table, name)]
    if unknown := set(cells) - {*_ASKERS, None}:
        first = min(map(cells.index, unknown))
        raise InputError(
            f"{table.source}: row {table.rows[first]} has {cells[first]!r} in the column "
            f"{name!r}, where `asked_by` expects interviewer, candidate or nothing."
        )
    return cells


def _has(table: Table, name: str) -> bool:
    return bool(_role(name).matches(table.header, name))


def _cells(table: Table, name: str) -> list[str]:
    return table.column(_role(name), name).str.strip().tolist()


def _role(name: str) -> Role:
    return Role(name, (), ())
