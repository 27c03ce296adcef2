"""Match questions that have the same topics, or nearly."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, combinations

from interview_qa.labelling.contrasts import differ, own_topics
from interview_qa.labelling.wording import STAND_INS, Wording

Matches = dict[int, float]  # a stored question's position, and its similarity

_MOST_ADDED = 0.2  # of a question's weight
_MOST_PROPOSED = 16  # stored questions for one set of topics
_MOST_PAIRED = 8  # light topics
_STAND_INS = frozenset().union(*STAND_INS.values())


class WordIndex:
    """Looks questions up by their set of topics, so the cost does not grow with the bank.

    Words cannot tell a synonym from "weakness" for "strength", so no topic may be replaced. If
    `may_add`, one question may have a light topic or two that the other lacks.
    """

    def __init__(self, wordings: Sequence[Wording], *, may_add: bool) -> None:
        self._wordings, self._may_add = wordings, may_add
        self.frequencies = Counter(chain.from_iterable(wording.topics for wording in wordings))
        self._unseen = 1 + math.log(1 + len(wordings))  # the rarer a topic, the more it weighs
        self._weights = {
            topic: self._unseen - math.log(1 + count) for topic, count in self.frequencies.items()
        }
        self._whole: dict[int, list[int]] = defaultdict(list)
        for row, wording in enumerate(wordings):
            if wording.topics:
                self._whole[_key(wording.topics)].append(row)

    def matches(self, asked: Wording) -> Matches:
        """The stored questions that ask the same."""
        # However many others have its topics, the question itself is always proposed.
        itself = [self._rows[asked]] if asked.topics and asked in self._rows else []
        longer = self._shortened.get(_key(asked.topics), [])[:_MOST_PROPOSED]
        return self._confirmed(asked, {*itself, *self._no_longer(asked), *longer})

    def matches_of(self, row: int) -> Matches:
        """As `matches` for a stored question. A longer match will find this one in its turn."""
        asked = self._wordings[row]
        return self._confirmed(asked, (other for other in self._no_longer(asked) if other != row))

    def _no_longer(self, asked: Wording) -> Iterable[int]:
        for key in (_key(asked.topics), *self._shortenings(asked)):
            if key in self._whole:
                yield from self._whole[key][:_MOST_PROPOSED]

    def _confirmed(self, asked: Wording, rows: Iterable[int]) -> Matches:
        found = {}
        for row in rows:
            stored = self._wordings[row]
            mine, theirs = own_topics(asked, stored), own_topics(stored, asked)
            added = self._total(mine | theirs) / self._total(asked.topics | stored.topics)
            close = added == 0 or (self._may_add and added < _MOST_ADDED and not (mine and theirs))
            if close and not differ(asked, stored):
                found[row] = 1 - added
        return found

    def _shortenings(self, wording: Wording) -> list[int]:
        """The keys of a question without one or two of its lightest topics."""
        if not self._may_add:
            return []
        most, key = _MOST_ADDED * self._total(wording.topics), _key(wording.topics)
        spare = wording.topics - wording.names - _STAND_INS
        light = sorted(
            (w, topic) for topic in spare if (w := self._weights.get(topic, self._unseen)) < most
        )
        return [key - hash(topic) for _, topic in light] + [
            key - hash(first) - hash(second)
            for (one, first), (other, second) in combinations(light[:_MOST_PAIRED], 2)
            if one + other < most
        ]

    @cached_property
    def _rows(self) -> dict[Wording, int]:
        return {wording: row for row, wording in enumerate(self._wordings)}

    @cached_property
    def _shortened(self) -> dict[int, list[int]]:
        index = defaultdict(list)
        for row, wording in enumerate(self._wordings):
            for key in self._shortenings(wording):
                index[key].append(row)
        return index

    def _total(self, topics: Iterable[str]) -> float:
        return math.fsum([self._weights.get(topic, self._unseen) for topic in topics])


def _key(topics: frozenset[str]) -> int:
    return sum(map(hash, topics - _STAND_INS))
