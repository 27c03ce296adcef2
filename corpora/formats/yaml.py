"""YAML: Rasa's NLU training data, or any of the shapes that JSON may have."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from corpora.errors import CorpusError
from corpora.formats.records import MAX_DEPTH, TOO_DEEP, table_of_document
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Table

# This loader builds only strings, lists and dicts, so the label `no` stays "no".
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]*\}|\[\s*\{[^\[\]]*\])")
_MAX_EXPANSION = 10


def read_yaml(text: str, options: ReadOptions) -> Table:
    try:
        _check_proportions(text)
        root = yaml.compose(text, _LOADER)
        if isinstance(nlu := _field(root, "nlu"), yaml.SequenceNode):
            return Table.of_questions(row for item in nlu.value for row in _examples(item))
        document = yaml.load(text, _LOADER) or []
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, CorpusError):
            raise
        raise CorpusError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    return table_of_document(document, options)


def _examples(item: yaml.Node) -> Iterator[tuple[int, str, str]]:
    intent, examples = _field(item, "intent"), _field(item, "examples")
    if not isinstance(intent, yaml.ScalarNode) or examples is None:
        return  # synonyms, regular expressions and lookup tables
    if isinstance(examples, yaml.ScalarNode):
        numbered = enumerate(examples.value.split("\n"), start=examples.start_mark.line + 2)
        found = [(line, text.strip().removeprefix("-")) for line, text in numbered]
    else:
        nodes = [_field(node, "text") or node for node in examples.value]
        if not all(isinstance(node, yaml.ScalarNode) for node in nodes):
            raise CorpusError(f"the examples on line {examples.start_mark.line + 1} are not text.")
        found = [(node.start_mark.line + 1, node.value) for node in nodes]
    for line, text in found:
        if text.strip():
            yield line, _ENTITY.sub(r"\1", text.strip()), intent.value


def _field(node: Any, name: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in pairs if key.value == name), None)


def _check_proportions(text: str) -> None:
    """Count what the document would come to with its aliases written out."""
    size, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value)
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 1)
        if len(opened) > MAX_DEPTH:
            raise CorpusError(TOO_DEEP)
        if size > _MAX_EXPANSION * len(text) + 10_000:
            raise CorpusError(f"its aliases make it over {_MAX_EXPANSION} times as large.")


def read(source: Source) -> Iterator[Table]:
    yield read_yaml(source.text, source.options)
