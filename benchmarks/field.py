"""The whole field, accuracy beside speed and size: one run, one core, taking turns, medians."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_predict

from benchmarks import chart
from benchmarks.measuring import (
    COMMAND,
    cores,
    interleaved,
    labelled,
    median_call,
    output_of,
    process,
    seconds,
    show,
)
from benchmarks.peers import (
    CONTENDERS,
    Contender,
    FastText,
    MiniLM,
    Ours,
    OursAccurate,
    ScikitLearn,
)
from interview_qa import cross_validate

QUESTION = "Why do you want to work here?"
FIRST_SIGHT = "first sight"
_FIRST_SIGHT = """
import json, sys, time, pandas, spacy
from interview_qa import Categorizer
warm_up, questions = json.load(open(sys.argv[2]))
model = Categorizer.load(sys.argv[1])
model.classify_many(warm_up)
start = time.perf_counter()
model.classify_many(questions)
print(time.perf_counter() - start)
"""
_PANDAS_WITH_FASTTEXT = """
import sys, fasttext, pandas
table = pandas.read_csv(sys.argv[2], dtype=str, keep_default_na=False)
labels, chances = fasttext.load_model(sys.argv[1]).predict(table["question"].tolist())
table["predicted_category"] = [label[0][9:] for label in labels]
table["confidence"] = [chance[0] for chance in chances]
table.to_csv(sys.argv[3], index=False)
"""


def run(options: Namespace, folder: Path) -> None:
    results = {}
    # The same questions are timed several times, so the encoder must not remember them.
    with cores(1), mock.patch("featurizers.embedding._REMEMBERED", 0):
        for corpus in ("trec", "banking77"):
            field = {kind: kind(folder) for kind in CONTENDERS}
            results[corpus] = table = _compare(field, corpus, options.questions)
            show(f"Peers on {corpus}", ["Contender", *table.columns], table.fillna("").itertuples())
            show(
                f"Ratios on {corpus}",
                ["Work", "Times as fast"],
                _ratios(field, table, options.questions, corpus).items(),
            )
    if options.chart:
        chart.draw(results, options.chart)


def _compare(field: dict[type, Contender], corpus: str, stream: list[str]) -> pd.DataFrame:
    train, (questions, labels), rows = labelled(corpus), labelled(corpus, "test"), {}
    trainers = {
        one.name: partial(seconds, one.train, one.prepare_training(*train))
        for one in field.values()
    }
    training = interleaved(trainers, 1)
    training |= interleaved({name: trainers[name] for name in training if training[name] < 5}, 7)
    for one in field.values():
        one.save()
        predicted = one.labels(one.predict(one.prepare(questions)))
        size = sum(
            path.stat().st_size for path in [one.path, *one.path.rglob("*")] if path.is_file()
        )
        rows[one.name] = {
            "Accuracy": 100 * float(np.mean(np.array(predicted) == labels)),
            "Training, s": training[one.name],
            "Model, MB": size / 1e6,
        }
    table = pd.DataFrame(rows).T

    batch = field[Ours].folder / "stream.json"
    batch.write_text(json.dumps([questions[:100], stream]))
    passes = {
        FIRST_SIGHT: lambda: (
            float(output_of(sys.executable, "-c", _FIRST_SIGHT, field[Ours].path, batch))
            / len(stream)
        )
    }
    calls, starts = {}, {}
    for kind, one in field.items():
        some = stream[: one.sample]
        passes[one.name] = partial(_per_question, one, one.prepare(some), len(some))
        calls[one.name] = partial(
            median_call, one.predict_one, list(map(one.prepare_one, stream[:500]))
        )
        starts[one.name] = [
            sys.executable,
            "-m",
            "benchmarks.peers",
            kind.__name__,
            one.folder,
            QUESTION,
        ]
        if isinstance(one, Ours):
            starts[one.name] = [*COMMAND, "classify", QUESTION, "-m", one.path]
    field[Ours].predict(stream)
    rates = 1 / pd.Series(interleaved(passes, 7))
    table["Questions/s"] = rates
    table["First sight"] = pd.Series({Ours.name: rates[FIRST_SIGHT]})
    table["One question, µs"] = 1e6 * pd.Series(interleaved(calls, 7))
    timers = {
        name: lambda command=command: process(*command).seconds for name, command in starts.items()
    }
    table["Start-up, s"] = pd.Series(interleaved(timers, 3))
    table["Its peak MB"] = pd.Series(
        {name: process(*command).megabytes for name, command in starts.items()}
    )
    return table


def _per_question(one: Contender, prepared: object, count: int) -> float:
    return seconds(one.predict, prepared) / count


def _ratios(
    field: dict[type, Contender], table: pd.DataFrame, stream: list[str], corpus: str
) -> dict[str, float]:
    ours, ratios = table.loc[Ours.name], {}
    for column in ("Training, s", "Start-up, s"):
        for peer in (FastText.name, ScikitLearn.name):
            ratios[f"{column.split(',')[0]}, against {peer}"] = (
                table.loc[peer, column] / ours[column]
            )
    ratios["CSV to CSV, against pandas with fastText"] = _csv_to_csv(field, stream)
    return ratios | (_banking(field) if corpus == "banking77" else {})


def _ratio(theirs: object, ours: object, rounds: int) -> float:
    times = interleaved({"theirs": theirs, "ours": ours}, rounds)
    return times["theirs"] / times["ours"]


def _csv_to_csv(field: dict[type, Contender], stream: list[str]) -> float:
    folder = field[Ours].folder
    raw, prepared, out = folder / "raw.csv", folder / "prepared.csv", folder / "out.csv"
    for path, texts in ((raw, stream), (prepared, field[FastText].prepare(stream))):
        pd.DataFrame({"question": np.resize(np.array(texts, object), 1_100_000)}).to_csv(
            path, index_label="id"
        )
    return _ratio(
        lambda: (
            process(
                sys.executable, "-c", _PANDAS_WITH_FASTTEXT, field[FastText].path, prepared, out
            ).seconds
        ),
        lambda: process(*COMMAND, "classify", "-i", raw, "-o", out, "-m", field[Ours].path).seconds,
        3,
    )


def _banking(field: dict[type, Contender]) -> dict[str, float]:
    (questions, labels), (test, _) = labelled("banking77"), labelled("banking77", "test")
    prepared = field[ScikitLearn].prepare(questions)
    return {
        "Accurate on the test set, against embedding every question": _ratio(
            lambda: seconds(field[MiniLM].encoder.embed, test),
            lambda: seconds(field[OursAccurate].predict, test),
            3,
        ),
        "Five-fold report with HTML, against scikit-learn's five folds": _ratio(
            lambda: seconds(cross_val_predict, ScikitLearn.pipeline(), prepared, labels),
            lambda: seconds(lambda: cross_validate(questions, labels).to_html()),
            1,
        ),
    }
