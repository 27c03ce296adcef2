"""Same question, other words: the one matcher behind duplicates, the audit and stored answers.

An index proposes a few stored questions, by words and, with an encoder, by meaning. Those that
are close enough match, unless `contrasts.differ` finds a detail that makes them another question.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations

from featurizers.embedding import Encoder
from interview_qa.labelling.contrasts import differ, own_topics
from interview_qa.labelling.meaning import meanings
from interview_qa.labelling.neighbours import nearest, neighbours
from interview_qa.labelling.wording import STAND_INS, Wording

Matches = dict[int, float]  # a stored question's position, and its similarity

# By words, one question may add topics that hold less than this share of its weight.
_MOST_ADDED = 0.2
_MOST_PROPOSED = 16  # for one set of topics
_STAND_INS = frozenset().union(*STAND_INS.values())

# By meaning, the limits are distances: 1 less the cosine.
_FARTHEST = 0.35
_IF_EDITED, _IF_RECAST = 0.22, 0.4  # times the share of topics that changed
_OF_THE_CROWD, _CROWD_RANK, _CLOSE_IN_ANY_CROWD = 0.45, 5, 0.06
_NEIGHBOURS = 10
_LONGEST_READ = 400  # characters; the encoder sees only the start of a longer text


class Matcher:
    """Finds which of some distinct questions ask the same as another."""

    def __init__(self, questions: Sequence[str], encoder: Encoder | None, language: str) -> None:
        self._questions, self._encoder, self._language = questions, encoder, language
        self.wordings = [Wording.of(question, language) for question in questions]
        self._vectors = meanings(questions, encoder) if encoder else None
        self._frequencies = Counter(chain.from_iterable(one.topics for one in self.wordings))
        self._by_topics: dict[int, list[int]] = defaultdict(list)
        for row, wording in enumerate(self.wordings):
            self._by_topics[_key(wording.topics)].append(row)

    def matches(self, question: str) -> Matches:
        """The stored questions that ask the same as this one."""
        asked = Wording.of(question, self._language)
        longer = self._by_shortening.get(_key(asked.topics), [])
        found = self._by_words(asked, longer)
        if self._encoder and self._vectors is not None:
            rows, cosines = nearest(meanings([question], self._encoder), self._vectors, _NEIGHBOURS)
            near = dict(zip(rows[0].tolist(), cosines[0].tolist(), strict=True))
            found = self._by_meaning(question, asked, near) | found
        return found

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """Stored questions that ask the same, with their similarity. A pair may come twice."""
        if self._vectors is not None:
            rows, cosines = neighbours(self._vectors, _NEIGHBOURS + 1)
        for row, wording in enumerate(self.wordings):
            found = self._by_words(wording, [], but=row)
            if self._vectors is not None:
                near = dict(zip(rows[row].tolist(), cosines[row].tolist(), strict=True))
                near.pop(row, None)
                found = self._by_meaning(self._questions[row], wording, near) | found
            yield from ((row, other, similarity) for other, similarity in found.items())

    def _by_words(self, asked: Wording, longer: list[int], but: int = -1) -> Matches:
        """Words cannot tell a synonym from "weakness" for "strength", so none may be replaced."""
        keys = [_key(asked.topics), *self._shortenings(asked)]
        found = {}
        for rows in [longer, *filter(None, map(self._by_topics.get, keys))]:
            for row in rows[:_MOST_PROPOSED]:
                if row == but or not asked.topics:
                    continue
                stored = self.wordings[row]
                mine, theirs = own_topics(asked, stored), own_topics(stored, asked)
                added = self._weight(mine | theirs) / self._weight(asked.topics | stored.topics)
                close = added == 0 or (self._may_add and added < _MOST_ADDED)
                if close and not (mine and theirs) and not differ(asked, stored):
                    found[row] = 1 - added
        return found

    def _by_meaning(self, question: str, asked: Wording, near: Matches) -> Matches:
        """`near` holds the nearest questions' cosines, in order."""
        cosines = list(near.values())
        crowd = cosines[_CROWD_RANK - 1] if len(cosines) >= _CROWD_RANK else 0
        reach = min(max(_OF_THE_CROWD * (1 - crowd), _CLOSE_IN_ANY_CROWD), _FARTHEST)
        return {
            row: min(cosine, 1)
            for row, cosine in near.items()
            if 1 - cosine <= reach
            and 1 - cosine <= self._allowance(asked, self.wordings[row])
            and self._legible(question)
            and self._legible(self._questions[row])
            and not differ(asked, self.wordings[row])
        }

    def _allowance(self, one: Wording, other: Wording) -> float:
        """How far apart two rewordings may lie.

        Shared words pull any two questions together, so the more they share, the closer they must
        be. Swapping one word, or only adding some, is the usual way to ask something else.
        """
        fewer, changed = sorted([len(own_topics(one, other)), len(own_topics(other, one))])
        if not changed:
            return _FARTHEST if one.topics else -1
        # The bank's own subject is left out, since the crowd allows for that.
        shared = math.fsum(
            1 - max(self._frequencies[topic] - 2, 0) / len(self.wordings)
            for topic in one.topics & other.topics
            if topic.isalpha()
        )
        share = changed / (changed + shared)
        return _IF_EDITED * share if changed == 1 or not fewer else _IF_RECAST * share**0.7

    def _legible(self, question: str) -> bool:
        """To an English encoder, all text in a script that it lacks looks alike."""
        latin = len(question.encode("ascii", "ignore")) > 0.8 * len(question)
        return len(question) <= _LONGEST_READ and (latin or self._language != "en")

    @property
    def _may_add(self) -> bool:
        """An encoder is the better judge of an added word, and elsewhere it may be a "not"."""
        return self._encoder is None and self._language == "en"

    def _shortenings(self, wording: Wording) -> list[int]:
        """The keys of a question without one or two of its lightest topics."""
        if not self._may_add:
            return []
        weights = {topic: self._weight([topic]) for topic in wording.topics}
        most, key = _MOST_ADDED * sum(weights.values()), _key(wording.topics)
        spare = wording.topics - wording.names - _STAND_INS
        light = sorted((weights[topic], topic) for topic in spare if weights[topic] < most)[:8]
        return [key - hash(topic) for _, topic in light] + [
            key - hash(first) - hash(second)
            for (one, first), (other, second) in combinations(light, 2)
            if one + other < most
        ]

    @cached_property
    def _by_shortening(self) -> dict[int, list[int]]:
        index = defaultdict(list)
        for row, wording in enumerate(self.wordings):
            for key in self._shortenings(wording):
                index[key].append(row)
        return index

    def _weight(self, topics: Iterable[str]) -> float:
        """Rarer topics weigh more."""
        size = len(self.wordings) + 1
        return math.fsum(1 + math.log(size / (1 + self._frequencies[topic])) for topic in topics)


def _key(topics: frozenset[str]) -> int:
    return sum(map(hash, topics - _STAND_INS))
