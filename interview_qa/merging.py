"""Several corpora as one, where the user's rows outrank the built-in ones."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from corpora.labels import label_key
from corpora.named import INTERVIEW, OFF_TOPIC, is_named
from corpora.options import ReadOptions
from corpora.reader import read_table
from interview_qa.categorizer import Categorizer
from interview_qa.copies import fingerprints
from interview_qa.errors import DataWarning


@dataclass(frozen=True)
class Merged:
    """Indexed by row number; with several sources, as "mine.csv:12"."""

    questions: "pd.Series[str]"
    categories: "pd.Series[str]"


def merge_corpora(sources: Sequence[str], options: ReadOptions) -> Merged:
    """Named corpora come first. Where labels conflict, a later source's wins."""
    ordered = sorted(sources, key=lambda source: not is_named(source))
    merged = reduce(_overlay, [_read(source, options, len(sources) > 1) for source in ordered])
    return Merged(merged["question"], merged["category"])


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
    old = zip(prints[replaced], map(label_key, earlier["category"][replaced]), strict=True)
    if n_changed := sum(pair not in agreed for pair in old):
        message = (
            f"The later corpus's label replaced an earlier one for {n_changed:,} of the questions."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return pd.concat([earlier[~replaced], later])
