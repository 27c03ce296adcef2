"""Tables on a terminal, plain rows in a pipe. Users' text is never taken for markup."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from corpora.formats.formulas import guard_text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHORT = 18  # characters


def on_terminal() -> bool:
    return sys.stdout.isatty()


def printable(text: object) -> str:
    """On one line, and without anything that a terminal would obey."""
    return _CONTROL.sub(" ", str(text))


def say(text: str = "", indent: str = "") -> None:
    _print_prose(text, indent, sys.stdout)


def tell(message: str) -> None:
    """Anything but results goes to standard error."""
    _print_prose(message, "", sys.stderr)


def _print_prose(text: str, indent: str, stream: TextIO) -> None:
    lines = [printable(text)]
    if stream.isatty():  # which would otherwise break lines inside words
        width = max(min(shutil.get_terminal_size().columns, 120) - len(indent), 1)
        lines = textwrap.wrap(lines[0], width, break_long_words=False, break_on_hyphens=False)
    print(textwrap.indent("\n".join(lines), indent), file=stream)


def print_json(data: object) -> None:
    print(json.dumps(data))


def interval(low: float, high: float) -> str:
    return "n/a" if math.isnan(low) else f"{100 * low:.0f}-{high:.0%}"


def heading(title: str, shown: int, total: int) -> str:
    return f"{title}: {total:,}" + (f", of which the first {shown}" if shown < total else "")


def print_rows(rows: Iterable[Sequence[str]]) -> None:
    """For a pipe: a line a row, with tabs between the cells."""
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerows([guard_text(printable(cell)) for cell in row] for row in rows)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], title: str = "") -> None:
    """None is an empty cell. In a pipe, cells are separated by tabs."""
    cells = [["" if cell is None else printable(cell) for cell in row] for row in rows]
    header = list(map(printable, header))
    if title:
        say()
        say(title)
    if not on_terminal():
        print_rows([header, *cells])
        return

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = [[row[position] for row in cells] for position in range(len(header))]
    widths = [max(map(len, [name, *column])) for name, column in zip(header, columns, strict=True)]
    console = Console()
    # Short columns stay whole, unless that would leave the long ones no room.
    roomy = sum(min(width, _SHORT) + 2 for width in widths) <= console.width
    for name, column, width in zip(header, columns, widths, strict=True):
        numeric = all(re.fullmatch(r"[-+\d.,% ]*|n/a", cell) for cell in column) and any(column)
        table.add_column(
            Text(name),
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=roomy and width <= _SHORT,
        )
    for row in cells:
        table.add_row(*map(Text, row))
    console.print(table)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share that is done."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)


@contextmanager
def counter(description: str, shown: bool) -> Iterator[Callable[[int], object]]:
    """For work of unknown length. Gives a function to call with the number that is done."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = description, BarColumn(), "{task.completed:,.0f}", TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done: bar.update(task, completed=done)
