"""Accuracy, calibration and abstention under default settings, as the mean of three seeds."""

from argparse import Namespace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.embeddings import remembered
from benchmarks.measuring import labelled, show
from interview_qa import (
    Categorizer,
    PerceptronAlgo,
    Report,
    TrainTest,
    audit,
    question_task,
    read_corpus,
)

SEEDS = (0, 1, 2)
PRESETS = ("fast", "accurate")
_OUT_OF_SCOPE = "NO_NODES_DETECTED"
Labelled = tuple[list[str], list[str]]


def run(options: Namespace, folder: Path) -> None:
    with remembered():
        _public_corpora()
        if options.data:
            _live_traffic(options.data / "hint3")
    _changed_labels()


def as_published(name: str, split: str = "train") -> Labelled:
    corpus = read_corpus(name, split=split)
    return corpus["question"].tolist(), corpus["category"].tolist()


def _report(train: Labelled, test: Labelled, **options: object) -> Report:
    view = TrainTest(question_task(*train), question_task(*test))
    return Report(view.protocol(PerceptronAlgo(**options)).results)


def ten_each(seed: int) -> Labelled:
    corpus = read_corpus("banking77").groupby("category").sample(10, random_state=seed)
    return corpus["question"].tolist(), corpus["category"].tolist()


def _figures(reports: list[Report]) -> list[str]:
    accuracy, error, abstained = np.mean(
        [(r.accuracy, r.calibration_error, r.abstention_rate) for r in reports], axis=0
    )
    return [f"{100 * accuracy:.2f}", f"{error:.3f}", f"{abstained:.1%}"]


def _public_corpora() -> None:
    rows = []
    for title in ("trec", "trec-fine", "banking77", "clinc150", "banking77, 10 a category"):
        name, row = title.split(",")[0], [title]
        for preset in PRESETS:
            trains = [as_published(name) if name == title else ten_each(seed) for seed in SEEDS]
            test = as_published(name, "test")
            row += _figures(
                [_report(trains[seed], test, preset=preset, seed=seed) for seed in SEEDS]
            )
        rows.append(row)
    figures = [
        f"{preset}: {name}"
        for preset in PRESETS
        for name in ("accuracy", "calibration error", "abstained")
    ]
    show("Public corpora", ["Corpus", *figures], rows)


def _live_traffic(folder: Path) -> None:
    """A row is right if it is answered with its label, or is out of scope and refused."""
    train, test = (read_corpus(folder / f"{name}.csv") for name in ("train", "test"))
    rows = []
    for preset, traffic in product(PRESETS, ([], test["question"])):
        results = []
        for seed in SEEDS:
            options = {"preset": preset, "seed": seed, "unlabelled": traffic}
            model = Categorizer.train(train["question"], train["category"], **options)
            found = model.classify_many(test["question"])
            answered = found["abstain_reason"].isna()
            right = found["predicted_category"].where(answered, _OUT_OF_SCOPE) == test["category"]
            results.append((right.mean(), right[answered].mean(), answered.mean()))
        rows.append([preset, len(traffic), *(f"{100 * x:.1f}" for x in np.mean(results, axis=0))])
    show("HINT3 Curekart", ["Preset", "Unlabelled", "Right", "Precision", "Answered"], rows)


def _changed_labels() -> None:
    questions, labels = labelled("banking77")
    results = []
    for seed in SEEDS:
        random, noisy = np.random.default_rng(seed), list(labels)
        changed = random.choice(len(labels), len(labels) // 20, replace=False)
        for row in changed:
            noisy[row] = random.choice(sorted(set(labels) - {labels[row]}))
        found = audit(questions, noisy, seed=seed).suspects["row"].isin(changed)
        results.append((found.sum() / len(changed), found.mean()))
    show(
        "Audit, with 5% of BANKING77's labels changed",
        ["Found", "Precision"],
        [[f"{s:.1%}" for s in np.mean(results, axis=0)]],
    )
