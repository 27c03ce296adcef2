"""Reply from the user's own bank of questions and answers."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from corpora.columns import ANSWER
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from featurizers.text import has_words
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.labelling.given import given_labels
from interview_qa.labelling.matching import Matcher
from interview_qa.prediction import Prediction
from interview_qa.routing.guidance import Guidance, guide
from interview_qa.routing.router import Router
from interview_qa.storage.container import Location
from interview_qa.training.copies import fingerprints

_SAME_CATEGORY_BONUS = 0.05


@dataclass(frozen=True)
class Answer:
    """A stored answer, the question that it was stored under, and how alike the two are, to 1."""

    text: str
    matched_question: str
    similarity: float

    def __str__(self) -> str:
        return self.text


class AnswerBank:
    """Finds the stored question that asks the same as a new one.

    It matches by meaning if the categorizer has an encoder, and else by words. Where several stored
    questions match, those labelled with the predicted category are preferred.
    """

    def __init__(
        self,
        categorizer: Categorizer,
        questions: Iterable[object],
        answers: Iterable[object],
        categories: Iterable[object] | None = None,
    ) -> None:
        self.categorizer = categorizer
        texts, replies = as_texts(as_list(questions)), as_texts(as_list(answers))
        given = [None] * len(texts) if categories is None else as_list(categories)
        if not len(texts) == len(replies) == len(given):
            raise InputError("Questions, answers and categories must be equally many.")
        usable = [has_words(q) and bool(a.strip()) for q, a in zip(texts, replies, strict=True)]
        if not any(usable):
            raise InputError("No row has both a question and an answer.")
        if not all(usable):
            names = range(len(texts)) if (index := index_of(questions)) is None else index
            unusable = [name for name, kept in zip(names, usable, strict=True) if not kept]
            message = f"Left out for lack of a question or an answer: {first_few(unusable, 'row')}."
            warnings.warn(message, DataWarning, stacklevel=2)
        self._questions, self._answers, self._labels = texts, replies, given_labels(given)
        copies: dict[int, list[int]] = {}
        for row, fingerprint in enumerate(fingerprints(texts).tolist()):
            if usable[row]:
                copies.setdefault(fingerprint, []).append(row)
        self._copies = list(copies.values())
        distinct = [texts[rows[0]] for rows in self._copies]
        self._matcher = Matcher(distinct, categorizer.encoder, categorizer.language)

    @classmethod
    def read(
        cls,
        categorizer: Categorizer,
        source: Location,
        *,
        answer_column: str | None = None,
        **read_options: Any,
    ) -> "AnswerBank":
        """From a table with a column of answers, or a guide with answers beneath its questions.

        The options are those of `read_corpus`.
        """
        from corpora.joining import join
        from interview_qa.interviews.reading import read_tables

        table = join(read_tables([source], ReadOptions(**read_options)))
        categories = table.categories() if table.has_categories() else None
        return cls(categorizer, table.questions(), table.column(ANSWER, answer_column), categories)

    def find(self, prediction: Prediction) -> Answer | None:
        """The answer to the prediction's question, if one is stored."""
        if prediction.abstain_reason == "too_long":
            return None
        matches = self._matcher.matches(prediction.question)
        found = {row: value for one, value in sorted(matches.items()) for row in self._copies[one]}
        if not found:
            return None
        category = "" if prediction.abstain_reason else label_key(prediction.category or "")

        def rank(row: int) -> tuple[bool, float]:
            bonus = _SAME_CATEGORY_BONUS * (category in self._labels.get(row, ()))
            return self._questions[row] == prediction.question, found[row] + bonus

        best = max(found, key=rank)
        return Answer(self._answers[best].strip(), self._questions[best], round(found[best], 3))

    def __call__(self, prediction: Prediction) -> Answer | Guidance:
        """As a handler: the closest answer, or else the category's guidance."""
        return self.find(prediction) or guide(prediction)


def answering_router(bank: AnswerBank) -> Router:
    """The bank is asked even when the model abstains, since it may know more than the model."""
    return Router(bank.categorizer, fallback=bank)
