"""Lay a summary out as one HTML page."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import accumulate, takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from interview_qa import look
from interview_qa.evaluation.report import plain

if TYPE_CHECKING:
    from interview_qa.interviews.summary.summary import Summary

Row = dict[Hashable, Any]

_MOST_A_FILE, _MOST_LISTED = 500, 5000  # questions, so that the page can still be mailed
_FEW_FILES = 3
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
    transcripts, counts = summary.timelines, summary.counts
    by_file = _grouped(questions, lambda row: row["source"])
    files = dict(sorted(by_file.items(), key=lambda file: file[0] not in transcripts))
    sizes = accumulate((min(len(rows), _MOST_A_FILE) for rows in files.values()), initial=0)
    repeats = _grouped(duplicates, lambda row: row["group"]).values()
    alike = _grouped(sensitive, lambda row: (row["question"], row["asked_by"])).values()
    columns = sorted({*summary.expected, *counts})
    short = short_names([*files, *summary.unread])
    return look.page(
        "interviews/summary/templates/summary.html",
        title,
        summary=summary,
        short=short,
        notes=[_shortened(note, short) for note in summary.notes],
        columns=sorted(columns, key=lambda c: (c not in summary.expected, -counts.get(c, 0))),
        coverage=_coverage(coverage, summary),
        sensitive=sorted(alike, key=lambda rows: (rows[0]["unsure"], -len(rows))),
        grounds=Counter(row["ground"] for row in sensitive if row["ground"]).most_common(),
        repeats=sorted(repeats, key=lambda rows: (not _within_a_file(rows), -len(rows))),
        files=files,
        listed={
            source: rows[:_MOST_A_FILE] if before < _MOST_LISTED else []
            for (source, rows), before in zip(files.items(), sizes, strict=False)
        },
        timelines={source: _timeline(files[source]) for source in transcripts},
        within_a_file=_within_a_file,
        wordings=lambda rows: list(_grouped(rows, lambda row: row["question"]).values()),
    )


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """Without the folders that they share, which mean nothing to whoever gets the page."""
    parts = {source: PurePath(source).parts for source in sources}
    levels = zip(*(path[:-1] for path in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {source: "/".join(path[shared:]) or "questions" for source, path in parts.items()}


def _coverage(units: list[Row], summary: "Summary") -> dict[str, list[Row]]:
    """By kind. Among many files, their total comes first, and then those with most gaps."""
    n_files = sum(unit["kind"] == "file" for unit in units)
    kinds = _grouped(units, lambda unit: unit["kind"])
    if n_files > _FEW_FILES:
        kinds = {k: sorted(own, key=lambda unit: -len(unit["lacks"])) for k, own in kinds.items()}
        total = {key: sum(unit[key] for unit in kinds["file"]) for key in ("questions", "unplaced")}
        kinds["file"].insert(0, total | {"covers": summary.counts, "lacks": summary.gaps})
    return kinds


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


def _timeline(rows: list[Row]) -> _Timeline:
    """By time, or by order if the transcript has no times."""
    times = [row["seconds"] for row in rows]
    if None not in times:
        last = max(*times, 1)
        step = next((s for s in _TICK_SECONDS if s * _MOST_TICKS >= last), last / _MOST_TICKS)
        shares = [time / last for time in times]
        ticks = [(at / last, _clock(at)) for at in range(0, int(last) + 1, math.ceil(step))]
    else:
        shares = [i / max(len(rows) - 1, 1) for i in range(len(rows))]
        ticks = [(0, "first"), (1, "last")]
    lanes = defaultdict(list)
    for share, row in zip(shares, rows, strict=True):
        for name in row["categories"] or [""]:
            lanes[name].append((share, row))
    return _Timeline(ticks, dict(sorted(lanes.items(), key=lambda lane: not lane[0])))


def _clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
