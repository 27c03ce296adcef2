"""A nested value's questions as a table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from corpora.cells import cell_text, nested_field
from corpora.columns import CATEGORY, QUESTION, choose, distinct_names, is_position
from corpora.errors import CorpusError
from corpora.formats.nested.flat import table_of_lists
from corpora.formats.nested.found import REPLY, Found
from corpora.formats.nested.keys import asks_anywhere, is_aside, is_texts
from corpora.formats.nested.values import (
    MAX_FIELDS,
    fields_of,
    first_texts,
    is_flat,
    is_nested,
    rows_of_columns,
)
from corpora.formats.nested.walk import Walk
from corpora.meaning.kinds import asks
from corpora.meaning.roles import names_for
from corpora.options import ReadOptions
from corpora.table import Layout, Table

_SPLIT = re.compile(r"(oos_)?(train(ing)?|test(ing)?|val|valid|validation|dev)", re.IGNORECASE)


def table_of_value(value: Any, options: ReadOptions, numbers: Sequence[int] | None = None) -> Table:
    """`numbers` are those of a list's items, where they are not its positions."""
    if isinstance(value, str):
        value = [value] if "\n" not in value.strip() else None
    if not is_nested(value):
        raise CorpusError("it holds a single value, not a list of questions.")
    options.check_rows(len(value) if isinstance(value, list) else len(value) - MAX_FIELDS)
    lists = []
    if isinstance(value, dict):
        lists = [key for key, part in value.items() if part and is_nested(part)]
        value = _chosen_lists(value, lists, options)
    if isinstance(value, dict):
        value = rows_of_columns(value, options.question_column) or value
    if isinstance(value, dict) and _is_one_row(value):
        value = [value]
    if isinstance(value, list) and (table := _flat_table(value, options, numbers)) is not None:
        return table
    walk = Walk(options)
    rows = walk.through(value)
    if not rows:
        return _table_without_questions(value)
    numbers = [numbers[row.item] for row in rows] if numbers else range(1, len(rows) + 1)
    if isinstance(value, list) and [row.item for row in rows] == list(range(len(value))):
        _keep_whole(rows, value)
    table = _table_of_found(rows, numbers, options)
    return replace(table, passed_over=walk.passed_over, layout=Layout(sheets=lists))


def _is_one_row(node: dict[str, Any]) -> bool:
    """As a line of JSON Lines is, when there is no other."""
    named = [key for key in node if QUESTION.is_name(key) and not is_nested(node[key])]
    others = [cell_text(node[key]) for key in node if key not in named and not is_aside(key)]
    return bool(named) and not any(map(asks, others)) and _holds_no_more([node])


def _chosen_lists(node: dict[str, Any], lists: list[str], options: ReadOptions) -> Any:
    chosen = {key: node[key] for key in (choose(name, lists, "list") for name in options.sheets)}
    # Read together, they would be learnt together.
    if not chosen and len(splits := list(filter(_SPLIT.fullmatch, lists))) > max(1, len(lists) / 2):
        names = " and ".join(map(repr, splits))
        raise CorpusError(f"the lists {names} could each hold the questions. Choose with `sheet`.")
    if chosen and all(
        isinstance(part, list) and _SPLIT.fullmatch(key) for key, part in chosen.items()
    ):
        return [item for part in chosen.values() for item in part]
    return chosen.popitem()[1] if len(chosen) == 1 else chosen or node


def _flat_table(
    items: list[Any], options: ReadOptions, numbers: Sequence[int] | None
) -> Table | None:
    """The usual file, in which each item is one row. It needs no walk."""
    kinds, numbers = set(map(type, items)), numbers or range(1, len(items) + 1)
    if kinds == {list} and (table := table_of_lists(items, options)) is not None:
        return replace(table, rows=[numbers[row - 1] for row in table.rows])
    if kinds != {dict}:
        return Table(["question"], [items], numbers) if is_flat(items) else None
    shapes = set(map(tuple, items))
    chosen = options.question_column
    if chosen is None and all(map(_is_task, items)):
        items, is_rows = [task | task["data"] | task for task in items], True
    elif chosen is not None:
        is_rows = is_position(chosen) or not is_nested(nested_field(items[0], chosen) or [])
    else:
        is_named = any(map(QUESTION.is_name, set.intersection(*map(set, shapes))))
        is_rows = (is_named or len(shapes) == 1) and any(shapes) and _holds_no_more(items)
        is_rows = is_rows and (len(items) > 1 or _is_one_row(items[0]))
    if not is_rows:
        return None
    header = fields_of(items)
    options.check_cells(len(header) * len(items))
    return Table(header, [[item.get(name) for item in items] for name in header], numbers)


