"""Whether time grows in step with the input, and memory stays flat."""

import random
import string
import sys
from argparse import Namespace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa

from benchmarks.measuring import COMMAND, interleaved, labelled, process, seconds, show
from corpora.table import Table
from corpora.writer import write_batches
from interview_qa import Categorizer


def run(options: Namespace, folder: Path) -> None:
    rows = _small_job(options.questions, folder) + _large_jobs(options.questions, folder)
    rows += _new_words() + _training()
    show("Scale", ["Work", "Figure"], rows)


def _new_words() -> list[tuple[str, float]]:
    model, chance, peaks = Categorizer.load(), random.Random(0), []
    for _ in range(2):
        sizes = []
        for _ in range(100):
            words = ("".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(10_000))
            # One word in ten has a shape that spaCy itself must see.
            model.classify_many(
                f"What is {word}{'/x' * (n % 10 == 0)}?" for n, word in enumerate(words)
            )
            sizes.append(psutil.Process().memory_info().rss / 1e6)
        peaks.append(max(sizes))
    return [
        (f"Peak MB over million {n + 1} of questions with a new word each", peak)
        for n, peak in enumerate(peaks)
    ]


def _small_job(questions: list[str], folder: Path) -> list[tuple[str, float]]:
    """A first run finds the compiler's cache empty."""
    source, caches = _written(questions, 300, folder / "300.csv"), count()
    job = partial(process, *COMMAND, "classify", "-i", source, "-o", folder / "out.csv")
    job()
    measures = {
        "pandas": lambda: process(sys.executable, "-c", "import pandas").seconds,
        "first run": lambda: job(NUMBA_CACHE_DIR=str(folder / f"cache-{next(caches)}")).seconds,
        "later": lambda: job().seconds,
    }
    times = interleaved(measures, 7)
    return [("import pandas, s", times["pandas"])] + [
        (f"300 rows CSV to CSV, {run}, in times import pandas", times[run] / times["pandas"])
        for run in ("first run", "later")
    ]


def _large_jobs(questions: list[str], folder: Path) -> list[tuple[str, float]]:
    rows = []
    for suffix in ("csv", "jsonl", "parquet"):
        source, target, peaks = folder / f"in.{suffix}", folder / f"out.{suffix}", []
        for size in (1_000_000, 10_000_000 if suffix == "csv" else 3_000_000):
            _written(questions, size, source)
            usage = process(*COMMAND, "classify", "-i", source, "-o", target)
            name = f"{suffix} to {suffix}, {size:,} rows"
            rows += [(f"{name}, s", usage.seconds), (f"{name}, peak MB", usage.megabytes)]
            peaks.append(usage.megabytes)
        rows.append((f"{name}, peak in times that of a million", peaks[1] / peaks[0]))
        source.unlink()
        target.unlink()
    return rows


def _written(questions: list[str], size: int, path: Path) -> Path:
    """A file of so many numbered questions, which start again where they run out."""
    texts = pa.array(questions)
    numbers = (np.arange(start, min(start + 100_000, size)) for start in range(0, size, 100_000))
    tables = (
        Table(["id", "question"], [pa.array(n), texts.take(n % len(texts))], n.data)
        for n in numbers
    )
    with path.open("wb") as file:
        write_batches(tables, file, path.name)
    return path


def _training() -> list[tuple[str, float]]:
    """The larger corpus is CLINC150 ten times, each row with two random words more."""
    (questions, labels), chance = labelled("clinc150"), random.Random(0)
    words = " ".join(questions).split()
    longer = [f"{question} {' '.join(chance.choices(words, k=2))}" for question in questions * 10]
    timers = {
        f"Training on {size:,} rows, s": partial(
            seconds, Categorizer.train, longer[:size], (labels * 10)[:size]
        )
        for size in (15_000, 150_000)
    }
    return list(interleaved(timers, 3).items())
