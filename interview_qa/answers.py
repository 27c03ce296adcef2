"""Reply from the user's own bank of questions and answers."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from corpora.columns import ANSWER
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from interview_qa.categorizer import Categorizer
from interview_qa.container import Location
from interview_qa.errors import DataWarning, InputError
from interview_qa.guidance import Guidance, guide
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.prediction import Prediction
from interview_qa.router import Router

_CLOSE = 0.7
_SAME_CATEGORY_BONUS = 0.15

_ENDING = re.compile(r"(?<=\w{3})(ations?|ing|ed|ies|es|e|y|(?<!s)s)$")
_STEM_LETTERS = 8
# Words that change how a question is put, and not what it asks.
_FILLER_WORDS = """a an the is are 's do does can could would you your me us i my to of about please
    tell describe explain give say just so well exactly actually really bit little greatest biggest
    main like want"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_NEGATIONS = frozenset({"not", "n't", "never", "no", "least", "without"})


@dataclass(frozen=True)
class Answer:
    text: str
    matched_question: str
    similarity: float

    def __str__(self) -> str:
        return self.text


class AnswerBank:
    """Finds the stored question that shares most of a question's words, weighted by rarity.

    Shared words are divided by all the words of both, so a pair that differs in its one telling
    word, such as strength and weakness, is no match.
    """

    def __init__(
        self,
        categorizer: Categorizer,
        questions: Iterable[object],
        answers: Iterable[object],
        categories: Iterable[object] | None = None,
    ) -> None:
        self.categorizer = categorizer
        self._questions, self._answers = as_texts(as_list(questions)), as_texts(as_list(answers))
        given = [""] * len(self._answers) if categories is None else as_texts(as_list(categories))
        if not len(self._questions) == len(self._answers) == len(given):
            raise InputError("Questions, answers and categories must be equally many.")
        known = {label_key(name): name for name in categorizer.categories}
        self._categories = [
            known.get(label_key(label), prediction.category)
            for label, prediction in zip(
                given, categorizer.predictions(self._questions), strict=True
            )
        ]
        self._stems = list(map(self._weigh, self._questions))
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        unusable = []
        for row, (stems, answer) in enumerate(zip(self._stems, self._answers, strict=True)):
            if not (stems and answer.strip()):
                unusable.append(row if (index := index_of(questions)) is None else index[row])
                continue
            for stem in stems:
                self._rows_with[stem].append(row)
        if not self._rows_with:
            raise InputError("No row has both a question and an answer.")
        if unusable:
            message = f"Left out for lack of a question or an answer: {first_few(unusable, 'row')}."
            warnings.warn(message, DataWarning, stacklevel=2)

    @classmethod
    def read(
        cls,
        categorizer: Categorizer,
        source: Location,
        *,
        answer_column: str | None = None,
        **read_options: str | None,
    ) -> "AnswerBank":
        """From any file that `read_corpus` reads, with the same options."""
        from corpora.reader import read_table

        table = read_table(source, ReadOptions(**read_options))
        categories = table.categories() if table.has_categories() else None
        return cls(categorizer, table.questions(), table.column(ANSWER, answer_column), categories)

    def find(self, prediction: Prediction) -> Answer | None:
        stems = self._weigh(prediction.question) if prediction.abstain_reason != "too_long" else {}
        shared: dict[int, float] = defaultdict(float)
        for stem, share in stems.items():
            for row in self._rows_with.get(stem, ()):
                shared[row] += share
        best, best_rank = None, _CLOSE
        for row, share in shared.items():
            stored = self._stems[row]
            if share + _SAME_CATEGORY_BONUS < _CLOSE or ("not" in stems) != ("not" in stored):
                continue
            similarity = 1 / (1 / share + 1 / sum(stored.get(stem, 0) for stem in stems) - 1)
            same = (
                prediction.abstain_reason is None and self._categories[row] == prediction.category
            )
            identical = self._questions[row] == prediction.question
            rank = (
                similarity
                + _SAME_CATEGORY_BONUS * same
                + (stems.keys() == stored.keys())
                + identical
            )
            if rank > best_rank:
                best_rank = rank
                best = Answer(self._answers[row], self._questions[row], round(similarity, 3))
        return best

    def __call__(self, prediction: Prediction) -> Answer | Guidance:
        """As a handler: the closest answer, or else the category's guidance."""
        return self.find(prediction) or guide(prediction)

    def _weigh(self, question: str) -> dict[str, float]:
        """Each stem's share of the question."""
        rarities = self.categorizer.word_rarities(question)
        telling = {word: r for word, r in rarities.items() if word not in _FILLERS} or rarities
        stems = {_stem(word): rarity**2 for word, rarity in telling.items()}
        total = sum(stems.values())
        return {stem: weight / total for stem, weight in stems.items()}


def _stem(word: str) -> str:
    if word in _NEGATIONS:
        return "not"
    return _ENDING.sub("", word)[:_STEM_LETTERS] if word.isalpha() else word


def answering_router(bank: AnswerBank) -> Router:
    """The bank is asked even when the model abstains, since it may know more than the model."""
    return Router(bank.categorizer, fallback=bank)
