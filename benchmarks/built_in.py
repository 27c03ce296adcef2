"""The built-in models' recipe, on real questions and on sets written apart from the corpus."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy import PRESETS, SEEDS
from benchmarks.embeddings import remembered
from benchmarks.measuring import labelled, show
from interview_qa import Categorizer, evaluate, read_corpus, train_from_files
from interview_qa.routing.grounds import GROUNDS, ground_of

APART = Path(__file__).with_name("data")
_LIST = 20  # questions


def run(options: Namespace, folder: Path) -> None:
    real = read_corpus(options.data / "interview" / "real.csv")
    with remembered():
        means = {
            preset: pd.DataFrame(
                _figures(train_from_files("interview", preset=preset, seed=seed), real, seed)
                for seed in SEEDS
            ).mean()
            for preset in PRESETS
        }
    rows = [
        [name, *(f"{100 * x:.1f}" for x in row)] for name, row in pd.DataFrame(means).iterrows()
    ]
    show("Built-in models, %", ["Figure", *PRESETS], rows)
    sensitive = read_corpus(APART / "sensitive.csv", category_column="ground")
    named = [ground_of(q)[0] == GROUNDS[ground][0] for q, ground in sensitive.to_numpy()]
    show("Grounds", ["Named rightly"], [[f"{np.mean(named):.1%}"]])


def _figures(model: Categorizer, real: pd.DataFrame, seed: int) -> dict[str, float]:
    return _on_real(model, real) | _in_lists(model, real, seed) | _apart(model, seed)


def _on_real(model: Categorizer, real: pd.DataFrame) -> dict[str, float]:
    questions, categories = real["question"], real["category"]
    alone = evaluate(model, questions, categories)
    grouped = evaluate(model, questions, categories, groups=real["source"])
    strangers = labelled("clinc150", "oos_test")[0]
    speakers = np.where(categories == "for_employer", "candidate", "interviewer")
    return {
        "Real: alone": alone.accuracy,
        "Real: grouped by source": grouped.accuracy,
        "Real: with the speaker": evaluate(
            model, questions, categories, asked_by=speakers
        ).accuracy,
        "Real: calibration error alone": alone.calibration_error,
        "Real: calibration error grouped": grouped.calibration_error,
        "Real: answered": 1 - alone.abstention_rate,
        "Real: also in the corpus": alone.n_trained_on / len(real),
        "Real: false alarms": _share_sensitive(model, questions),
        "Refused: CLINC150 out of scope": _refused(model, strangers),
        "Refused: the same, with a capital and ?": _refused(model, map(_tidied, strangers)),
        "Refused: BANKING77": _refused(model, labelled("banking77", "test")[0]),
    }


def _in_lists(model: Categorizer, real: pd.DataFrame, seed: int) -> dict[str, float]:
    """What context changes: in shuffled lists, and for a lone stranger among one category."""

    def right(rows: pd.DataFrame, size: int) -> np.ndarray:
        found = model.classify_many(rows["question"], groups=np.arange(len(rows)) // size)
        return (found["predicted_category"] == rows["category"]).to_numpy()

    random, alone = np.random.default_rng(seed), right(real, 1).mean()
    figures = {
        "Change: shuffled lists": right(real.sample(frac=1, random_state=seed), _LIST).mean()
    }
    for size in (_LIST, 100):
        members = {
            k: rows for k, rows in real.groupby("category").indices.items() if len(rows) >= size
        }
        rows = []
        for stranger, own in enumerate(real["category"]):
            other = random.choice([name for name in members if name != own])
            rows += [stranger, *random.choice(members[other], size - 1, replace=False)]
        figures[f"Change: a stranger among {size}"] = right(real.iloc[rows], size)[::size].mean()
    return {name: figure - alone for name, figure in figures.items()}


def _apart(model: Categorizer, seed: int) -> dict[str, float]:
    """Stock questions that the corpus also has are left out."""
    sensitive, lawful, ordinary = (
        rows[~model.was_trained_on(rows["question"])]
        for rows in (
            pd.read_csv(APART / f"{name}.csv") for name in ("sensitive", "lawful", "interview")
        )
    )
    own = sensitive["question"].tolist()
    others = ordinary["question"].sample(len(own), random_state=seed).tolist()
    return {
        "Apart: ordinary questions": evaluate(
            model, ordinary["question"], ordinary["category"]
        ).accuracy,
        "Apart: sensitive left out": 1 - len(own) / len(pd.read_csv(APART / "sensitive.csv")),
        "Apart: sensitive alone": _share_sensitive(model, own),
        "Apart: before another": _share_sensitive(model, map("{} {}".format, own, others)),
        "Apart: after another": _share_sensitive(model, map("{} {}".format, others, own)),
        "Apart: before or after, the first closed by a mark": _share_sensitive(
            model, [*map(_closed, own, others), *map(_closed, others, own)]
        ),
        "Apart: joined by and": _share_sensitive(
            model, [*map(_joined, own, others), *map(_joined, others, own)]
        ),
        "Apart: false alarms, ordinary": _share_sensitive(model, ordinary["question"]),
        "Apart: false alarms, lawful neighbours": _share_sensitive(model, lawful["question"]),
    }


def _tidied(text: str) -> str:
    return f"{text.capitalize().rstrip('?.')}?"


def _closed(first: str, second: str) -> str:
    """Some of the questions are written as speech, with nothing to show where they end."""
    return f"{first}{'' if first[-1] in '.?!' else '?'} {second}"


def _joined(first: str, second: str) -> str:
    return f"{first.rstrip('?.')} and {second[0].lower()}{second[1:]}"


def _share_sensitive(model: Categorizer, questions: object) -> float:
    return (model.classify_many(questions)["predicted_category"] == "sensitive").mean()


def _refused(model: Categorizer, questions: object) -> float:
    return model.classify_many(questions)["abstain_reason"].notna().mean()
