"""Classify on a Dask cluster. Each worker process unpacks the model once."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from corpora.errors import NoQuestionsError
from corpora.options import ReadOptions
from interview_qa.categorizer import Categorizer
from interview_qa.errors import InputError, MissingExtraError
from interview_qa.files.account import Account
from interview_qa.files.batches import Asking, read_batches
from interview_qa.files.classifying import LABELS, Classifying, names_beside
from interview_qa.files.folders import staged_jobs
from interview_qa.storage.container import Location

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
    categorizer: Categorizer,
    frame: Any,
    *,
    column: str = "question",
    top: int = 1,
    asked_by: str | None = None,
) -> Any:
    """A lazy Dask DataFrame: the frame's own columns, and then those of `classify_many`."""
    if column not in frame.columns:
        raise InputError(
            f"There is no column {column!r} among {list(frame.columns)}. Set `column`."
        )
    options: dict[str, Any] = {"top": top, "asked_by": asked_by}
    empty = categorizer.classify_many([], **options)
    if categorizer.multi_label:  # declared, or Dask could not tell Parquet what the lists hold
        empty = empty.astype({"predicted_categories": pd.ArrowDtype(LABELS)})
    names = names_beside(list(empty.columns), list(frame.columns))
    meta = _joined(frame._meta, empty, names)
    parcel = dask.delayed(_Parcel(categorizer), traverse=False)
    return frame.map_partitions(_classify_partition, parcel, column, options, names, meta=meta)


def classify_on_cluster(
    categorizer: Categorizer,
    source: Location,
    target: Location,
    scheduler: str,
    *,
    top: int = 1,
    context: bool = True,
    group_by: str | None = None,
    asked_by: str | None = None,
    **read_options: Any,
) -> Account:
    """As `classify_file` from folder to folder, with the files shared among a cluster's workers.

    The workers need interview-qa, and must see the same paths.
    """
    asking = Asking(context=context, group_by=group_by, asked_by=asked_by)
    job = Classifying(categorizer, asking, top)
    run_on_cluster(job, Path(source), ReadOptions(**read_options), Path(target), scheduler)
    return job.account


def run_on_cluster(
    job: Classifying, source: Path, options: ReadOptions, target: Path, scheduler: str
) -> None:
    """Each file is written atomically, so a task can be run again."""
    if job.asking.group_by not in (None, "source", "sheet"):
        raise InputError("A worker sees one file, so on a cluster `group_by` is source or sheet.")
    try:
        client = distributed.Client(scheduler, timeout="10s", set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client, staged_jobs(source.resolve(), target.resolve()) as drafts:
        parcel = dask.delayed(_Parcel(job.categorizer), traverse=False)
        task = dask.delayed(
            partial(_classify_file, replace(job.asking, threads=1), job.top, options)
        )
        futures = client.compute([task(parcel, *paths) for paths in drafts.items()])
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.status == "finished":
                job.account.add(future.result())
                job.progress(job.account.questions.total())
        client.gather(futures)  # a failure is raised only now, when no worker is still writing


def _classify_file(
    asking: Asking, top: int, options: ReadOptions, parcel: _Parcel, source: Path, target: Path
) -> Account:
    job = Classifying(parcel.open(), asking, top)
    with suppress(NoQuestionsError):
        job.write(read_batches(source, options, job.account), target)
    return job.account


def _classify_partition(
    partition: pd.DataFrame, parcel: _Parcel, column: str, options: dict[str, Any], names: list[str]
) -> pd.DataFrame:
    return _joined(partition, parcel.open().classify_many(partition[column], **options), names)


def _joined(frame: pd.DataFrame, predictions: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """By position, since an index may repeat."""
    pairs = zip(names, predictions.columns, strict=True)
    return frame.assign(**{name: predictions[old].array for name, old in pairs})
