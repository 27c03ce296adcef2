"""Lay a summary out as one HTML page."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from interview_qa import look
from interview_qa.evaluation.report import plain

if TYPE_CHECKING:
    from interview_qa.interviews.summary.summary import Summary

Row = dict[str, Any]

_MOST_TICKS = 6
_TICK_SECONDS = (15, 30, 60, 120, 300, 600, 900, 1800, 3600)


class _Timeline(NamedTuple):
    ticks: list[tuple[float, str]]  # a share of the width, and its label
    lanes: dict[str, list[tuple[float, Row]]]  # by category, in the order that they came up


def render(summary: "Summary", title: str) -> str:
    """Long lists fold away after their first entries, so a thousand files still read well."""
    questions, sensitive, duplicates, coverage = (
        plain(table).to_dict("records")
        for table in (summary.questions, summary.sensitive, summary.duplicates, summary.coverage)
    )
    files, counts = _grouped(questions, lambda row: row["source"]), summary.counts
    repeats = _grouped(duplicates, lambda row: row["group"]).values()
    alike = _grouped(sensitive, lambda row: (row["question"], row["asked_by"])).values()
    short = short_names([*files, *summary.unread])
    return look.page(
        "interviews/summary/templates/summary.html",
        title,
        summary=summary,
        counts=counts,
        columns=sorted(
            {*summary.expected, *counts},
            key=lambda name: (name not in summary.expected, -counts.get(name, 0), name),
        ),
        coverage=_grouped(coverage, lambda row: row["kind"]),
        sensitive=sorted(alike, key=lambda rows: (rows[0]["unsure"], -len(rows))),
        grounds=Counter(row["ground"] for row in sensitive if row["ground"]).most_common(),
        repeats=sorted(repeats, key=lambda rows: (not _within_a_file(rows), -len(rows))),
        files=files,
        short=short,
        notes=[_shortened(note, short) for note in summary.notes],
        timeline=_timeline,
        within_a_file=_within_a_file,
        wordings=lambda rows: list(_grouped(rows, lambda row: row["question"]).values()),
    )


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """Without the folders that they share, which mean nothing to whoever gets the page."""
    parts = {source: PurePath(source).parts for source in sources}
    levels = zip(*(path[:-1] for path in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {source: "/".join(path[shared:]) or "questions" for source, path in parts.items()}


def _shortened(note: str, short: dict[str, str]) -> str:
    """A note opens with its file or folder."""
    source, colon, rest = note.partition(": ")
    return f"{short.get(source) or PurePath(source).name}{colon}{rest}" if colon else note


def _grouped(rows: Iterable[Any], key: Callable[[Row], Hashable]) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def _within_a_file(rows: list[Row]) -> bool:
    return len({row["source"] for row in rows}) < len(rows)


def _timeline(rows: list[Row]) -> _Timeline | None:
    """By time; by order if the transcript has no times; and none for a document."""
    times = [row["seconds"] for row in rows]
    if None not in times:
        last = max(*times, 1)
        step = next((s for s in _TICK_SECONDS if s * _MOST_TICKS >= last), last / _MOST_TICKS)
        n_steps = math.ceil(last / step)
        shares = [time / (n_steps * step) for time in times]
        ticks = [(i / n_steps, _clock(round(i * step))) for i in range(n_steps + 1)]
    elif any(row["speaker"] for row in rows):
        shares = [i / max(len(rows) - 1, 1) for i in range(len(rows))]
        ticks = [(0, "first"), (1, "last")]
    else:
        return None
    lanes = defaultdict(list)
    for share, row in zip(shares, rows, strict=True):
        for name in row["categories"] or [""]:
            lanes[name].append((share, row))
    return _Timeline(ticks, dict(sorted(lanes.items(), key=lambda lane: not lane[0])))


def _clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
