"""Nested values, and the ways in which tools write a flat table as one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from corpora.cells import cell_text
from corpora.columns import ANSWER, CATEGORY, QUESTION
from corpora.errors import CorpusError
from corpora.meaning.header import SAMPLE_ROWS
from corpora.meaning.kinds import asks, is_phrase, is_remark_name, share

MAX_DEPTH = 32
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep, which questions are not."
MAX_FIELDS = 1000
MAX_VALUES_A_ROW = 20  # for judging by a count of values that a file has too many rows
_MARKS = frozenset(["userDefined", "entityType", "parameterId", "slot_name"])  # of a text's parts

Object = dict[str, Any]


def is_nested(value: Any) -> bool:
    """Whether it is a list or an object."""
    return isinstance(value, list | dict)


def is_flat(values: Any) -> bool:
    """Whether none of the values is a list or an object."""
    return {list, dict}.isdisjoint(map(type, values))


def object_of(pairs: list[tuple[str, Any]]) -> Object | list[Object]:
    """An object in which a repeated key keeps both of its values."""
    merged = dict(pairs)
    if len(merged) == len(pairs):
        return merged
    plain = Counter(key for key, value in pairs if not is_nested(value))
    if plain and sum(count > 1 for count in plain.values()) < 2:  # one object, with a list
        lists: Object = {}
        for key, value in pairs:
            lists.setdefault(key, []).append(value)
        return {
            key: values[0] if len(values) == 1 else _flattened(values)
            for key, values in lists.items()
        }
    objects: list[Object] = [{}]  # several, that have run together
    for key, value in pairs:
        if key in objects[-1]:
            objects.append({})
        objects[-1][key] = value
    return objects


def fields_of(objects: Sequence[Object]) -> list[str]:
    """The keys that any of the objects has, in the order in which they first come."""
    header = list(dict.fromkeys(key for keys in dict.fromkeys(map(tuple, objects)) for key in keys))
    if len(header) > MAX_FIELDS:
        raise CorpusError(f"its rows have over {MAX_FIELDS:,} different fields.")
    return header


def first_texts(values: Sequence[Any]) -> list[str]:
    """The first of the values as text, with lists and objects as empty cells."""
    return ["" if is_nested(value) else cell_text(value) for value in values[:SAMPLE_ROWS]]


def joined_parts(value: Any, key: str) -> str | None:
    """Dialogflow and Snips cut a question into parts, around the entities in it."""
    if not (isinstance(value, list) and value and all(isinstance(part, dict) for part in value)):
        return None
    is_cut = (key == "parts" and len(value) == 1) or not all(map(_MARKS.isdisjoint, value))
    if is_cut and all(isinstance(part.get("text"), str) for part in value):
        return "".join(part["text"] for part in value)
    return None


def rows_of_columns(node: Object, chosen: str | None) -> list[Object] | None:
    """The rows of an object that has a list for each column, or is as pandas writes one."""
    if {"columns", "data"} <= node.keys() <= {"columns", "data", "index"}:
        names, rows = node["columns"], node["data"]
        if isinstance(names, list) and isinstance(rows, list):
            fit = all(isinstance(row, list) and len(row) == len(names) for row in rows)
            return (
                [dict(zip(map(cell_text, names), row, strict=True)) for row in rows]
                if fit
                else None
            )
    columns = {key: value for key, value in node.items() if is_nested(value)}
    named = [list(columns)[i] for i in QUESTION.matches(list(columns), chosen)]
    is_group = any(CATEGORY.is_name(key) for key in node.keys() - columns.keys())
    if not named or len(columns) < 2 or is_group or not _are_columns(columns, named[0]):
        return None
    first = columns[named[0]]
    places = list(first) if isinstance(first, dict) else range(len(first))
    return [
        {key: columns[key][at] if key in columns else node[key] for key in node} for at in places
    ]


def _are_columns(columns: Object, question: str) -> bool:
    """Or else they are categories, one of which happens to be called "query"."""
    cells = {key: list(v.values()) if isinstance(v, dict) else v for key, v in columns.items()}
    questions = cells.pop(question)
    others = [
        first_texts(values)
        for key, values in cells.items()
        if not ANSWER.is_name(key) or len(key) == 1
    ]
    if not is_flat(questions) or any(share(asks, texts) > 0.5 for texts in others):
        return False
    if isinstance(columns[question], dict) and any(map(QUESTION.is_name, columns[question])):
        return False
    if any(
        isinstance(cell, dict) or "?" in cell_text(cell)
        for values in cells.values()
        for cell in values[:SAMPLE_ROWS]
        if is_nested(cell)
    ):
        return False
    if len({tuple(v) if isinstance(v, dict) else len(v) for v in columns.values()}) > 1:
        are_lists = all(isinstance(value, list) for value in columns.values())
        if are_lists and any(key.lower() in ("category", "label", "intent") for key in cells):
            raise CorpusError("its columns differ in length. Choose one list with `sheet`.")
        return False
    return any(CATEGORY.is_name(key) or ANSWER.is_name(key) for key in cells) or all(
        is_remark_name(key) or share(is_phrase, first_texts(values)) < 0.5
        for key, values in cells.items()
    )


def _flattened(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]
