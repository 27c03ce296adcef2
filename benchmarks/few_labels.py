"""Starting from names, distilling, several labels a question, and SetFit on ten rows a category."""

import json
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy import PRESETS, SEEDS, as_published, ten_each
from benchmarks.embeddings import remembered
from benchmarks.measuring import output_of, show
from interview_qa import Categorizer

# SetFit needs another release of `tokenizers`, so it runs in an environment of its own.
_SETFIT = """
import json, sys, time
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
(questions, labels), (tests, wanted) = json.load(open(sys.argv[1]))
start = time.perf_counter()
model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
arguments = TrainingArguments(sys.argv[2], num_iterations=20, save_strategy="no", report_to="none")
Trainer(model, arguments, Dataset.from_dict({"text": questions, "label": labels})).train()
seconds = time.perf_counter() - start
print(sum(a == b for a, b in zip(model.predict(tests), wanted)) / len(tests), seconds)
"""


def run(options: Namespace, folder: Path) -> None:
    with remembered():
        rows = [
            [f"Names and unlabelled rows, {n}", _from_names(n)] for n in ("banking77", "clinc150")
        ]
        rows.append(["BANKING77, ten a category, distilled", np.mean(list(map(_distilled, SEEDS)))])
        if options.data:
            table = pd.read_json(options.data / "nlupp" / "banking.jsonl", lines=True)
            rows += [[f"NLU++ micro F1, {preset}", _micro_f1(table, preset)] for preset in PRESETS]
    show("Few labels", ["Work", "%"], [[name, f"{100 * share:.2f}"] for name, share in rows])
    if options.setfit:
        beside_setfit(options.setfit, folder)


def _accuracy(model: Categorizer, name: str) -> float:
    questions, categories = as_published(name, "test")
    return np.mean(model.classify_many(questions)["predicted_category"] == categories)


def _from_names(name: str) -> float:
    questions, categories = as_published(name)
    given = {"descriptions": sorted(set(categories)), "unlabelled": questions}
    models = (Categorizer.train([], [], preset="accurate", seed=seed, **given) for seed in SEEDS)
    return np.mean([_accuracy(model, name) for model in models])


def _distilled(seed: int) -> float:
    teacher = Categorizer.train(*ten_each(seed), preset="accurate", seed=seed)
    return _accuracy(teacher.distil(as_published("banking77")[0]), "banking77")


def _micro_f1(table: pd.DataFrame, preset: str) -> float:
    scores = []
    for seed, pair in ((seed, pair) for seed in SEEDS for pair in range(3)):
        test, train = table[table["fold"] // 2 == pair], table[table["fold"] // 2 != pair]
        model = Categorizer.train(train["text"], train["labels"], preset=preset, seed=seed)
        found = model.classify_many(test["text"])["predicted_categories"]
        shared = sum(len({*a} & {*b}) for a, b in zip(found, test["labels"], strict=True))
        scores.append(2 * shared / (found.map(len).sum() + test["labels"].map(len).sum()))
    return np.mean(scores)


def beside_setfit(python: str, folder: Path) -> None:
    train, rows = ten_each(0), folder / "rows.json"
    rows.write_text(json.dumps([train, as_published("banking77", "test")]))
    start = time.perf_counter()
    model = Categorizer.train(*train, preset="accurate")
    seconds = time.perf_counter() - start
    accuracy, theirs = map(float, output_of(python, "-c", _SETFIT, rows, folder).split()[-2:])
    results = [
        ["accurate", 100 * _accuracy(model, "banking77"), seconds],
        ["SetFit", 100 * accuracy, theirs],
    ]
    show("BANKING77, ten rows a category", ["Contender", "Accuracy", "Training, s"], results)
