"""Classify on a Dask cluster. Each worker process unpacks the model once."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from interview_qa.categorizer import Categorizer
from interview_qa.errors import InputError, MissingExtraError
from interview_qa.files.classifying import classify_file, names_beside

try:
    import dask
    import distributed
except ImportError as error:
    raise MissingExtraError("Classifying with Dask", "dask") from error

_KEPT_MODELS = 2
_unpacked: dict[str, Categorizer] = {}
_lock = threading.Lock()


class _Parcel:
    """A model in transit. The scheduler holds it, so it outlives any worker."""

    def __init__(self, categorizer: Categorizer) -> None:
        self._unpack, self._arguments = categorizer.__reduce__()
        self._key: str = hashlib.sha256(self._arguments[0]).hexdigest() + dask.base.tokenize(
            self._arguments[1]
        )

    def __dask_tokenize__(self) -> str:
        return self._key

    def open(self) -> Categorizer:
        with _lock:
            if self._key not in _unpacked:
                if len(_unpacked) >= _KEPT_MODELS:
                    del _unpacked[next(iter(_unpacked))]
                _unpacked[self._key] = self._unpack(*self._arguments)
            return _unpacked[self._key]


def classify_dask(
    categorizer: Categorizer, frame: Any, *, column: str = "question", top: int = 1
) -> Any:
    """A lazy Dask DataFrame: the frame's own columns, and then those of `classify_many`."""
    if column not in frame.columns:
        raise InputError(f"There is no column {column!r} among {list(frame.columns)}. Set column=.")
    empty = categorizer.classify_many([], top=top)
    names = names_beside(list(empty.columns), list(frame.columns))
    meta = _joined(frame._meta, empty, names)
    parcel = dask.delayed(_Parcel(categorizer), traverse=False)
    return frame.map_partitions(_classify_partition, parcel, column, top, names, meta=meta)


def classify_on_cluster(
    categorizer: Categorizer, jobs: Sequence[tuple[Path, Path]], scheduler: str, **options: Any
) -> Iterator[None]:
    """Run `classify_file` on each (source, target), yielding as each ends.

    Workers must see the same paths. Files are written atomically, so a task can be run again.
    """
    try:
        client = distributed.Client(scheduler, timeout="10s", set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        parcel = dask.delayed(_Parcel(categorizer), traverse=False)
        tasks = [dask.delayed(_classify_file)(parcel, *job, options) for job in jobs]
        for future in distributed.as_completed(client.compute(tasks), loop=client.loop):
            yield future.result()


def _classify_partition(
    partition: pd.DataFrame, parcel: _Parcel, column: str, top: int, names: list[str]
) -> pd.DataFrame:
    return _joined(partition, parcel.open().classify_many(partition[column], top=top), names)


def _joined(frame: pd.DataFrame, predictions: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """By position, since an index may repeat."""
    pairs = zip(names, predictions.columns, strict=True)
    return frame.assign(**{name: predictions[old].array for name, old in pairs})


def _classify_file(parcel: _Parcel, source: Path, target: Path, options: dict[str, Any]) -> None:
    classify_file(parcel.open(), source, target, **options)
