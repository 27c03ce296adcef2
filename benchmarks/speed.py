"""The fast preset against the two fastest peers, on the text and the jobs that people have.

One run, one core, taking turns, medians. With `--release`, a checkout of another release runs too.
"""

import json
import random
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measuring import (
    COMMAND,
    cores,
    cpu_seconds,
    interleaved,
    labelled,
    median_call,
    output_of,
    process,
    show,
)
from benchmarks.peers import FastText, VowpalWabbit
from interview_qa import Categorizer, read_corpus

Streams = dict[str, list[str]]
Row = tuple[object, ...]

_ROOT = Path(__file__).parents[1]
_ROUNDS = 5
_WIDE = 2000  # categories


def run(options: Namespace, folder: Path) -> None:
    streams = {"questions": options.questions}
    if options.data:
        technical = read_corpus(options.data / "stream" / "technical.txt.gz")
        streams["technical"] = technical["question"].tolist()
    trees = {"ours": _ROOT}
    if release := getattr(options, "release", None):
        trees["release"] = Path(release).resolve()
    for corpus in ("trec", "banking77", "interview"):
        times = _times(corpus, streams, trees, folder)
        peers = times[[FastText.name, VowpalWabbit.name]]
        times["Times the faster peer"] = peers.min(axis=1) / times["ours"]
        times["Times fastText"] = times[FastText.name] / times["ours"]
        if release:
            times["Times the release"] = times["release"] / times["ours"]
        title = "The built-in model" if corpus == "interview" else f"Trained on {corpus}"
        show(title, ["Work", *times.columns], times.astype(object).fillna("").itertuples())
    with cores(1):
        header = ["Stream", "ours, µs", "fastText one-versus-all, µs", "Times fastText"]
        show("Several labels, second pass", header, _multi_label(streams, folder))
        header = ["Stream", "Run", "Seconds", "Times `import pandas`"]
        show("300 rows, CSV to CSV, whole process", header, _small_file(streams, folder))
        header = ["Rows a category", "Peak MB", "Seconds"]
        show(f"Training {_WIDE:,} categories", header, _wide(options.questions, folder))


def _times(corpus: str, streams: Streams, trees: dict[str, Path], folder: Path) -> pd.DataFrame:
    """A row for each piece of work, and a column for each contender."""
    questions, labels = labelled(corpus)
    job = {"questions": questions, "labels": labels, "streams": streams}
    (folder / "job.json").write_text(json.dumps(job))
    measures: dict[str, Callable[[], dict[str, float]]] = {}
    for name, tree in trees.items():
        model = corpus if corpus == "interview" else folder / f"{name}.safetensors"
        measures[name] = partial(_worker, tree, folder / "job.json", model)
        measures[name]()  # compiles, and saves the model
    for kind in (FastText, VowpalWabbit):
        peer = kind(folder)
        peer.train(peer.prepare_training(questions, labels))
        peer.save()
        prepared = {name: (peer.prepare(stream), len(stream)) for name, stream in streams.items()}
        singles = list(map(peer.prepare_one, streams["questions"][:500]))
        measures[peer.name] = partial(_peer, peer, prepared, singles)
    rounds = [
        pd.DataFrame({name: take() for name, take in measures.items()}) for _ in range(_ROUNDS)
    ]
    return pd.concat(rounds).groupby(level=0, sort=False).median()


def _worker(tree: Path, job: Path, model: object) -> dict[str, float]:
    script = Path(__file__).with_name("worker.py")
    return json.loads(output_of(sys.executable, "-P", script, job, model, PYTHONPATH=str(tree)))


def _peer(
    peer: FastText | VowpalWabbit, prepared: dict[str, tuple[object, int]], singles: list[object]
) -> dict[str, float]:
    """A peer remembers nothing, so first sight and the second pass cost it the same."""
    with cores(1):
        times = {"One question, µs": 1e6 * median_call(peer.predict_one, singles)}
        for name, (stream, count) in prepared.items():
            each = 1e6 * cpu_seconds(peer.predict, stream) / count
            times |= {f"First sight, {name}, µs": each, f"Second pass, {name}, µs": each}
    return times


def _multi_label(streams: Streams, folder: Path) -> Iterator[Row]:
    """Each TREC question has two labels: its coarse class and its fine one."""
    (questions, coarse), (_, fine) = labelled("trec"), labelled("trec-fine")
    ours, peer = (
        Categorizer.train(questions, list(map(list, zip(coarse, fine, strict=True)))),
        FastText(folder),
    )
    both = [f"{first} __label__{second}" for first, second in zip(coarse, fine, strict=True)]
    path, _ = peer.prepare_training(questions, both)
    peer.train((path, {"epoch": 50}))  # no letter groups, which is its quicker setting
    for name, stream in streams.items():
        ours.classify_many(stream)
        theirs = partial(peer.model.predict, peer.prepare(stream), k=-1, threshold=0.5)
        measures = {"ours": partial(ours.classify_many, stream), "theirs": theirs}
        times = interleaved(
            {k: partial(cpu_seconds, work) for k, work in measures.items()}, _ROUNDS
        )
        yield (
            name,
            *(1e6 * t / len(stream) for t in times.values()),
            times["theirs"] / times["ours"],
        )


def _small_file(streams: Streams, folder: Path) -> Iterator[Row]:
    """With the built-in model. A first run has an empty Numba cache."""
    command = [*COMMAND, "classify", "-i", folder / "small.csv", "-o", folder / "out.csv"]
    measures = {
        "pandas": lambda: process(sys.executable, "-c", "import pandas").seconds,
        "first": lambda: process(*command, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)).seconds,
        "later": lambda: process(*command).seconds,
    }
    for name, stream in streams.items():
        pd.DataFrame({"question": stream[:300]}).to_csv(folder / "small.csv", index_label="id")
        times = interleaved(measures, _ROUNDS)
        yield from (
            (name, run, times[run], times[run] / times["pandas"]) for run in ("first", "later")
        )


def _wide(stream: list[str], folder: Path) -> Iterator[Row]:
    """Real questions, each with one of three words that belong to its category."""
    draw, words = (
        random.Random(0),
        sorted({word for text in stream[:10_000] for word in text.split()}),
    )
    topics = [draw.sample(words, 3) for _ in range(_WIDE)]
    for n_rows in (5, 20):
        rows = [
            (f"{stream[i % len(stream)]} {draw.choice(topics[i % _WIDE])}", f"c{i % _WIDE}")
            for i in range(n_rows * _WIDE)
        ]
        pd.DataFrame(rows, columns=["question", "category"]).to_csv(
            folder / "wide.csv", index=False
        )
        usage = process(
            *COMMAND, "train", folder / "wide.csv", "-o", folder / f"{n_rows}.safetensors"
        )
        yield n_rows, usage.megabytes, usage.seconds
