"""Same question, other words: the one matcher behind duplicates, the audit and stored answers.

An index proposes a few stored questions, by words and, with an encoder, by meaning too. Those that
are close enough match, unless `contrasts.differ` finds a detail that makes them another question.
"""

from collections.abc import Iterator, Sequence
from itertools import repeat

from featurizers.embedding import Encoder
from interview_qa.labelling.by_meaning import MeaningIndex
from interview_qa.labelling.by_words import Matches, WordIndex
from interview_qa.labelling.wording import Wording


class Matcher:
    """Finds which of some distinct questions ask the same as another."""

    def __init__(self, questions: Sequence[str], encoder: Encoder | None, language: str) -> None:
        self._language = language
        self.wordings = [Wording.of(question, language) for question in questions]
        # An encoder is the better judge of an added word. In another language it may be a "not".
        self._words = WordIndex(self.wordings, may_add=encoder is None and language == "en")
        self._meanings = encoder and MeaningIndex(
            questions, self.wordings, self._words.frequencies, encoder, language
        )

    def matches(self, question: str) -> Matches:
        """The stored questions that ask the same as this one."""
        asked = Wording.of(question, self._language)
        by_meaning = self._meanings.matches(question, asked) if self._meanings else {}
        return by_meaning | self._words.matches(asked)

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """Stored questions that ask the same, with their similarity. A pair may come twice."""
        by_meaning = self._meanings.matches_of_each() if self._meanings else repeat({})
        for row, found in zip(range(len(self.wordings)), by_meaning, strict=False):
            for other, similarity in (found | self._words.matches_of(row)).items():
                yield row, other, similarity
