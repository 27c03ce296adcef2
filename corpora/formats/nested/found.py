"""A question on its way out of a nested value, gathering the fields of its row and its trail."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpora.cells import cell_text
from corpora.columns import CATEGORY, distinct_names
from corpora.formats.nested import keys
from corpora.formats.nested.keys import Sign
from corpora.formats.nested.values import Object, is_nested
from corpora.meaning.kinds import asks

REPLY = "\0reply"  # the field for what a key that asks points to: a label or an answer


class Step(NamedTuple):
    """A key or a name above a question."""

    name: Any
    field: str | None = None  # the one whose value it is
    is_sure: bool = True  # it is a category even if all questions share it, as a wrapper is not


@dataclass(slots=True)
class Found:
    """A question, the fields of its row, and the way to it from the inside out."""

    question: Any
    sign: Sign
    key: str | None = None  # of its own field, if it has one
    fields: Object = field(default_factory=dict)
    trail: list[Step] = field(default_factory=list)
    item: int = 0  # which item of the outermost list it lies in


def plain_row(item: Any, own: str | None) -> list[Found]:
    """A short cut for an object in which nothing asks but its own question."""
    if not (
        own and isinstance(item, dict) and isinstance(item.get(own), str) and keys.is_spoken(item)
    ):
        return []
    if any(keys.asks_anywhere(v) for k, v in item.items() if k != own and not keys.is_aside(k)):
        return []
    title = keys.naming_key(item, any_title=False)
    trail = [Step(item[title], title)] if title and title != own else []
    return [Found(item[own], Sign.KEY, own, item, trail)]


def note_key(rows: list[Found], key: str, value: Any, *, is_named: bool, is_category: bool) -> None:
    """A key is the field, the id or the category of the questions under it."""
    is_one = not is_nested(value) or (isinstance(value, dict) and rows[0].key in value)
    step, is_id = Step(key, is_sure=keys.is_texts(value)), is_one and keys.is_serial(key)
    for row in rows:
        if is_named:
            row.sign = Sign.KEY
        if is_id:
            row.fields = {"key": key} | row.fields
        elif is_category:
            row.trail.append(step)
        elif not is_nested(value):
            row.key = key


def inherit(row: Found, node: Object, fields: Object, title: str | None) -> None:
    """The fields go before the row's own, which keep their names."""
    if row.key is not None and not row.fields:
        row.fields = {key: node[key] for key in node if key in fields or key == row.key}
    elif fields:
        names = distinct_names(list(fields), list(row.fields))
        row.fields = dict(zip(names, fields.values(), strict=True)) | row.fields
    if title is not None:
        row.trail.append(Step(fields[title], title if CATEGORY.is_name(title) else None))


def asked_by_key(key: str, value: Any, holds_questions: bool) -> Found:
    """A key that is itself the question. Its value is its fields, or its label or answer."""
    fields = {} if holds_questions else dict(value) if isinstance(value, dict) else {REPLY: value}
    return Found(key, Sign.ASKS, fields=fields)


def any_asks(rows: list[Found]) -> bool:
    """Whether any of them reads as a question, whatever its key says."""
    return any(asks(cell_text(row.question)) for row in rows)
