"""The one rule that finds the questions in nested values, wherever they lie.

A text is a question if its key says so, if it asks something, or if it is listed under a name of
the user's own. What lies beside a question, or beside the list that holds it, is a field of its
row. The keys and names above it are its trail, and the nearest of them is its category.
"""

from typing import Any, NamedTuple

from corpora.cells import cell_text
from corpora.columns import CATEGORY, QUESTION, name_key
from corpora.formats.nested import keys
from corpora.formats.nested.flat import question_field, records_of
from corpora.formats.nested.found import Found, any_asks, asked_by_key, inherit, note_key, plain_row
from corpora.formats.nested.keys import Sign
from corpora.formats.nested.values import Object, is_nested, joined_parts
from corpora.options import ReadOptions

_LETTERS_A_CELL, _CELLS_A_TEXT = 20, 5  # in the work that they take

Path = tuple[str, ...]


class _Roles(NamedTuple):
    """What an object's keys are."""

    asking: set[str]  # questions themselves
    named: list[str]  # say that they hold the questions
    leading: set[str]  # have questions under them, the named ones included
    is_record: bool  # a named one holds a single text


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
        if (text := joined_parts(value, path[-1] if path else "")) is not None:
            return [Found(text, Sign.KEY)]
        value = records_of(value, self._options) or value
        if isinstance(value, list):
            return self._list(value, path)
        return self._object(value, path, own) if keys.is_spoken(value) else []

    def _list(self, items: list[Any], path: Path) -> list[Found]:
        self._options.check_rows(len(items))
        if set(map(type, items)) == {str}:
            return self._texts(items, path)
        own = None if self._chosen else question_field(items)
        rows: list[Found] = []
        for number, item in enumerate(items):
            found = plain_row(item, own) or self.through(item, (*path, ""), own)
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
        below, passed = self._under_each_key(node, path)
        asking, named, leading, is_record = self._roles(node, below, own, is_root=not path)
        fields = {k: value for k, value in node.items() if k not in leading and k not in asking}
        if not (path or is_record):
            fields = self._without_wrapping(fields, len(leading) == 1)
        title = keys.naming_key(fields, any_title=not is_record)
        is_cut = any(joined_parts(node[key], key) for key in leading)
        keys_name = not (is_record or is_cut or (title and len(leading) == 1))
        is_alone = len(leading) == 1 or bool(title or named)

        rows: list[Found] = []
        for key, value in node.items():
            found = [asked_by_key(key, value, key in leading)] if key in asking else []
            if key in leading:
                self.passed_over += passed[key]
                found += below[key]
                is_plain = key in named or key in asking or keys.is_structure(key, value, is_alone)
                is_category = keys_name and not is_plain
                note_key(below[key], key, value, is_named=key in named, is_category=is_category)
            # A name is a category only of a list, not of one question that a person asked.
            is_list = isinstance(value, list) and not is_cut
            has_title = title and (is_list or CATEGORY.is_name(title))
            self._check_copies(fields, len(found))
            for row in found:
                inherit(row, node, fields, title if has_title else None)
            rows += found
            self._options.check_rows(len(rows))
        return rows

    def _roles(
        self, node: Object, below: dict[str, list[Found]], own: str | None, *, is_root: bool
    ) -> _Roles:
        signs = {key: max(row.sign for row in rows) for key, rows in below.items()}
        plain = {key for key in signs if not is_nested(node[key])}
        if self._chosen:
            named = [key for key in signs if name_key(key) == self._chosen[-1]]
            return _Roles(set(), named, set(signs), not plain.isdisjoint(named))
        if is_root and not all(key in plain or keys.is_aside(key) for key in signs):
            for key in filter(QUESTION.is_name, plain):  # a wrapper's "message": "OK"
                if signs[key] < Sign.ASKS:
                    del signs[key]
        asking = set() if own else set(keys.keys_that_ask(node))
        named = keys.named_keys(node, signs, own)
        is_record = not plain.isdisjoint(named)
        for key in list(signs):  # what goes with a question may well be called "text"
            is_beside = key in asking or (is_record and key not in named)
            if (key in asking and key in plain) or (is_beside and not any_asks(below[key])):
                del signs[key]
        leading = keys.leading_keys(node, signs, named, is_root=is_root, is_row=own in named)
        return _Roles(asking, named, set(leading), is_record)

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


def _lacks_question(item: Object, own: str) -> bool:
    """Whether an item is a row like its siblings, but with an empty cell for the question."""
    return bool(item) and keys.is_spoken(item) and not is_nested(item.get(own))
