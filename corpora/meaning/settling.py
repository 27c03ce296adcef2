"""Settle which columns of a table hold what, and say so where it was a guess."""

from dataclasses import replace

from corpora.cells import nested_field
from corpora.columns import CATEGORY, QUESTION, distinct_names
from corpora.errors import CorpusError
from corpora.meaning.exports import with_chosen_labels
from corpora.meaning.header import SAMPLE_ROWS
from corpora.meaning.roles import category_columns, is_unnamed, names_for, question_columns
from corpora.table import Column, Table, texts_of, values_of


def sample_of(table: Table) -> list[list[str]]:
    """The first cells of each column, as text."""
    return [_first_cells(column) for column in table.columns]


def settle(table: Table) -> Table:
    """The table with its columns' roles known. If two would do, asking for one is an error."""
    table = _with_chosen_fields(table)
    header, sample, options = table.header, sample_of(table), table.options
    found = question_columns(header, sample) if len(table.rows) else QUESTION.matches(header, None)
    table = replace(table, guessed={QUESTION.noun: found, **table.guessed})
    try:
        question = table.question_position()
    except CorpusError:
        return table
    is_headless = table.layout.header_row is None and is_unnamed(header[question])
    if is_headless:
        names = names_for(sample, question)
        chosen = (options.question_column, options.category_column)
        header = [n if n in chosen else names.get(i, n) for i, n in enumerate(header)]
    guessed = {CATEGORY.noun: category_columns(header, sample, question), **table.guessed}
    table = with_chosen_labels(replace(table, header=header, guessed=guessed))
    has_choices = (is_headless and len(header) > 1) or len(table.layout.sheets) > 1
    if has_choices or table.guess or _is_detected(table) or not _goes_by_names(table):
        return replace(table, guess=_described(table))
    return table


class Batches:
    """Settles a file's tables in turn. A table's later batches follow its first."""

    def __init__(self) -> None:
        self._last = Table([], [], [])
        self._names: list[str] = []  # of its columns, as its format has them

    def settle(self, table: Table) -> Table:
        """A later batch has the columns of those before it, and then any new ones."""
        if table.continues:
            table = self._following(table)
        else:
            given, table = table.header, settle(table)
            self._names = distinct_names([*given, *table.header[len(given) :]])
        self._last = replace(table, columns=[], rows=[])
        return table

    def _following(self, table: Table) -> Table:
        last = self._last
        if distinct_names(table.header) == self._names:
            return replace(table, header=last.header, guessed=last.guessed, guess="")
        given, table = table.header, settle(table)
        names = distinct_names([*given, *table.header[len(given) :]])
        guessed = dict(last.guessed)
        for noun, before in last.guessed.items():  # JSON may call them otherwise from here on
            if (
                len(before) == len(now := table.guessed.get(noun, ())) == 1
                and self._names[before[0]] not in names
            ):
                names[now[0]] = self._names[before[0]]
        new = [i for i, name in enumerate(names) if name not in self._names]
        self._names += [names[i] for i in new]
        header = [*last.header, *(given[i] if i < len(given) else names[i] for i in new)]
        if not guessed.get(CATEGORY.noun):
            guessed[CATEGORY.noun] = CATEGORY.matches(header, None)
        own = dict(zip(names, table.columns, strict=True))
        columns = [own.get(name, [None] * len(table.rows)) for name in self._names]
        return replace(table, header=header, columns=columns, guessed=guessed, guess="")


def _with_chosen_fields(table: Table) -> Table:
    """With a column for any nested field that an option names by its dotted path."""
    for path in (table.options.question_column, table.options.category_column):
        steps = (path or "").split(".")
        # The first steps may have been taken already, on the way to the questions.
        start = next((n for n, step in enumerate(steps) if step in table.header), None)
        if path and path not in table.header and start is not None:
            cells = values_of(table.columns[table.header.index(steps[start])])
            if rest := ".".join(steps[start + 1 :]):
                cells = [nested_field(cell, rest) for cell in cells]
            if any(cell is not None for cell in cells):
                table = replace(
                    table, header=[*table.header, path], columns=[*table.columns, cells]
                )
    return table


def _goes_by_names(table: Table) -> bool:
    options = table.options
    return all(
        chosen or list(table.guessed[role.noun]) == role.matches(table.header, None)
        for role, chosen in (
            (QUESTION, options.question_column),
            (CATEGORY, options.category_column),
        )
    )


def _described(table: Table) -> str:
    def named(position: int) -> str:
        name = table.header[position]
        if position >= len(table.layout.positions):
            return repr(name[:60])
        number = table.layout.positions[position]
        return f"column {number}" + f" ({name[:60]!r})" * bool(table.layout.header_row)

    said = [f"sheet {table.sheet!r}"] if table.sheet is not None else []
    said.append(f"questions in {named(table.question_position())}")
    found = table.guessed[CATEGORY.noun]
    if len(found) == 1 and not table.options.category_column:
        said.append(table.guess or f"categories in {named(found[0])}")  # a format may know better
    if _is_detected(table):
        said.append(f"read as {table.layout.encoding}")
    return ", ".join(said)


def _is_detected(table: Table) -> bool:
    """Whether the encoding is a guess, as all but Unicode's are."""
    encoding = (table.layout.encoding or "utf").lower()
    return table.options.encoding is None and not encoding.startswith("utf")


def _first_cells(column: Column) -> list[str]:
    try:
        return list(texts_of(column[:SAMPLE_ROWS]).to_pylist())
    except CorpusError:  # such as a date that Python cannot hold, which matters only if it is used
        return [""] * min(len(column), SAMPLE_ROWS)
