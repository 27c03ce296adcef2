"""Route the questions of files."""

from collections.abc import Iterable, Iterator
from typing import Any

from corpora.joining import origin_columns
from corpora.options import ReadOptions
from corpora.table import Table
from corpora.writer.spool import spooled
from interview_qa.files.account import Account
from interview_qa.files.batches import Asking, Batches, Sources, read_batches
from interview_qa.prediction import Prediction
from interview_qa.routing.replies import reply_record
from interview_qa.routing.router import Router

_STEP = 1024  # questions whose replies are held at once


def route_file(
    router: Router,
    source: Sources,
    *,
    context: bool = True,
    group_by: str | None = None,
    asked_by: str | None = None,
    threads: int = 1,
    **read_options: Any,
) -> Iterator[dict[str, Any]]:
    """Route each question of one or several files, as the records are taken.

    A record has the keys of `route --json`. The options are those of `classify_file`.
    """
    router.check()
    asking = Asking(context=context, group_by=group_by, asked_by=asked_by, threads=threads)
    batches = read_batches(source, ReadOptions(**read_options), Account())
    return (
        origin | reply_record(prediction, reply)
        for origin, predictions in predictions_to_route(router, batches, asking)
        for prediction, reply in zip(predictions, router.dispatch(predictions), strict=True)
    )


def predictions_to_route(
    router: Router, batches: Batches, asking: Asking
) -> Iterator[tuple[dict[str, Any], list[Prediction]]]:
    """Predictions, a few at a time, after their `source` and `sheet` if there are several."""

    def steps(tables: Iterable[Table], origins: list[str]) -> Iterator[tuple[Any, Any]]:
        for table, predictions in asking.each(tables, router.categorizer.predictions):
            origin = {name: getattr(table, name) for name in origins}
            for start in range(0, len(predictions), _STEP):
                yield origin, predictions[start : start + _STEP]

    if batches.of_one_table:
        yield from steps(batches.tables, [])
        return
    with spooled(batches.tables) as spool:  # so no handler runs if a later file cannot be read
        yield from steps(spool, origin_columns((table.source, table.sheet) for table in spool))
