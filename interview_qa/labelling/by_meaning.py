"""Match questions that an encoder puts close together.

No one cosine parts rewordings from other questions. Opposites can lie at 0.9, rewordings at 0.7,
and in a bank on one subject everything is close. So each pair gets its own limit. All limits here
are distances: 1 less the cosine.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from featurizers.embedding import Encoder
from featurizers.engine.kernels import Floats
from interview_qa.labelling.by_words import Matches
from interview_qa.labelling.contrasts import differ, own_topics
from interview_qa.labelling.meaning import meanings
from interview_qa.labelling.neighbours import nearest, neighbours, unit
from interview_qa.labelling.wording import Wording, without, words_for

# A question put to a bank mostly has a match there. A question in a bank mostly has none.
_FARTHEST, _FARTHEST_WITHIN = 0.35, 0.22
# Times the share of topics that changed: one in the same sentence, one in another, or several.
_IF_EDITED, _IF_REFRAMED, _IF_RECAST = 0.22, 0.36, 0.4
_CROWD_RANK, _OF_THE_CROWD, _CLOSE_IN_ANY_CROWD = 5, 0.5, 0.15
_USUAL_CHANGE, _FOR_THE_CHANGE = 0.45, 0.35  # the cosine of the changed words, and its weight
_SUBJECT_SHARE, _WITHOUT_THE_SUBJECT = 1 / 3, 0.5
_NEIGHBOURS = 8
_LONGEST_READ = 400  # characters; the encoder sees only the start of a longer text


class MeaningIndex:
    """Holds the stored questions' vectors. `frequencies` counts the questions with each topic."""

    def __init__(
        self,
        questions: Sequence[str],
        wordings: Sequence[Wording],
        frequencies: Mapping[str, int],
        encoder: Encoder,
        language: str,
    ) -> None:
        self._questions, self._wordings, self._frequencies = questions, wordings, frequencies
        self._encoder, self._language = encoder, language
        least = max(len(questions) * _SUBJECT_SHARE, _CROWD_RANK)
        self._subject = frozenset(topic for topic, n in frequencies.items() if n >= least)
        self._vectors = self._embed(questions)

    def matches(self, question: str, asked: Wording) -> Matches:
        """The stored questions that ask the same."""
        rows, cosines = nearest(self._embed([question]), self._vectors, _NEIGHBOURS)
        near = dict(zip(rows[0].tolist(), cosines[0].tolist(), strict=True))
        return self._confirmed(question, asked, near, _FARTHEST)

    def matches_of_each(self) -> Iterator[Matches]:
        """For each stored question, the earlier ones that ask the same."""
        found = neighbours(self._vectors, _NEIGHBOURS + 1)
        for row, (rows, cosines) in enumerate(zip(*found, strict=True)):
            near = dict(zip(rows.tolist(), cosines.tolist(), strict=True))
            near.pop(row, None)
            question, asked = self._questions[row], self._wordings[row]
            yield self._confirmed(question, asked, near, _FARTHEST_WITHIN, before=row)

    def _embed(self, questions: Sequence[str]) -> Floats:
        """A subject that much of the bank names would drown the rest, so it is toned down."""
        vectors = meanings(questions, self._encoder)
        if not self._subject or self._language != "en":
            return vectors
        rest = [without(self._subject, question) for question in questions]
        return unit(vectors + _WITHOUT_THE_SUBJECT * meanings(rest, self._encoder))

    def _confirmed(
        self,
        question: str,
        asked: Wording,
        near: Matches,
        farthest: float,
        before: float = math.inf,
    ) -> Matches:
        """`near` holds the nearest questions' cosines, in order."""
        crowd = list(near.values())[_CROWD_RANK - 1] if len(near) >= _CROWD_RANK else 0
        return {
            row: min(cosine, 1)
            for row, cosine in near.items()
            if row < before
            and 1 - cosine <= farthest
            and self._is_same(question, asked, row, 1 - cosine, 1 - crowd)
        }

    def _is_same(
        self, question: str, asked: Wording, row: int, distance: float, room: float
    ) -> bool:
        """`room` is the distance to the crowd of other stored questions."""
        other, stored = self._questions[row], self._wordings[row]
        mine, theirs = own_topics(asked, stored), own_topics(stored, asked)
        if (
            distance > self._allowance(asked, stored, len(mine), len(theirs))
            or not (self._is_legible(question) and self._is_legible(other))
            or (mine & self._subject and theirs & self._subject)
            or differ(asked, stored)
        ):
            return False
        limit = _OF_THE_CROWD * room
        if mine and theirs and distance > _CLOSE_IN_ANY_CROWD:
            # In a rewording, the words that changed resemble each other too.
            these, those = (
                _meaning(words_for(topics, text), self._encoder)
                for topics, text in ((mine, question), (theirs, other))
            )
            limit += _FOR_THE_CHANGE * (float(these @ those) - _USUAL_CHANGE)
        return distance <= max(limit, _CLOSE_IN_ANY_CROWD)

    def _allowance(self, one: Wording, other: Wording, n_mine: int, n_theirs: int) -> float:
        """Shared words pull any two questions together, so the more, the closer they must be.

        Swapping one word, or only adding some, is the usual way to ask something else.
        """
        if not (changed := max(n_mine, n_theirs)):
            return _FARTHEST if one.topics else -1
        # The bank's own subject counts for little, since the crowd allows for that.
        kept = math.fsum(
            1 - max(self._frequencies[topic] - 2, 0) / len(self._wordings)
            for topic in one.topics & other.topics
            if topic.isalpha() or topic in one.formula
        )
        share = changed / (changed + kept)
        if changed > 1 and n_mine and n_theirs:
            return _IF_RECAST * math.pow(share, 0.7)
        small_changes = (set(one.order) ^ set(other.order)) - one.topics - other.topics
        return share * (_IF_REFRAMED if len(small_changes) > 1 else _IF_EDITED)

    def _is_legible(self, question: str) -> bool:
        """To an English encoder, all text in a script that it lacks looks alike."""
        latin = len(question.encode("ascii", "ignore")) > 0.8 * len(question)
        return len(question) <= _LONGEST_READ and (latin or self._language != "en")


@lru_cache(maxsize=2**12)
def _meaning(words: str, encoder: Encoder) -> Floats:
    vector: Floats = meanings([words], encoder)[0]
    return vector
