"""Faults in a corpus, labelled or not."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from featurizers.embedding import DEFAULT_ENCODER
from featurizers.text import has_words
from interview_qa import look
from interview_qa.categorizer import DEFAULT_TARGET_PRECISION, Preset
from interview_qa.errors import InputError
from interview_qa.evaluation.suspects import find_suspects
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.labelling.duplicates import find_duplicates
from interview_qa.labelling.given import given_labels
from interview_qa.storage.container import Location
from interview_qa.training.copies import conflicts, copy_groups, fingerprints
from interview_qa.training.recipe import Recipe, described
from interview_qa.training.training_set import LabelledRows, flags_of

TINY = 10  # distinct questions
TITLES = {
    "conflicts": "Conflicting labels",
    "suspects": "Likely wrong labels",
    "duplicates": "Duplicates",
    "near_duplicates": "The same question in other words",
    "tiny_categories": "Tiny categories",
}


@dataclass(frozen=True, eq=False)
class Audit:
    """Five tables of faults.

    `row` and `rows` are labels from the index of the questions, or else their positions. A category
    is None for an unlabelled row, and a list in a multi-label corpus.
    """

    duplicates: pd.DataFrame  # question, category, rows: copies whose labels agree
    conflicts: pd.DataFrame  # question, categories, rows: copies whose labels do not
    tiny_categories: pd.DataFrame  # category, questions, rows
    suspects: pd.DataFrame  # row, question, category, suggested, odds; the likeliest first
    near_duplicates: pd.DataFrame  # questions, categories, rows: one of each for each member
    groups: "pd.Series[int]"  # as from `find_duplicates`

    def to_dict(self) -> dict[str, Any]:
        """Each table as a list of records, fit for JSON."""
        return {name: getattr(self, name).to_dict("records") for name in TITLES}

    def __repr__(self) -> str:
        counts = ", ".join(f"{name} {len(getattr(self, name)):,}" for name in TITLES)
        return f"<Audit of {look.counted(len(self.groups), 'row')}: {counts}>"

    def _repr_html_(self) -> str:
        return look.tables({title: getattr(self, name) for name, title in TITLES.items()})


def audit(
    questions: Iterable[object],
    categories: Iterable[object] | None = None,
    *,
    preset: Preset = "fast",
    encoder: Location | None = None,
    language: str = "en",
    seed: int = 0,
    progress: Callable[[float], object] = lambda share: None,
    **train_options: Any,
) -> Audit:
    """Find copies, rewordings and, among any labels, conflicts, suspects and tiny categories.

    A label is suspect if a model that has not seen the row finds another far likelier. The options
    are those of `Categorizer.train`. The accurate preset also finds rewordings by meaning.
    """
    options = {"target_precision": DEFAULT_TARGET_PRECISION, **train_options}
    options["descriptions"] = described(options.get("descriptions", ()))
    options["min_recall"] = options.get("min_recall") or {}
    recipe = Recipe(preset=preset, encoder=encoder, language=language, seed=seed, **options)
    corpus = _Corpus(questions, categories, list(recipe.descriptions))
    source = (encoder or DEFAULT_ENCODER) if preset == "accurate" else None
    groups = find_duplicates(corpus.texts, encoder=source, language=language)
    suspects = find_suspects(corpus.labelled, recipe, progress) if corpus.labelled else []
    progress(1.0)
    duplicates, conflicting = corpus.copies()
    return Audit(
        _table(duplicates, "question category rows"),
        _table(conflicting, "question categories rows"),
        _table(corpus.tiny_categories(), "category questions rows"),
        _table(
            [
                (corpus.names[row], corpus.texts[row], corpus.labels[row], suggested, odds)
                for row, suggested, odds in suspects
            ],
            "row question category suggested odds",
        ),
        _table(corpus.rewordings(groups), "questions categories rows"),
        groups.set_axis(corpus.names),
    )


Findings = list[tuple[Any, ...]]


class _Corpus:
    """Every row's question, name and label."""

    def __init__(
        self, questions: Iterable[object], categories: Iterable[object] | None, named: list[str]
    ) -> None:
        self.texts = as_texts(as_list(questions))
        if not any(map(has_words, self.texts)):
            raise InputError("No row has a question.")
        index = index_of(questions)
        self.names = list(range(len(self.texts))) if index is None else index.tolist()
        self.labels: list[Any] = [None] * len(self.texts)
        self.labelled = None
        given = self.labels if categories is None else as_list(categories)
        if len(given) != len(self.texts) or given_labels(given):
            self.labelled = LabelledRows.of(
                self.texts if index is None else questions, given, named
            )
            names = np.array(self.labelled.categories, object)
            for position, y in zip(self.labelled.positions, self.labelled.y, strict=True):
                self.labels[position] = names[y].tolist() if self.labelled.multi_label else names[y]

    def copies(self) -> tuple[Findings, Findings]:
        """The groups of copies whose labels agree, and those whose labels conflict."""
        rows = self.labelled.positions if self.labelled else []
        found = conflicts([self.texts[r] for r in rows], [repr(self.labels[r]) for r in rows])
        disputed = {rows[group[0]] for group in found}
        duplicates, conflicting = [], []
        for group in copy_groups(self.texts):
            (question, *_), labels, names = self._at(group)
            if not disputed.isdisjoint(group):
                conflicting.append((question, labels, names))
            elif has_words(question):
                label = next((label for label in labels if label is not None), None)
                duplicates.append((question, label, names))
        return duplicates, conflicting

    def rewordings(self, groups: "pd.Series[int]") -> Findings:
        """The groups that hold more than copies."""
        shared = groups[groups.duplicated(keep=False)]
        members = (shared.index[rows].tolist() for rows in shared.groupby(shared).indices.values())
        found = map(self._at, members)
        return [group for group in found if len(set(fingerprints(group[0]))) > 1]

    def tiny_categories(self) -> Findings:
        """The smallest first."""
        if not (labelled := self.labelled):
            return []
        prints, positions = fingerprints(labelled.questions), np.array(labelled.positions)
        members = flags_of(labelled.y, len(labelled.categories)).T
        tiny = [
            (name, size, self._at(positions[flags].tolist())[2])
            for name, flags in zip(labelled.categories, members, strict=True)
            if (size := len(np.unique(prints[flags]))) < TINY
        ]
        return sorted(tiny, key=lambda found: found[1])

    def _at(self, rows: list[int]) -> tuple[list[Any], ...]:
        columns: list[list[Any]] = [self.texts, self.labels, self.names]
        return tuple([column[row] for row in rows] for column in columns)


def _table(findings: Findings, columns: str) -> pd.DataFrame:
    """A missing label stays None, where a column of text would make it NaN."""
    table = pd.DataFrame(findings, columns=columns.split(), dtype=object)
    for name in table.columns.difference(["category"]):
        table[name] = table[name].infer_objects()
    return table
