"""JSON, and JSON Lines in batches."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise
from typing import Any

from corpora.errors import CorpusError
from corpora.formats.nested.tables import table_of_value
from corpora.formats.nested.values import MAX_DEPTH, MAX_VALUES_A_ROW, TOO_DEEP, object_of
from corpora.source import Source
from corpora.table import Table

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# 1.10 stays 1.10.
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False, object_pairs_hook=object_of)
_BLANK = re.compile(r"\s*")


def read(source: Source) -> Iterator[Table]:
    """One JSON value, or one on each line."""
    batches = pairwise(chain(_batches(source), [None]))
    for number, (batch, following) in enumerate(batches):
        values, lines = batch  # type: ignore[misc]
        if len(values) == 1 and not (number or following):
            yield table_of_value(values[0], source.options)
        else:
            yield replace(table_of_value(values, source.options, lines), continues=number > 0)


def _batches(source: Source) -> Iterator[tuple[list[Any], list[int]]]:
    """The values in each piece of the text, and the lines on which they start."""
    pieces, line, text = source.texts(), 1, ""

    def parse(*, is_whole: bool) -> tuple[list[Any], list[int], int, str]:
        if source.options.max_rows is not None:
            source.options.check_rows((text.count("{") + text.count("[")) // MAX_VALUES_A_ROW)
        return _values(text, line, is_whole=is_whole)

    for piece in pieces:
        text += piece
        values, lines, line, text = parse(is_whole=False)
        if text and not values:  # one long value, not worth parsing again for each piece
            text = "".join([text, *pieces])
            values, lines, line, text = parse(is_whole=True)
        if values:
            yield values, lines
    parse(is_whole=True)


def _values(text: str, line: int, *, is_whole: bool) -> tuple[list[Any], list[int], int, str]:
    """Values and their lines; then the line and text of one that the next piece may complete."""
    if "\n" not in text:
        text = text.replace("\r", "\n")
    has_halves = _ESCAPED_SURROGATE.search(text) is not None
    if not has_halves and (objects := _object_on_each_line(text)):
        return objects, list(range(line, line + len(objects))), line + text.count("\n"), ""
    values, lines, start, end = list[Any](), list[int](), 0, 0
    while (position := _BLANK.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, position), position
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if not is_whole and (error.pos == len(text) or error.msg.startswith("Unterminated")):
                return values, lines, line, text[start:]
            line += text.count("\n", start, error.pos)
            raise CorpusError(f"line {line} is not valid JSON: {error.msg}.") from error
        except RecursionError as error:
            raise CorpusError(TOO_DEEP) from error
        except (ValueError, ArithmeticError) as error:
            raise CorpusError(f"line {line} holds a number that is too long.") from error
        if has_halves and _ESCAPED_SURROGATE.search(text, start, end):
            value = _mended(value, 0)
        elif text.count("[", start, end) + text.count("{", start, end) > MAX_DEPTH:
            _check_depth(value)
        values.append(value)
        lines.append(line)
    return values, lines, line + text.count("\n", start), ""


def _object_on_each_line(text: str) -> list[Any] | None:
    """The usual JSON Lines, parsed as one list, which takes half the time. None for any other."""
    text = text.rstrip().replace("}\r\n{", "}\n{")
    breaks = text.count("\n")
    if not breaks or text.count("}\n{") != breaks:
        return None
    try:
        objects: list[Any] = _DECODER.decode("[" + text.replace("\n", ",") + "]")
    except (ValueError, ArithmeticError, RecursionError):
        return None
    if text.count("{") + text.count("[") > len(objects):
        _check_depth(objects)
    return objects if len(objects) == breaks + 1 else None


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        below = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for item in chain.from_iterable(below) if type(item) in (dict, list)]
    if level:
        raise CorpusError(TOO_DEEP)


def _mended(value: Any, depth: int) -> Any:
    """The value with any half of a surrogate pair replaced, unless it is nested too deep."""
    if depth > MAX_DEPTH:
        raise CorpusError(TOO_DEEP)
    if isinstance(value, dict):
        return {_mended(key, depth): _mended(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_mended(item, depth + 1) for item in value]
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value
