"""Timers, and the Markdown tables that results are printed in."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from interview_qa import read_corpus

COMMAND = [str(Path(sys.executable).with_name("interview-qa"))]

# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def labelled(name: str, split: str = "train") -> tuple[list[str], list[str]]:
    """Shuffled, since fastText and Vowpal Wabbit learn in the order given."""
    corpus = read_corpus(name, split=split).sample(frac=1, random_state=0)
    return corpus["question"].tolist(), corpus["category"].tolist()


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def cpu_seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def median_call(work: Callable[[Any], object], arguments: Iterable[object]) -> float:
    return statistics.median(seconds(work, argument) for argument in arguments)


def interleaved(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each measure's median, taking turns so that a noisy spell hits all alike."""
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(result[name] for result in results) for name in measures}


def output_of(*command: object, **environment: str) -> str:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | environment
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def process(*command: object, **environment: str) -> Usage:
    return Usage(
        *map(float, output_of(sys.executable, "-c", _LAUNCHER, *command, **environment).split())
    )


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Keep this thread, and threads and processes that it starts, to so many cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(os.getppid()))[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)
