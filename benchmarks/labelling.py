"""What chosen labels are worth, how well rewordings are matched, and what both cost."""

import statistics
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import labelled, seconds, show
from interview_qa import AnswerBank, Categorizer, evaluate
from interview_qa.labelling.choosing import Chooser
from interview_qa.labelling.duplicates import find_duplicates

SEEDS = (0, 1, 2)
EACH = 5  # labels a category
WAYS = {"meaning": "auto", "words": None}


def run(options: Namespace, folder: Path) -> None:
    chosen_labels()
    if getattr(options, "paraphrases", None):
        rewordings(options.paraphrases)
    costs(options.questions)


def chosen_labels() -> None:
    results: dict[str, list[str]] = {}
    for name in ("banking77", "clinc150"):
        (questions, labels), test = labelled(name), labelled(name, "test")
        budget = EACH * len(set(labels))
        by_meaning, by_words = (Chooser(questions, encoder=way) for way in WAYS.values())
        plans: dict[str, Callable[[int], list[int]]] = {
            "At random": partial(_at_random, len(labels), budget),
            "Chosen in five batches": partial(_in_batches, by_meaning, labels, budget, 5),
            "Chosen all at once": partial(_in_batches, by_meaning, labels, budget, 1),
            "Chosen by words, in five batches": partial(_in_batches, by_words, labels, budget, 5),
        }
        for title, plan in plans.items():
            accuracies = []
            for seed in SEEDS:
                rows = plan(seed)
                model = Categorizer.train(
                    [questions[row] for row in rows],
                    [labels[row] for row in rows],
                    preset="accurate",
                    seed=seed,
                )
                accuracies.append(evaluate(model, *test).accuracy)
            results.setdefault(title, []).append(f"{statistics.mean(accuracies):.1%}")
    show(
        f"Accuracy of the accurate preset from {EACH} labels a category",
        ["Rows", "BANKING77", "CLINC150"],
        [[title, *figures] for title, figures in results.items()],
    )


def _at_random(n_rows: int, budget: int, seed: int) -> list[int]:
    return np.random.default_rng(seed).choice(n_rows, budget, replace=False).tolist()


def _in_batches(
    chooser: Chooser, labels: list[str], budget: int, n_batches: int, seed: int
) -> list[int]:
    known: list[str | None] = [None] * len(labels)
    for _ in range(n_batches):
        for row in chooser.choose(known, budget // n_batches, seed=seed):
            known[row] = labels[row]
    return [row for row, label in enumerate(known) if label]


def rewordings(path: str) -> None:
    """Every second distinct question is stored, and all the rewordings are asked."""
    pairs = pd.read_csv(path)
    stored = pairs["question"].drop_duplicates().iloc[::2].tolist()
    n_answerable = pairs["question"].isin(stored).sum()
    rows = []
    for way, name in (("meaning", "interview-accurate"), ("words", "interview")):
        model = Categorizer.load(name)
        bank = AnswerBank(model, stored, stored)
        answers = map(bank.find, model.predictions(pairs["paraphrase"]))
        given = [(a, wanted) for a, wanted in zip(answers, pairs["question"], strict=True) if a]
        given.sort(key=lambda pair: -pair[0].similarity)
        right = np.cumsum([answer.matched_question == wanted for answer, wanted in given])
        precise = right[right >= 0.9 * np.arange(1, len(right) + 1)]
        recalls = [f"{found.max(initial=0) / n_answerable:.1%}" for found in (right, precise)]
        precision = f"{right[-1] / len(right):.1%}" if given else "n/a"
        rows.append([way, len(given), precision, *recalls])
    header = ["By", "Answers", "Precision", "Recall", "Recall, cut by similarity at 90% precision"]
    show("Stored answers", header, rows)


def costs(stream: list[str]) -> None:
    large = stream[:100_000]
    small = large[: len(large) // 10]
    rows = []
    for way, encoder in WAYS.items():
        work = partial(find_duplicates, encoder=encoder)
        work(small[:100])
        few, many = seconds(work, small), seconds(work, large)
        rows.append([way, few, many, many / few])
    sizes = [f"{len(questions):,} questions" for questions in (small, large)]
    show("Seconds for find_duplicates", ["By", *sizes, "Ratio"], rows)
    rows = [[way, *_choosing_costs(large, encoder)] for way, encoder in WAYS.items()]
    show(
        f"Seconds to choose the next of {len(large):,} questions",
        ["By", "Making the Chooser", "At 0 labels", "At 100", "At 1,000", "At 5,000"],
        rows,
    )


def _choosing_costs(questions: list[str], encoder: str | None) -> list[float]:
    made: list[Chooser] = []
    times = [seconds(lambda: made.append(Chooser(questions, encoder=encoder)))]
    known: list[int | None] = [None] * len(questions)
    for more in (0, 100, 900, 4000):
        for row in made[0].choose(known, more):
            known[row] = row % 20  # the time depends only on how many categories there are
        times.append(statistics.median(seconds(made[0].choose, known, 1) for _ in range(5)))
    return times
