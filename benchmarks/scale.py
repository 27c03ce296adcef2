"""Whether time grows in step with the input, and memory stays flat."""

import random
import string
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.measuring import COMMAND, interleaved, labelled, process, seconds, show
from interview_qa import Categorizer


def run(options: Namespace, folder: Path) -> None:
    rows = [*_new_words(), *_files(options.questions, folder), *_training()]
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


def _files(questions: list[str], folder: Path) -> list[tuple[str, float]]:
    rows = []
    for size in (110_000, 1_100_000):
        source = folder / f"{size}.csv"
        pd.DataFrame({"question": np.resize(np.array(questions, object), size)}).to_csv(
            source, index_label="id"
        )
        usages = sorted(
            process(*COMMAND, "classify", "-i", source, "-o", folder / "out.csv") for _ in range(3)
        )
        rows += [
            (f"CSV to CSV, {size:,} rows, {unit}", figure)
            for unit, figure in zip(("s", "peak MB"), usages[1], strict=True)
        ]
    return rows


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