def _is_task(item: dict[str, Any]) -> bool:
    """Label Studio's task is one row, whatever the fields of its data are called."""
    data = item.get("data")
    return "annotations" in item and isinstance(data, dict) and is_flat(data.values())


def _holds_no_more(items: list[dict[str, Any]]) -> bool:
    """Whether nothing that is nested in the objects could be a question."""
    nested = [
        (key, v) for item in items for key, v in item.items() if type(v) in (list, dict) and v
    ]
    names = {key for key, _ in nested}
    if any(QUESTION.is_name(key) and key not in names for key in items[0]):
        are_plain = not any(map(QUESTION.is_name, names))
        return are_plain and not any(not is_aside(key) and asks_anywhere(v) for key, v in nested)
    return all(CATEGORY.is_name(key) and is_texts(v) and not asks_anywhere(v) for key, v in nested)


def _table_without_questions(value: Any) -> Table:
    """So that the error can list the fields, or say that there are none."""
    objects = [
        item
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, dict) and item
    ]
    header = fields_of(objects)
    columns = [[item.get(name) for item in objects] for name in header]
    return Table(header, columns, range(1, len(objects) + 1), guessed={QUESTION.noun: []})


def _keep_whole(rows: list[Found], items: list[Any]) -> None:
    """Where each item is one row, the object that holds its question stays a field too."""
    for row, item in zip(rows, items, strict=True):
        if (
            row.key
            and isinstance(item, dict)
            and row.key not in item
            and not any(map(QUESTION.is_name, item))
        ):
            holders = [key for key in item if isinstance(item[key], dict) and row.key in item[key]]
            kept = [key for key in item if key in row.fields or key in holders]
            row.fields = {key: item[key] for key in kept} | row.fields


def _table_of_found(rows: list[Found], numbers: Sequence[int], options: ReadOptions) -> Table:
    own = {row.key for row in rows}
    name = options.question_column or (len(own) == 1 and own.pop()) or "question"
    records = [_record(row, name) for row in rows]
    header = fields_of(records)
    options.check_cells(len(header) * len(records))
    columns = [[record.get(key) for record in records] for key in header]
    question = header.index(name)
    if REPLY in header:
        replies = first_texts(columns[header.index(REPLY)])
        kind = names_for([first_texts(columns[question]), replies], 0).get(1, "category")
        header[header.index(REPLY)] = distinct_names([kind], header)[0]
    table = Table(header, columns, numbers, guessed={QUESTION.noun: [question]})
    return _with_trails(table, rows)


def _record(row: Found, name: str) -> dict[str, Any]:
    if row.key == name:
        return row.fields
    if not row.fields:
        return {name: row.question}
    others = {key: value for key, value in row.fields.items() if key != row.key}
    names = distinct_names([name, *others])
    return dict(zip(names, [row.question, *others.values()], strict=True))


def _with_trails(table: Table, rows: list[Found]) -> Table:
    """With the nearest step of each trail as the category, and a `path` if any has several."""
    # A key above every question, such as a wrapper's, tells none from another.
    shared = set.intersection(
        *({step.name for step in row.trail if not step.is_sure} for row in rows)
    )
    trails = [
        [step for step in row.trail if step.is_sure or step.name not in shared] for row in rows
    ]
    header, columns = list(table.header), list(table.columns)
    fields = {trail[0].field for trail in trails if trail}
    if not fields:
        return table
    if len(fields) == 1 and fields <= set(header):
        category = header.index(fields.pop() or "")
        guess = f"categories in {header[category]!r}"
    else:
        if "category" not in header:
            header, columns = [*header, "category"], [*columns, [None] * len(rows)]
        category, guess = header.index("category"), "categories from the keys and names above them"
        pairs = zip(trails, columns[category], strict=True)
        columns[category] = [trail[0].name if trail else cell for trail, cell in pairs]
    if any(len(trail) > 1 and any(step.field is None for step in trail) for trail in trails):
        header += distinct_names(["path"], header)
        columns.append([" / ".join(cell_text(step.name) for step in t[::-1]) for t in trails])
    guessed = {**table.guessed, CATEGORY.noun: [category]}
    return replace(table, header=header, columns=columns, guessed=guessed, guess=guess)
