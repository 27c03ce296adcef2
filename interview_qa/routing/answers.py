"""Reply from the user's own bank of questions and answers."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from corpora.columns import ANSWER
from corpora.labels import first_few, label_key
from corpora.options import ReadOptions
from interview_qa.categorizer import Categorizer
from interview_qa.errors import DataWarning, InputError
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.labelling.wording import Wording
from interview_qa.prediction import Prediction
from interview_qa.routing.guidance import Guidance, guide
from interview_qa.routing.router import Router
from interview_qa.storage.container import Location

_CLOSE = 0.7
_SAME_CATEGORY_BONUS = 0.15


@dataclass(frozen=True)
class Answer:
    text: str
    matched_question: str
    similarity: float

    def __str__(self) -> str:
        return self.text


class AnswerBank:
    """Finds the stored question that shares most of a question's words, weighted by rarity."""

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
        self._wordings = [Wording.of(question, categorizer) for question in self._questions]
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        unusable = []
        for row, (wording, answer) in enumerate(zip(self._wordings, self._answers, strict=True)):
            if not (wording.shares and answer.strip()):
                unusable.append(row if (index := index_of(questions)) is None else index[row])
                continue
            for stem in wording.shares:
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
        if prediction.abstain_reason == "too_long":
            return None
        asked = Wording.of(prediction.question, self.categorizer)
        category = None if prediction.abstain_reason else prediction.category
        best, best_rank = None, _CLOSE
        for row in self._candidates(asked):
            question, stored = self._questions[row], self._wordings[row]
            if not (similarity := asked.similarity(stored)):
                continue
            same_category = self._categories[row] == category
            same_words = asked.shares.keys() == stored.shares.keys()
            identical = question == prediction.question
            rank = similarity + _SAME_CATEGORY_BONUS * same_category + same_words + identical
            if rank > best_rank:
                best_rank = rank
                best = Answer(self._answers[row].strip(), question, round(similarity, 3))
        return best

    def __call__(self, prediction: Prediction) -> Answer | Guidance:
        """As a handler: the closest answer, or else the category's guidance."""
        return self.find(prediction) or guide(prediction)

    def _candidates(self, asked: Wording) -> list[int]:
        """The rows that hold enough of the question's words to be close."""
        shared: dict[int, float] = defaultdict(float)
        for stem, share in asked.shares.items():
            for row in self._rows_with.get(stem, ()):
                shared[row] += share
        return [row for row, share in shared.items() if share + _SAME_CATEGORY_BONUS >= _CLOSE]


def answering_router(bank: AnswerBank) -> Router:
    """The bank is asked even when the model abstains, since it may know more than the model."""
    return Router(bank.categorizer, fallback=bank)
