"""YAML: Rasa's NLU training data, or any of the shapes that JSON may have."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from corpora.columns import QUESTION
from corpora.errors import CorpusError
from corpora.formats.nested.tables import table_of_value
from corpora.formats.nested.values import MAX_DEPTH, MAX_VALUES_A_ROW, TOO_DEEP, object_of
from corpora.formats.rasa import examples_in, without_entity_marks
from corpora.meaning.kinds import asks
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Table

_PARSER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_EXPANSION = 10
_RASA_PARTS = {  # and how the keys of their items start
    "stories": ("steps",),
    "rules": ("steps",),
    "nlu": ("lookup", "synonym", "regex"),
    "responses": ("utter_",),
}
_NULLS = ("", "~")  # but not `null`, which is a label like any other


class _Text(str):
    """A text that knows on which line it starts."""

    line = 0


def read(source: Source) -> Iterator[Table]:
    """Every value is text, so that the label `no` stays "no"."""
    text = source.text
    is_rasa = "intent:" in text and "examples:" in text
    try:
        documents = _documents(text, source.options, _Text if is_rasa else None)
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, CorpusError):
            raise
        raise CorpusError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    if is_rasa and (table := _rasa_table(documents)):
        yield table
        return
    if is_rasa:
        documents = _documents(text, source.options, None)
    if not (documents and all(map(_is_rest_of_rasa, documents))):
        yield table_of_value(documents[0] if len(documents) == 1 else documents, source.options)


def _documents(text: str, options: ReadOptions, located: type[_Text] | None) -> list[Any]:
    """Built straight from the parser's events, which is several times as fast as PyYAML's loader.

    On the way it counts what the text would come to with its aliases written out.
    """
    items: list[Any] = []
    opened: list[tuple[list[Any], str | None, int]] = []
    anchors: dict[str | None, tuple[Any, int]] = {}
    size, room = 0, _MAX_EXPANSION * len(text) + 10_000
    for count, event in enumerate(iter(_PARSER(text).get_event, None)):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = event.value if event.style or event.value not in _NULLS else None
            if located and value:
                value = located(value)
                value.line = event.start_mark.line + 1 + (event.style in ("|", ">"))
            anchor, before = event.anchor, size
            size += 1 + len(event.value)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            opened.append((items, event.anchor, size))
            items, size = [], size + 1
            if len(opened) > MAX_DEPTH:
                raise CorpusError(TOO_DEEP)
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            value = _sequence(items) if kind is yaml.SequenceEndEvent else _mapping(items)
            items, anchor, before = opened.pop()
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise ValueError(f"line {event.start_mark.line + 1} has an alias of nothing.")
            (value, added), anchor, before = anchors[event.anchor], None, size
            if (size := size + added) > room:
                raise CorpusError(f"its aliases make it over {_MAX_EXPANSION} times as large.")
        else:
            continue
        items.append(value)
        if anchor:
            anchors[anchor] = value, size - before
        if not count % 4096:
            options.check_rows(max(len(items) // 2, count // MAX_VALUES_A_ROW))
    return [item for item in items if item is not None]


def _sequence(items: list[Any]) -> list[Any]:
    """Among texts, `- Explain this: a closure` is one more, though YAML sees a key in it."""
    if {str, dict} <= set(map(type, items)):
        for position, item in enumerate(items):
            if isinstance(item, dict) and len(item) == 1:
                ((key, text),) = item.items()
                may_be = isinstance(text, str) and key[:1].isupper() and not QUESTION.is_name(key)
                if may_be and (text[:1].islower() or asks(key)):
                    items[position] = f"{key}: {text}"
    return items


def _mapping(items: list[Any]) -> Any:
    keys = items[::2]
    if not all(isinstance(key, str) for key in keys):
        if any(isinstance(key, list | dict) for key in keys):
            raise ValueError("a key is a list or a mapping.")
        keys = [key or "" for key in keys]
    mapping = object_of(list(zip(keys, items[1::2], strict=True)))
    if isinstance(mapping, dict) and isinstance(merged := mapping.get("<<"), dict):
        return merged | {key: value for key, value in mapping.items() if key != "<<"}
    return mapping


def _rasa_table(documents: list[Any]) -> Table | None:
    """None unless the intents are under `nlu`, or have Rasa's lists written inside a text."""
    roots = [root for document in documents for root in _listed(document) if isinstance(root, dict)]
    items = [item for root in roots for item in _listed(root.get("nlu", []))]
    passed = [
        (str(key), "") for root in roots for key in root if items and key not in ("nlu", "version")
    ]
    items = items or (
        [root for root in roots if str(root.get("examples")).startswith("- ")] and roots
    )
    rows: list[tuple[int, str, str]] = []
    for item in [one for some in items for one in _listed(some) if isinstance(one, dict)]:
        if isinstance(item.get("intent"), str):
            rows += _examples(item.get("examples") or [], str(item["intent"]))
        else:  # synonyms, regular expressions and look-up tables
            passed += [(str(key), str(name)) for key, name in list(item.items())[:1]]
    return replace(Table.of_questions(rows), passed_over=passed) if rows else None


def _is_rest_of_rasa(root: Any) -> bool:
    """Stories, rules, look-ups and replies lie beside the examples, in files of their own."""
    if not isinstance(root, dict) or not (parts := root.keys() - {"version"}):
        return False
    return all(
        isinstance(item, dict) and any(key.startswith(_RASA_PARTS.get(part, ())) for key in item)
        for part in parts
        for item in _listed(root[part] or None)
    )


def _examples(examples: Any, intent: str) -> Iterator[tuple[int, str, str]]:
    if isinstance(examples, _Text):
        yield from examples_in(enumerate(examples.split("\n"), start=examples.line), intent)
        return
    for example in _listed(examples):
        text = example.get("text") if isinstance(example, dict) else example
        if not isinstance(text, _Text):
            raise CorpusError(f"an example of the intent {intent!r} is not text.")
        if "\n- " in text:  # `examples` came twice
            yield from _examples(text, intent)
        else:
            yield text.line, without_entity_marks(text.removeprefix("- ")), intent


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
