"""Rasa's training examples: its older Markdown format, and what that shares with its YAML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpora.formats.lines import numbered_lines
from corpora.source import Source
from corpora.table import Table

_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]*\}|\[\s*\{[^\[\]]*\])")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_SECTION = re.compile(r"##\s*(\w+)\s*:(.*)")


def read(source: Source) -> Iterator[Table]:
    """The items under each `## intent:name`. Synonyms, patterns and look-ups are passed over."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text)
    rows: list[tuple[int, str, str]] = []
    passed, intent = [], ""
    for number, line in numbered_lines(text):
        if section := _SECTION.fullmatch(line):
            intent = section[2].strip() if section[1] == "intent" else ""
            passed += [(f"line {number}", line)] * (not intent)
        elif intent:
            rows += examples_in([(number, line)], intent)
            source.options.check_rows(len(rows))
    yield replace(Table.of_questions(rows), passed_over=passed)


def examples_in(lines: Iterable[tuple[int, str]], intent: str) -> Iterator[tuple[int, str, str]]:
    """Line, text and intent of each item of a list. A line that starts with # is a comment."""
    for number, line in lines:
        text = re.sub(r"^(-|[*+] )", "", line.strip())
        if text.strip() and not line.lstrip().startswith("#"):
            yield number, without_entity_marks(text), intent


def without_entity_marks(text: str) -> str:
    """From "to [Rome](city)", "to Rome"."""
    return _ENTITY.sub(r"\1", text.strip())
