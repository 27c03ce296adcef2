"""Accuracy, calibration and abstention under default settings, as the mean of three seeds."""

import functools
from argparse import Namespace
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.measuring import labelled, show
from featurizers.embedding import Encoder
from interview_qa import (
    Categorizer,
    PerceptronAlgo,
    Report,
    TrainTest,
    audit,
    evaluate,
    question_task,
    read_corpus,
)

SEEDS = (0, 1, 2)
PRESETS = ("fast", "accurate")
Labelled = tuple[list[str], list[str]]


def run(options: Namespace, folder: Path) -> None:
    embed, encoder = Encoder._embed, Encoder()
    remembered = functools.cache(lambda question: embed(encoder, question))  # nothing is timed here
    with mock.patch.object(Encoder, "_embed", lambda _, question: remembered(question)):
        _public_corpora()
        _out_of_scope()
        if options.real:
            _built_in(options.real)
    _changed_labels()


def _as_published(name: str, split: str = "train") -> Labelled:
    corpus = read_corpus(name, split=split)
    return corpus["question"].tolist(), corpus["category"].tolist()


def _report(train: Labelled, test: Labelled, **options: object) -> Report:
    view = TrainTest(question_task(*train), question_task(*test))
    return Report(view.protocol(PerceptronAlgo(**options)).results)


def _ten_each(seed: int) -> Labelled:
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
            trains = [_as_published(name) if name == title else _ten_each(seed) for seed in SEEDS]
            test = _as_published(name, "test")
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


def _out_of_scope() -> None:
    """The threshold is the highest that costs at most 0.7 points on the validation rows."""
    rows = []
    for preset in PRESETS:
        for examples in ([], labelled("clinc150", "oos_train")[0]):
            results = []
            for seed in SEEDS:
                model = Categorizer.train(
                    *_as_published("clinc150"), preset=preset, seed=seed, off_topic=examples
                )
                valid = evaluate(model.with_threshold(0), *labelled("clinc150", "val")).predictions
                right = valid[valid["category"] == valid["predicted_category"]]
                ranked = np.sort(right["confidence"].where(right["abstain_reason"].isna(), 0))
                model = model.with_threshold(ranked[int(0.007 * len(valid))])
                report = evaluate(model, *labelled("clinc150", "test"))
                caught = model.classify_many(labelled("clinc150", "oos_test")[0])[
                    "abstain_reason"
                ].notna()
                results.append(
                    (report.answered_accuracy * (1 - report.abstention_rate), caught.mean())
                )
            rows.append(
                [
                    preset,
                    len(examples),
                    *(f"{100 * share:.2f}" for share in np.mean(results, axis=0)),
                ]
            )
    show(
        "Out of scope",
        ["Preset", "Off-topic examples", "In scope: answered and right", "Out of scope: caught"],
        rows,
    )


def _built_in(source: str) -> None:
    real = read_corpus(source)
    test, banking = (real["question"], real["category"]), labelled("banking77", "test")[0]
    off_topic, rows = _as_published("interview", "off_topic")[0], []
    for preset in PRESETS:
        train = _as_published("interview")
        models = [
            Categorizer.train(*train, preset=preset, seed=s, off_topic=off_topic) for s in SEEDS
        ]
        reports = [evaluate(model, *test) for model in models]
        rejected = np.mean(
            [model.classify_many(banking)["abstain_reason"].notna() for model in models]
        )
        rows.append(
            [
                preset,
                *_figures(reports),
                f"{rejected:.1%}",
                f"{reports[0].accuracy:.1%}",
                reports[0].n_trained_on,
            ]
        )
    header = [
        "Accuracy",
        "Calibration error",
        "Abstained",
        "Abstained on BANKING77",
        "Seed 0",
        "Rows trained on",
    ]
    show("Built-in models", ["Preset", *header], rows)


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
