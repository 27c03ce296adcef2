"""Train a model on files, as the `train` command does."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from corpora.datasets.named import INTERVIEW, OFF_TOPIC
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.files.descriptions import read_descriptions
from interview_qa.files.merging import Merged, Watcher, merge_corpora, note_conflicts
from interview_qa.interviews.reading import read_tables
from interview_qa.routing.guidance import GUIDANCE
from interview_qa.storage.container import Location

Sources = Location | Sequence[Location]

_BUILT_IN = frozenset(map(label_key, GUIDANCE))
_LEARNT_NOTHING = 0.5  # held-out recall
_TEACHING_SHARE = 0.7  # of the work of distilling


def train_from_files(
    *corpora: Location,
    off_topic: Sources = (),
    unlabelled: Sources = (),
    descriptions: Location | Mapping[str, str | None] | None = None,
    distil: bool = False,
    progress: Callable[[float], object] = lambda share: None,
    watch: Watcher = iter,
    **options: Any,
) -> Categorizer:
    """Train on files and named corpora, as in `train_from_files("interview", "mine.csv")`.

    Where a question has two labels, files outrank named corpora, and later files earlier ones.
    `off_topic`, `unlabelled` and `descriptions` name files. With `descriptions` or `distil`, the
    preset is "accurate" unless given, and the corpora's unlabelled rows count as `unlabelled`.
    Further options are those of `read_corpus` and `Categorizer.train`.
    """
    names = options.keys() & {field.name for field in fields(ReadOptions)}
    reading = ReadOptions(**{name: options.pop(name) for name in names})
    if isinstance(descriptions, str | os.PathLike):
        descriptions = read_descriptions(descriptions)
    if not (corpora or descriptions):
        raise InputError(
            "Give a corpus of labelled questions, or `descriptions` of the categories."
        )
    sorts = bool(descriptions or distil)
    options["preset"] = options.get("preset") or ("accurate" if sorts else "fast")
    if distil and options["preset"] != "accurate":
        raise InputError(
            "With `distil` an accurate model teaches a fast one, so leave `preset` out."
        )

    others, refused = questions_in(unlabelled, watch), questions_in(off_topic, watch)
    questions: Iterable[object] = []
    categories: Iterable[object] = []
    if corpora:
        corpus = merge_corpora(corpora, reading, need_labels=not sorts, watch=watch)
        if sorts:
            labelled = [labels is not None for labels in corpus.labels()]
            others += corpus.questions[[not flag for flag in labelled]].tolist()
            corpus = corpus.take(labelled)
        note_conflicts(corpus)
        questions, categories = corpus.questions, corpus.categories
        refused += built_in_off_topic(corpora, corpus)
    if distil and not others:
        raise InputError("`distil` needs questions to teach with. Name a file with `unlabelled`.")

    share = _TEACHING_SHARE if distil else 1.0
    categorizer = Categorizer.train(
        questions,
        categories,
        off_topic=refused,
        unlabelled=others if descriptions or not distil else (),
        descriptions=descriptions,
        progress=lambda done: progress(share * done),
        **options,
    )
    if INTERVIEW in corpora:
        _note_overlap(categorizer, corpus)
    if distil:
        everything = [*questions, *others, *refused]
        return categorizer.distil(
            everything,
            min_recall=options.get("min_recall"),
            progress=lambda done: progress(share + (1 - share) * done),
        )
    return categorizer


def questions_in(sources: Sources, watch: Watcher = iter) -> list[str]:
    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    tables = watch(read_tables(listed, ReadOptions())) if listed else ()
    return [question for table in tables for question in table.questions()]


def built_in_off_topic(sources: Sequence[Location], corpus: Merged) -> list[str]:
    """The interview corpus's off-topic examples, less any that the user's new categories claim."""
    if INTERVIEW not in sources:
        return []
    (table,) = read_tables([INTERVIEW], ReadOptions(split=OFF_TOPIC))
    examples = table.questions().tolist()
    labels = {name for own in set(corpus.labels()) for name in own or ()}
    if labels <= _BUILT_IN:
        return examples
    with warnings.catch_warnings(action="ignore"):  # the real training gives the same ones
        model = Categorizer.train(corpus.questions, corpus.categories).with_threshold(0.45)
    return [
        guess.question
        for guess in model.predictions(examples)
        if guess.abstain_reason or label_key(guess.category or "") in _BUILT_IN
    ]


def _note_overlap(categorizer: Categorizer, corpus: Merged) -> None:
    """Hundreds of built-in rows outvote a few of the user's that say the same."""
    record, lost = categorizer.record, []
    counts = zip(record.held_out_correct, record.held_out_support, strict=True)
    labels = corpus.labels()
    for name, (correct, held) in zip(categorizer.categories, counts, strict=True):
        if label_key(name) not in _BUILT_IN and correct < _LEARNT_NOTHING * held:
            own = [any(categorizer.find_category(n) == name for n in row or ()) for row in labels]
            rivals = Categorizer.load().classify_many(corpus.questions[own])["predicted_category"]
            lost.append(f"{name} ({correct} of {held} found; it reads as {rivals.mode()[0]})")
    if lost:
        warnings.warn(
            f"These new categories overlap built-in ones, and learnt little: {first_few(lost)}. "
            "If they are another way of sorting the same questions, leave out the interview "
            "corpus and train a model of their own, with `descriptions` if rows are few. "
            "Otherwise add rows, or set `min_recall`.",
            DataWarning,
            stacklevel=3,
        )
