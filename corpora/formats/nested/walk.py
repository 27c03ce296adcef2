"""The one rule that finds the questions in nested values, wherever they lie.

A text is a question if its key says so, if it asks something, or if it is listed under a name of
the user's own. What lies beside a question, or beside the list that holds it, is a field of its
row. The keys and names above it are its trail, and the nearest of them is its category.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpora.cells import cell_text
from corpora.columns import CATEGORY, QUESTION, distinct_names, name_key
from corpora.formats.nested import keys
from corpora.formats.nested.flat import question_field, records_of
from corpora.formats.nested.keys import Sign
from corpora.formats.nested.values import Object, is_nested, joined_parts
from corpora.meaning.kinds import asks
from corpora.options import ReadOptions

REPLY = "\0reply"  # the field for what a key that asks points to: a label or an answer
_LETTERS_A_CELL, _CELLS_A_TEXT = 20, 5  # in the work that they take

Path = tuple[str, ...]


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


class Walk:
    """One pass through a value. `passed_over` gets the place and text of all that is in no row."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._cells = options, 0
        self._chosen = tuple(
            name_key(key) for key in (options.question_column or "").split(".") if key
        )
        self.passed_over: list[tuple[str, str]] = []

    def through(self, value: Any, path: Path = (), own: str | None = None) -> list[Found]:
        """The questions in a value. `own` is the field in which its siblings have theirs."""
        if not is_nested(value):
            is_wanted = isinstance(value, str) and (not self._chosen or self._is_chosen(path))
            sign = keys.sign_of(value) if is_wanted else None
            return [] if sign is None else [Found(value, sign)]
        if (text := joined_parts(value)) is not None:
            return [Found(text, Sign.KEY)]
        value = records_of(value, self._options) or value
        if isinstance(value, list):
            return self._list(value, path)
        return self._object(value, path, own) if _is_spoken(value) else []

    def _list(self, items: list[Any], path: Path) -> list[Found]:
        self._options.check_rows(len(items))
        if set(map(type, items)) == {str}:
            return self._texts(items, path)
        own = None if self._chosen else question_field(items)
        rows: list[Found] = []
        for number, item in enumerate(items):
            found = _plain_row(item, own) or self.through(item, (*path, ""), own)
            if not found and own and isinstance(item, dict) and _lacks_question(item, own):
                found = [Found(item.get(own), Sign.WORD, own, {**item, own: item.get(own)})]
            if not found and item not in ([], {}, None):
                self._pass_over((*path, f"item {number + 1}"), item)
            for row in found:
                row.item = number
            rows += found
            self._options.check_rows(len(rows))
        return rows

    def _texts(self, texts: list[str], path: Path) -> list[Found]:
        """Texts in one list stand or fall together, by the best of them."""
        best = None
        if not self._chosen or self._is_chosen(path):
            for sign in map(keys.sign_of, texts):
                if sign is not None and (best := max(sign, best or sign)) is Sign.ASKS:
                    break
        if best is None:
            return []
        self._spend(len(texts) * _CELLS_A_TEXT)
        return [Found(text, best, item=n) for n, text in enumerate(texts) if text.strip()]

    def _object(self, node: Object, path: Path, own: str | None) -> list[Found]:
        self._spend(len(node) * _CELLS_A_TEXT)
        asking = set() if own or self._chosen else set(keys.keys_that_ask(node))
        below, passed = self._under_each_key(node, path)
        if not path and any(is_nested(node[key]) and not keys.is_aside(key) for key in below):
            # A wrapper's "message": "OK" is not a question.
            idle = {key for key in below if QUESTION.is_name(key) and not is_nested(node[key])}
            below = {k: rows for k, rows in below.items() if k not in idle or _any_asks(rows)}
        signs = {key: max(row.sign for row in rows) for key, rows in below.items()}
        named = self._named(node, signs, own)
        is_record = any(not is_nested(node[key]) for key in named)
        for key in list(below):  # what goes with a question may well be called "text"
            is_beside = key in asking or (is_record and key not in named)
            is_reply = key in asking and not is_nested(node[key])
            if is_reply or (is_beside and not _any_asks(below[key])):
                del signs[key]
        leading = set(
            signs
            if self._chosen
            else keys.leading_keys(node, signs, named, is_root=not path, is_row=own in named)
        )
        fields = {k: value for k, value in node.items() if k not in leading and k not in asking}
        if not (path or is_record):
            fields = self._without_wrapping(fields, len(leading) == 1)
        title = keys.naming_key(fields, any_title=not is_record)

        rows: list[Found] = []
        for key, value in node.items():
            found = [_asked_by_key(key, value, key in leading)] if key in asking else []
            if key in leading:
                self.passed_over += passed[key]
                found += below[key]
                is_alone = len(leading) == 1 or bool(title or named)
                is_category = not (
                    key in named
                    or key in asking
                    or is_record
                    or (title and len(leading) == 1)
                    or keys.is_structure(key, value, is_alone)
                )
                _note_key(below[key], key, value, is_named=key in named, is_category=is_category)
            # A name is a category only of a list, not of one question that a person asked.
            has_title = title and (isinstance(value, list) or CATEGORY.is_name(title))
            self._check_copies(fields, len(found))
            for row in found:
                _inherit(row, node, fields, title if has_title else None)
            rows += found
            self._options.check_rows(len(rows))
        return rows

    def _under_each_key(
        self, node: Object, path: Path
    ) -> tuple[dict[str, list[Found]], dict[str, list[tuple[str, str]]]]:
        """What may be questions, and what would be passed over if they are."""
        below, passed, outer = {}, dict[str, list[tuple[str, str]]](), self.passed_over
        for key, value in node.items():
            self.passed_over = passed[key] = []
            if rows := self.through(value, (*path, key)):
                below[key] = rows
        self.passed_over = outer
        return below, passed

    def _named(self, node: Object, signs: dict[str, Sign], own: str | None) -> list[str]:
        """The keys that say that they hold the questions."""
        if self._chosen:
            return [key for key in signs if name_key(key) == self._chosen[-1]]
        named = [key for key in signs if key == own or keys.names_questions(key, node, signs)]
        plain = [key for key in named if not is_nested(node[key])]
        if len(named) > 1 and plain:  # such as "question" and "text", of which one is the answer
            kept = [own] if own in plain else [key for key in plain if signs[key] is Sign.ASKS]
            return [key for key in named if key not in plain or key in kept] or plain[:1]
        return named

    def _is_chosen(self, path: Path) -> bool:
        return tuple(name_key(key) for key in path if key)[-len(self._chosen) :] == self._chosen

    def _without_wrapping(self, fields: Object, holds_one: bool) -> Object:
        """A file's version or title says nothing about its rows, but its one category does."""
        kept = keys.naming_key(fields, any_title=holds_one) or ""
        kept = kept if holds_one and CATEGORY.is_name(kept) and name_key(kept) != "type" else ""
        for key, value in fields.items():
            if key != kept and value not in ([], {}, None):
                self._pass_over((key,), value)
        return {kept: fields[kept]} if kept else {}

    def _check_copies(self, fields: Object, count: int) -> None:
        """A field that many rows share is stored once, but unpacks in each of them."""
        if self._options.max_rows is not None and count and fields:
            self._spend(count * (len(fields) + len(cell_text(fields)) // _LETTERS_A_CELL))

    def _spend(self, cells: int) -> None:
        self._cells += cells
        self._options.check_cells(self._cells)

    def _pass_over(self, path: Path, value: Any) -> None:
        self.passed_over.append((" / ".join(filter(None, path)), cell_text(value)))


def _plain_row(item: Any, own: str | None) -> list[Found]:
    """A short cut for an object in which nothing asks but its own question."""
    if not (own and isinstance(item, dict) and isinstance(item.get(own), str) and _is_spoken(item)):
        return []
    if any(keys.asks_anywhere(v) for k, v in item.items() if k != own and not keys.is_aside(k)):
        return []
    title = keys.naming_key(item, any_title=False)
    trail = [Step(item[title], title)] if title and title != own else []
    return [Found(item[own], Sign.KEY, own, item, trail)]


def _note_key(
    rows: list[Found], key: str, value: Any, *, is_named: bool, is_category: bool
) -> None:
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


def _inherit(row: Found, node: Object, fields: Object, title: str | None) -> None:
    """The fields go before the row's own, which keep their names."""
    if row.key is not None and not row.fields:
        row.fields = {key: node[key] for key in node if key in fields or key == row.key}
    elif fields:
        names = distinct_names(list(fields), list(row.fields))
        row.fields = dict(zip(names, fields.values(), strict=True)) | row.fields
    if title is not None:
        row.trail.append(Step(fields[title], title if CATEGORY.is_name(title) else None))


def _asked_by_key(key: str, value: Any, holds_questions: bool) -> Found:
    fields = {} if holds_questions else dict(value) if isinstance(value, dict) else {REPLY: value}
    return Found(key, Sign.ASKS, fields=fields)


def _any_asks(rows: list[Found]) -> bool:
    return any(asks(cell_text(row.question)) for row in rows)


def _is_spoken(node: Object) -> bool:
    """A chat's replies are not, though they may well ask something."""
    return not ("content" in node and node.get("role") in ("assistant", "system"))


def _lacks_question(item: Object, own: str) -> bool:
    """Whether an item is a row like its siblings, but with an empty cell for the question."""
    return bool(item) and _is_spoken(item) and not is_nested(item.get(own))
