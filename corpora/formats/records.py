"""JSON, JSON Lines and Parquet: rows with named fields."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa

from corpora.columns import QUESTION
from corpora.errors import CorpusError
from corpora.formats.sheets import choose, grid_of, table_of_grid
from corpora.options import ReadOptions
from corpora.table import Table

MAX_DEPTH = 32
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep, which questions are not."

_MAX_FIELDS = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False)  # 1.10 stays 1.10
_BLANK = re.compile(r"\s*")


def read_json(text: str, options: ReadOptions) -> Table:
    """One JSON value, or one on each line."""
    values, lines, line, start, end = [], [], 1, 0, 0
    while (position := _BLANK.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, position), position
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise CorpusError(f"line {error.lineno} is not valid JSON: {error.msg}.") from error
        except RecursionError as error:
            raise CorpusError(TOO_DEEP) from error
        except (ValueError, ArithmeticError) as error:
            raise CorpusError(f"line {line} holds a number that is too long.") from error
        brackets = text.count("[", start, end) + text.count("{", start, end)
        plain = brackets <= MAX_DEPTH and text.find("\\u", start, end) < 0
        values.append(value if plain else _checked(value, 0))
        lines.append(line)
    if len(values) == 1 and not _is_record(values[0], options):
        return table_of_document(values[0], options)
    return _table_of_rows(values, lines, options)


def read_parquet(data: bytes) -> Table:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data)).read(use_threads=False)
        table.validate(full=True)
        return Table(table.column_names, table.columns, range(1, len(table) + 1))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise CorpusError(f"it is damaged, or not Parquet ({error}).") from error


def table_of_document(document: Any, options: ReadOptions) -> Table:
    """The rows in a list, in lists by column or by category, or in a wrapper around those."""
    if isinstance(document, list):
        return _table_of_rows(document, range(1, len(document) + 1), options)
    if not isinstance(document, dict):
        raise CorpusError("it holds a single value, not a list of questions.")
    parts = {key: part for key, part in document.items() if part and isinstance(part, list | dict)}
    if options.sheets:
        inner = ReadOptions(
            question_column=options.question_column, category_column=options.category_column
        )
        return table_of_document(parts[choose(options.sheets[0], list(parts), "list")], inner)
    flat = {key: list(_values(part)) for key, part in parts.items() if _is_flat(part)}
    if QUESTION.matches(list(flat), options.question_column):
        lengths = set(map(len, flat.values()))
        if len(lengths) > 1:
            raise CorpusError("its columns differ in length. Choose one list with --sheet.")
        return Table(list(flat), list(flat.values()), range(1, lengths.pop() + 1))
    lists = [key for key, part in parts.items() if isinstance(part, list)]
    if lists and list(flat) == list(parts) == lists:
        pairs = [(question, key) for key in lists for question in flat[key]]
        return _table_of_rows([{"question": q, "category": c} for q, c in pairs], None, options)
    nested = [key for key in parts if key not in flat]
    if len(nested) == 1:
        return table_of_document(parts[nested[0]], options)
    if not nested:
        raise QUESTION.missing(list(document))
    names = " and ".join(map(repr, nested[:12]))
    raise CorpusError(f"the lists {names} could each hold the questions. Choose with --sheet.")


def _table_of_rows(rows: list[Any], numbers: Sequence[int] | None, options: ReadOptions) -> Table:
    numbers = numbers or range(1, len(rows) + 1)
    if rows and all(isinstance(row, list) for row in rows):
        if max(map(len, rows)) > _MAX_FIELDS:
            raise CorpusError(f"a row has over {_MAX_FIELDS:,} fields.")
        return table_of_grid([(numbers[n], row) for n, row in grid_of(rows, 0)], options)
    if not any(isinstance(row, list | dict) for row in rows):
        return Table(["question"], [rows], numbers)
    for number, row in zip(numbers, rows, strict=True):
        if not isinstance(row, dict):
            raise CorpusError(f"row {number} is not an object, as other rows are.")
    header = list({name: None for row in rows for name in row})
    if not header:
        return Table.of_questions([])
    if len(header) > _MAX_FIELDS:
        raise CorpusError(f"its rows have over {_MAX_FIELDS:,} different fields.")
    return Table(header, [[row.get(name) for row in rows] for name in header], numbers)


def _is_record(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, str)
    plain = [name for name, cell in value.items() if not isinstance(cell, list | dict)]
    return bool(QUESTION.matches(plain, options.question_column))


def _values(part: list[Any] | dict[str, Any]) -> Any:
    return part.values() if isinstance(part, dict) else part


def _is_flat(part: list[Any] | dict[str, Any]) -> bool:
    return not any(isinstance(value, list | dict) for value in _values(part))


def _checked(value: Any, depth: int) -> Any:
    """The value with any half of a surrogate pair replaced, unless it is nested too deep."""
    if depth > MAX_DEPTH:
        raise CorpusError(TOO_DEEP)
    if isinstance(value, dict):
        return {_checked(key, depth): _checked(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked(item, depth + 1) for item in value]
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value
