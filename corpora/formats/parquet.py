"""Parquet, in batches."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from corpora.errors import CorpusError
from corpora.formats.nested.tables import table_of_value
from corpora.meaning.roles import question_columns
from corpora.meaning.settling import sample_of
from corpora.options import ReadOptions
from corpora.source import PIECE, Source, out_of_proportion, unpacked_limit
from corpora.table import Layout, Table

BATCH_ROWS = 32_768
_ODD_METADATA = (ValueError, LookupError, TypeError, AttributeError)  # it is any tool's to write


def read(source: Source) -> Iterator[Table]:
    """A file without rows gives one empty table, since it may be a part of a data set."""
    try:
        with source.seekable() as opened:
            # Nanoseconds end in 2262, and 9999-12-31 is a usual way to say "never".
            file = pyarrow.parquet.ParquetFile(
                opened, buffer_size=PIECE, pre_buffer=False, coerce_int96_timestamp_unit="us"
            )
            if source.options.max_rows is not None:
                _check_proportions(file, opened, source.options)
            is_nested = None
            for table in _batches(file):
                if is_nested is None:
                    is_nested = _is_nested(table, source.options)
                yield _unnested(table, source.options) if is_nested else table
    except CorpusError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise CorpusError(f"it is damaged, or not Parquet ({error}).") from error


def _batches(file: pyarrow.parquet.ParquetFile) -> Iterator[Table]:
    schema, done = file.schema_arrow, 0
    metadata, index = _with_real_index(schema.metadata or {})
    layout = Layout(metadata=metadata, label_names=_label_names(metadata))
    batches = file.iter_batches(BATCH_ROWS, use_threads=False)
    for batch in batches if file.metadata.num_rows else [schema.empty_table()]:
        batch.validate(full=True)
        header, columns, end = list(schema.names), list(batch.columns), done + len(batch)
        if index and len(numbers := index[1][done:end]) == len(batch):
            header.append(index[0])
            columns.append(pa.array(numbers, pa.int64()))
        yield Table(header, columns, range(done + 1, end + 1), layout=layout, continues=done > 0)
        done = end


def _with_real_index(
    metadata: Mapping[bytes, bytes],
) -> tuple[Mapping[bytes, bytes], tuple[str, range] | None]:
    """pandas keeps a range of ids as a note, which other formats and other batches would lose."""
    with suppress(*_ODD_METADATA):
        about = json.loads(metadata[b"pandas"])
        (index,) = about["index_columns"]
        numbers = range(index["start"], index["stop"], index["step"])
        if index["name"] is not None or numbers != range(len(numbers)):
            taken = [None, *(column["field_name"] for column in about["columns"])]
            name = "__index_level_0__" if index["name"] in taken else str(index["name"])
            types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            about["index_columns"] = [name]
            about["columns"].append({"name": index["name"], "field_name": name, **types})
            return {**metadata, b"pandas": json.dumps(about).encode()}, (name, numbers)
    return metadata, None


def _label_names(metadata: Mapping[bytes, bytes]) -> dict[str, list[str]]:
    """Hugging Face numbers its labels, and lists their names here."""
    names = {}
    with suppress(*_ODD_METADATA):
        for column, about in json.loads(metadata[b"huggingface"])["info"]["features"].items():
            feature: Any = about[0] if isinstance(about, list) else about.get("feature", about)
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
                names[column] = list(map(str, feature["names"]))
    return names


def _is_nested(table: Table, options: ReadOptions) -> bool:
    """Whether the questions lie inside lists or structures, if anywhere."""
    nested = [pa.types.is_nested(column.type) for column in table.columns]
    if options.question_column is not None or not (any(nested) and len(table.rows)):
        return False
    return all(nested[i] for i in question_columns(table.header, sample_of(table)))


def _unnested(table: Table, options: ReadOptions) -> Table:
    cells = zip(*map(table.named_cells, range(len(table.header))), strict=True)
    records = [dict(zip(table.header, row, strict=True)) for row in cells]
    found = table_of_value(records, options, table.rows)
    return replace(found, continues=table.continues)


def _check_proportions(
    file: pyarrow.parquet.ParquetFile, opened: IO[bytes], options: ReadOptions
) -> None:
    """For uploads. A text that many rows share is stored once, but unpacks in each of them."""
    options.check_rows(file.metadata.num_rows)
    room = unpacked_limit(opened.seek(0, 2))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    if sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks) > room:
        raise out_of_proportion()
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    for column in pyarrow.parquet.ParquetFile(opened, read_dictionary=texts).read().columns:
        room -= sum(map(_unpacked_size, column.chunks))
    if room < 0:
        raise out_of_proportion()


def _unpacked_size(array: Any) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)
