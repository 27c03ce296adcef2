"""Several corpora as one, where the user's rows outrank the built-in ones."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from corpora.datasets.named import INTERVIEW, OFF_TOPIC, is_named
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from corpora.reader import read_table
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning
from interview_qa.training.copies import fingerprints


@dataclass(frozen=True)
class Merged:
    """Indexed by row number; with several sources, as "mine.csv:12"."""

    questions: "pd.Series[str]"
    categories: "pd.Series[str]"


def merge_corpora(
    sources: Sequence[str], options: ReadOptions, *, keep_copies: bool = False
) -> Merged:
    """Named corpora come first. A later source's row replaces earlier copies of its question."""
    ordered = sorted(sources, key=lambda source: not is_named(source))
    parts = [_read(source, options, len(sources) > 1) for source in ordered]
    merged = pd.concat(parts) if keep_copies else reduce(_overlay, parts)
    return Merged(merged["question"], merged["category"])


def note_conflicts(corpus: Merged) -> None:
    labels = corpus.categories.map(label_key)
    labelled = (labels != "").to_numpy()
    copies = labels[labelled].groupby(fingerprints(corpus.questions[labelled]))
    if rows := copies.transform("nunique").loc[lambda n_labels: n_labels > 1].index.tolist():
        message = (
            f"Copies of a question have different labels: {first_few(rows, 'row')}. See audit."
        )
        warnings.warn(message, DataWarning, stacklevel=2)


def built_in_off_topic(corpus: Merged) -> list[str]:
    """The interview corpus's off-topic examples, less any that the user's new categories claim."""
    examples = read_table(INTERVIEW, ReadOptions(split=OFF_TOPIC)).questions()
    built_in = set(map(label_key, read_table(INTERVIEW, ReadOptions()).categories().unique()))
    new = [name for name in corpus.categories.unique() if label_key(name) not in {"", *built_in}]
    if new:
        with warnings.catch_warnings(action="ignore"):  # the real training gives the same ones
            guesses = Categorizer.train(corpus.questions, corpus.categories).classify_many(examples)
        claimed = guesses["predicted_category"].isin([name.strip() for name in new])
        examples = examples[~(claimed & guesses["abstain_reason"].isna()).to_numpy()]
    return examples.tolist()


def _read(source: str, options: ReadOptions, qualify: bool) -> pd.DataFrame:
    table = read_table(source, options)
    part = table.questions().to_frame("question").assign(category=table.categories().array)
    if source == INTERVIEW:
        part.index = part["category"] + ".txt:" + part.index.astype(str)
    elif qualify:
        part.index = f"{source}:" + part.index.astype(str)
    return part


def _overlay(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
    labelled = later[later["category"].str.strip() != ""]
    prints, later_prints = fingerprints(earlier["question"]), fingerprints(labelled["question"])
    replaced = np.isin(prints, later_prints)
    agreed = set(zip(later_prints, map(label_key, labelled["category"]), strict=True))
    old = zip(prints[replaced], earlier["category"][replaced].items(), strict=True)
    if changed := [row for key, (row, label) in old if (key, label_key(label)) not in agreed]:
        message = f"A later corpus gives another label to {first_few(changed, 'row')}, and wins."
        warnings.warn(message, DataWarning, stacklevel=2)
    return pd.concat([earlier[~replaced], later])
