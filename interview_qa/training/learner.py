"""Everything that a model learns from, featurized once, and fitted without any chosen rows."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from featurizers.embedding import DEFAULT_ENCODER, Encoder
from featurizers.engine.kernels import Ints, expect_work
from interview_qa.inputs import as_list
from interview_qa.model.categories import Categories
from interview_qa.model.sentence_check import parts_of
from interview_qa.model.stage import Scored, Stage
from interview_qa.training.examples import Examples
from interview_qa.training.fitting import fit_stages, plan_stages
from interview_qa.training.guessing import Guesser
from interview_qa.training.recipe import Recipe, further_texts
from interview_qa.training.training_set import LabelledRows, Targets, flags_of, members_of

_SCARCE = 50  # rows a category
# Guessed rows make a category up to this many, and each labelled row stands in for some.
_ENOUGH_GUESSED, _WORTH_OF_A_LABEL = 150, 15
_NEAR = 3.0  # a score's distance from winning
_EMBEDDING_SHARE = 0.7  # of the work, usually


class Learner:
    """Its rows are the labelled ones, then off-topic ones, clauses, descriptions and unlabelled."""

    def __init__(
        self,
        labelled: LabelledRows,
        recipe: Recipe,
        n_fits: int,
        progress: Callable[[float], object],
    ) -> None:
        expect_work()
        self._several, self._seed = labelled.multi_label, int(recipe.seed)
        self.off_topic = further_texts(recipe.off_topic, labelled.questions)
        self.categories = categories = recipe.categories(
            labelled.categories, has_off_topic=bool(self.off_topic) and not self._several
        )
        self.questions = labelled.questions + self.off_topic
        self.scarce = len(self.questions) < _SCARCE * len(categories)
        further = [len(categories)] * len(self.off_topic) + categories.columns(recipe.descriptions)
        clauses, owners = _alarming_clauses(labelled, recipe, categories)
        of_off_topic, of_descriptions = np.split(
            self._targets(np.array(further, np.int64)), [len(self.off_topic)]
        )
        self.y = np.concatenate([labelled.y, of_off_topic, labelled.y[owners], of_descriptions])
        self._owners = np.arange(len(self.y))  # a clause is held out with its question
        self._owners[len(self.questions) :][: len(owners)] = owners
        self.unlabelled = further_texts(
            [*labelled.to_sort, *as_list(recipe.unlabelled)], self.questions
        )
        to_sort = self.unlabelled if recipe.descriptions else []
        texts = [*self.questions, *clauses, *recipe.descriptions.values(), *to_sort]

        encoder = None
        if recipe.preset == "accurate":
            encoder = Encoder(str(recipe.encoder or DEFAULT_ENCODER))
        self.plans = plan_stages(embedded=bool(encoder), scarce=self.scarce, several=self._several)
        middle = _EMBEDDING_SHARE if encoder else 0.0
        n_passes = n_fits * sum(plan.settings.iterations for plan in self.plans)
        self._advance = _stepping(progress, middle, 1.0, n_passes)
        self._examples = Examples.of(
            texts,
            recipe.language,
            recipe.featurizers,
            encoder,
            scarce=self.scarce,
            advance=_stepping(progress, 0.0, middle, len(texts)),
        )
        _, descriptions, unlabelled = np.split(
            range(len(texts)), [len(self.y) - len(of_descriptions), len(self.y)]
        )
        self._guesser = Guesser(self._examples, descriptions, unlabelled) if to_sort else None

    def fit(self, without: Ints | None = None) -> list[Stage]:
        rows = np.flatnonzero(~np.isin(self._owners, [] if without is None else without))
        y = self.y[rows]
        if self._guesser:
            members = members_of(y, self.categories.n_columns)
            wanted = _ENOUGH_GUESSED - _WORTH_OF_A_LABEL * (members.sum(axis=0).astype(int) - 1)
            guessed, labels = self._guesser.guess(rows, members, wanted)
            rows, y = np.append(rows, guessed), np.concatenate([y, self._targets(labels)])
        return fit_stages(
            self._examples, rows, y, self.categories, self.plans, self._seed, self._advance
        )

    def score(self, stages: list[Stage], rows: Ints) -> list[Scored]:
        """Each stage's scores for these rows, by the same path as any later question."""
        texts, blocks = [self.questions[row] for row in rows], self._examples.blocks_at(rows)
        return [stage.score(texts, blocks) for stage in stages]

    def _targets(self, columns: Ints) -> Targets:
        return flags_of(columns, len(self.categories)) if self._several else columns


def _alarming_clauses(
    labelled: LabelledRows, recipe: Recipe, categories: Categories
) -> tuple[list[str], Ints]:
    """Clauses of other questions that come near an overriding category, and their rows.

    The sentence check shows a model clauses, so it must learn which of them are harmless.
    """
    columns = categories.columns(categories.overriding)
    harmless = np.flatnonzero(members_of(labelled.y, len(categories))[:, columns].sum(axis=1) == 0)
    if not (columns and len(harmless)):
        return [], np.empty(0, np.int64)
    plain = replace(recipe, preset="fast", encoder=None, overriding=(), off_topic=(), unlabelled=())
    (stage,) = Learner(labelled, plain, 1, lambda share: None).fit()
    language = stage.vectorizer.tokenizer.language.code
    owners = {
        clause: row for row in harmless for clause in parts_of(labelled.questions[row], language)
    }
    clauses = further_texts(list(owners), labelled.questions)
    scores = stage.score(clauses).scores
    rivals = 0 if labelled.multi_label else scores.max(axis=1)
    near = np.flatnonzero(scores[:, columns].max(axis=1) > rivals - _NEAR)
    return [clauses[i] for i in near], np.array([owners[clauses[i]] for i in near], np.int64)


def _stepping(
    progress: Callable[[float], object], start: float, stop: float, n_steps: int
) -> Callable[[], object]:
    steps = itertools.count(1)
    return lambda: progress(start + (stop - start) * next(steps) / n_steps)
