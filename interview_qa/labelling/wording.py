"""Whether two questions ask the same thing, judged by their words alone."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import chain

from featurizers.grammar import grammar_of
from interview_qa.categorizer import Categorizer

_ENDING = re.compile(r"(?<=\w{3})(ations?|ing|ed|ies|es|e|y|(?<!s)s)$")
_STEM_LETTERS = 8
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")

# Words that change how a question is put, and not what it asks.
_FILLER_WORDS = """a an the is are 's do does can could would you your me us i my to of about please
    tell describe explain give say just so well exactly actually really bit little greatest biggest
    main like want able"""
# Words that turn a question round, however much else it shares with another.
_TURNING_WORDS = """not least before after over under more less fewer against lost denied failed
    refused hate dislike"""
_FILLERS, _TURNING = frozenset(_FILLER_WORDS.split()), frozenset(_TURNING_WORDS.split())
_SYNONYMS = {
    **dict.fromkeys(["n't", "never", "no", "without"], "not"),
    **dict.fromkeys(["here", "firm", "organisation", "organization"], "company"),
    **dict.fromkeys(["role", "position"], "job"),
    "require": "need",
}
_JOINERS = frozenset({"and", "or", "vs", "versus"})


@dataclass(frozen=True)
class Wording:
    shares: dict[str, float]  # each telling stem's share of the question, by rarity
    topics: frozenset[str]  # the stems that say what it is about
    turning: frozenset[str]
    order: list[str]  # all the stems, as they first occur

    @classmethod
    def of(cls, question: str, categorizer: Categorizer) -> "Wording":
        rarities = categorizer.word_rarities(question)
        stems = {word: _stem(word) for word in rarities}
        acronyms = [] if question.isupper() else _ACRONYM.findall(question)
        fillers = _FILLERS.difference(map(str.lower, acronyms))  # "the US" is not "us"
        telling = [word for word in rarities if word not in fillers] or list(rarities)
        weights = {stems[word]: rarities[word] ** 2 for word in telling}
        total, grammar = sum(weights.values()), _grammar_words(categorizer.language)
        return cls(
            {stem: weight / total for stem, weight in weights.items()},
            frozenset(stems[word] for word in telling if word not in grammar or word in _FILLERS),
            frozenset(stem for word, stem in stems.items() if word in _TURNING or stem == "not"),
            list(dict.fromkeys(stems.values())),
        )

    def similarity(self, other: "Wording") -> float:
        """The shared words, divided by all the words of both; 0 if they seem to differ in sense."""
        shared = self.shares.keys() & other.shares.keys()
        # Words alone cannot tell a synonym from "weakness" for "strength", or "UK" for "US".
        substituted = self.topics - other.topics and other.topics - self.topics
        if not shared or substituted or self.turning != other.turning or self._mirrors(other):
            return 0.0
        mine, theirs = (sum(one.shares[stem] for stem in sorted(shared)) for one in (self, other))
        return 1 / (1 / mine + 1 / theirs - 1)

    def _mirrors(self, other: "Wording") -> bool:
        """Whether two words change places round a third, as in "Java over Python"."""
        places = {stem: place for place, stem in enumerate(other.order)}
        shared = [stem for stem in self.order if stem in places and stem not in _JOINERS]
        there = [places[stem] for stem in shared]
        return any(
            max(there[:pivot]) > there[pivot] > min(there[pivot + 1 :])
            for pivot in range(1, len(there) - 1)
        )


def _stem(word: str) -> str:
    word = _SYNONYMS.get(word, word)
    return _ENDING.sub("", word)[:_STEM_LETTERS] if word.isalpha() else word


@cache
def _grammar_words(language: str) -> frozenset[str]:
    return frozenset(chain.from_iterable(grammar_of(language).values()))
