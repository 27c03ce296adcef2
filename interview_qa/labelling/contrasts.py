"""When two questions ask different things, however alike they look."""

from collections.abc import Container
from itertools import product

from interview_qa.labelling import english
from interview_qa.labelling.wording import STAND_INS, Wording, stem

_UNORDERED = frozenset(map(stem, ["and", "or", "a", "an", "the", *english.AUXILIARIES]))
_TURNING = frozenset(map(stem, english.SLIGHT_TURNS))
_ONE_WAY = frozenset({"to", "over", "than"})


def _pairs(lines: str) -> frozenset[tuple[str, ...]]:
    sides = [[map(stem, side.split(",")) for side in line.split("/")] for line in lines.split()]
    return frozenset(pair[::way] for line in sides for pair in product(*line) for way in (1, -1))


def _unlike(kinds: dict[str, str]) -> set[tuple[str, ...]]:
    return {(stem(a), stem(b)) for a, b in product(kinds, kinds) if kinds[a] != kinds[b]}


_OPPOSITES = _pairs(english.OPPOSITES) | _unlike(english.ASKS)
_OPPOSITE_SMALL_WORDS = _pairs(english.OPPOSITE_SMALL_WORDS) | _unlike(english.SPEAKERS)
_OPPOSITE_VERBS = _pairs(english.OPPOSITE_VERBS)


def own_topics(one: Wording, other: Wording) -> frozenset[str]:
    """The topics that the other lacks. The "reason" of "what reason" is the other's "why"."""
    own = one.topics - other.topics
    if "what" in one.asks and "what" not in other.asks:
        return own.difference(*(STAND_INS.get(kind, ()) for kind in other.asks))
    return own


def differ(one: Wording, other: Wording) -> bool:
    """Whether a wh-word, speaker, negation, number, operator or name changes, or a word turns."""
    if one.turns != other.turns or _formula(one, other) != _formula(other, one):
        return True
    if one.speaker and other.speaker and one.speaker != other.speaker:
        return True
    if one.names - other.topics and other.names - one.topics:
        return True
    reworded = bool(own_topics(one, other) and own_topics(other, one))
    recast = reworded and (_what_for_how(one, other) or _what_for_how(other, one))
    if not (one.asks & other.asks or recast):
        return True
    words, other_words = set(one.order), set(other.order)
    changes = list(product(words - other_words, other_words - words))
    if any(change in _OPPOSITES or _one_root(*change) for change in changes):
        return True
    if reworded:
        return _mirrored(one, other, one.topics | _ONE_WAY, _ONE_WAY)
    # With the same topics, only the small words and the order can make a difference.
    return (
        {one.past, other.past} == {True, False}
        or not _TURNING.isdisjoint(words ^ other_words)
        or not _OPPOSITE_SMALL_WORDS.isdisjoint(changes)
        or (one.asks == {"whether"} == other.asks and not _OPPOSITE_VERBS.isdisjoint(changes))
        or _mirrored(one, other, words - _UNORDERED, words)
        or _role_of_you(one) * _role_of_you(other) < 0
    )


def _formula(one: Wording, other: Wording) -> list[str]:
    """A number may be part of a name, as where the other question has "Form-16" for "form 16"."""
    return [mark for mark in one.formula if mark not in other.names]


def _what_for_how(one: Wording, other: Wording) -> bool:
    """In other words, a how-question becomes a what-question: "how do they differ"."""
    return "what" in one.asks and any(kind.startswith("how") for kind in other.asks)


def _one_root(word: str, other: str) -> bool:
    """Whether only a prefix differs, as in "lock" and "unlock", or "encode" and "decode"."""
    return len(word) > 2 and word[-3:] == other[-3:] and not _roots(word).isdisjoint(_roots(other))


def _roots(word: str) -> set[str]:
    return {word, *(word.removeprefix(prefix) for prefix in english.PREFIXES)}


def _mirrored(one: Wording, other: Wording, among: Container[str], pivots: Container[str]) -> bool:
    """Whether two words change places round a third, as in "Java over Python"."""
    places = {word: place for place, word in enumerate(other.order) if word in among}
    there = [places[word] for word in one.order if word in places]
    return there != sorted(there) and any(
        max(there[:pivot]) > there[pivot] > min(there[pivot + 1 :])
        for pivot in range(1, len(there) - 1)
        if other.order[there[pivot]] in pivots
    )


def _role_of_you(wording: Wording) -> int:
    """1 in "Who do you report to?", -1 in "Who reports to you?", and 0 if unclear."""
    words = [word for word in wording.order if word == "you" or word in wording.topics]
    return (words[:1] == ["you"]) - (words[-1:] == ["you"])
