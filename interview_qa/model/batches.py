"""Many questions, a block at a time, so that the scores stay in the processor's cache."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from interview_qa.errors import InputError
from interview_qa.inputs import as_list, as_texts
from interview_qa.model.context import Context
from interview_qa.model.model import Model
from interview_qa.model.verdicts import Verdicts

Result = TypeVar("Result")

_LEAST_BLOCK, _MOST_BLOCK, _BLOCK_IF_EMBEDDED = 512, 8192, 64  # questions
_BLOCK_SCORES = 1 << 18


def in_blocks(
    model: Model,
    questions: Iterable[object],
    finish: Callable[[Verdicts], Result],
    asked_by: object = None,
    groups: object = None,
    threads: int = 1,
) -> list[Result]:
    """What `finish` makes of each block. With context, all the questions are one block."""
    if threads < 1:
        raise InputError(f"`threads` must be at least 1, but got {threads}.")
    values = as_list(questions)
    if asked_by is not None or groups is not None:
        context = Context.of(asked_by, groups, len(values))
        verdicts = Verdicts.joined(in_blocks(model, values, lambda block: block, threads=threads))
        context.apply(model, verdicts.decisions)
        return [finish(verdicts)]
    share = -(-len(values) // threads)
    size = max(_LEAST_BLOCK, min(_MOST_BLOCK, share, _BLOCK_SCORES // model.categories.n_columns))
    size = _BLOCK_IF_EMBEDDED if model.vectorizer.encoder else size

    def run(start: int) -> Result:
        return finish(Verdicts.of(model, as_texts(values[start : start + size])))

    starts = range(0, max(len(values), 1), size)
    if min(threads, len(starts)) == 1:
        return list(map(run, starts))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, starts))
