"""What a question's words say about it: its topics, and the details that a rewording must keep."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise

from featurizers.text import MAX_QUESTION_LENGTH, normalise
from featurizers.words.grammar import grammar_of
from interview_qa.labelling import english

_LETTER = r"[^\W\d_\u3040-\u9fff]|[\u0300-\u036f\u0900-\u0eff]"  # with the marks on letters
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in [
        *english.CONTRACTIONS,
        (r"(?<=\d),(?=\d{3}\b)|(?<=[a-z]{2})-(?=\d)", ""),  # "1,000" and "GPT-4"
        # "co-op" has no operator; "a-b" and "is -5" do.
        (r"(?<=[^\W\d]{2})(?:[-/]| [-/](?!\d))|[-/] ?(?=[^\W\d]{2})", " "),
        (r"(?<=\b[a-z])\.(?=[a-z]\b)", ""),  # "U.S."
        *english.PHRASES,
    ]
]
_TOKEN = re.compile(rf"\d+(?:\.\d+)?|(?:{_LETTER})+\d*|!=|[^\s_\"'`\u2010-\u2015«»]")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_VERSIONED = re.compile(r"(\D+)(\d+)")
_PLURAL = re.compile(r"(?<=\w\w[^s])s$")
_ENDING = re.compile(r"(?<=\w{3})(at(ion|ed?|ing)|i?ed|ing|i?e|y)$")
_STOPS = frozenset(".?!:;,¿¡。、")
_BRACKETS = frozenset("()[]{}")
_WH_WORDS = frozenset(grammar_of("en")["wh"])
SMALL_WORDS = _WH_WORDS.union(grammar_of("en")["function"], ["of", "against"], english.FILLERS)
_ACRONYMS = frozenset({"A", "US", "IT", "WHO", "AND", "OR"})  # otherwise small words
_LEADING = SMALL_WORDS - english.AUXILIARIES


@dataclass(frozen=True, slots=True)
class Wording:
    """One question, as the matcher sees it."""

    topics: frozenset[str]  # the stems that say what it is about
    order: tuple[str, ...]  # all the stems, as they first occur
    names: frozenset[str]  # the topics that have a capital letter, and the 6 of "IPv6"
    asks: frozenset[str]  # the kinds of answer that would fit
    speaker: str | None  # whom the first pronoun means
    turns: frozenset[str]  # negations and their like
    formula: tuple[str, ...]  # numbers and operators
    past: bool | None

    @classmethod
    def of(cls, question: str, language: str = "en") -> "Wording":
        """Read a question. In other languages than English, every word counts as a topic."""
        # Without topics, a question that is too long matches nothing.
        words, names, formula = _read(question if len(question) <= MAX_QUESTION_LENGTH else "")
        if language == "en":
            small, (asks, words) = SMALL_WORDS, _asked(words)
        else:
            wh_words = frozenset(grammar_of(language).get("wh", ()))
            small, asks = frozenset(), wh_words.intersection(words) or frozenset({"whether"})
        words = [word for word in words if word not in _STOPS]
        topics = [w for w in words if w not in small and w not in english.TURNS] or words
        verb = next((word for word in words if word in english.AUXILIARIES), "have")
        return cls(
            frozenset(map(stem, topics)),
            tuple(dict.fromkeys(map(stem, words))),
            frozenset(map(stem, names)),
            asks,
            next((english.SPEAKERS[word] for word in words if word in english.SPEAKERS), None),
            _shared(frozenset(english.TURNS[word] for word in words if word in english.TURNS)),
            formula,
            None if verb in ("have", "has") else verb in english.PAST,
        )


def words_for(topics: frozenset[str], question: str) -> str:
    """The question's words that these topics came from."""
    return " ".join(word for word in _read(question)[0] if stem(word) in topics)


def without(topics: frozenset[str], question: str) -> str:
    """The question with "it" in place of these topics."""
    chunks = []
    for chunk in question[:MAX_QUESTION_LENGTH].split():
        stems = {stem(word) for word in _read(chunk)[0] if word[0].isalnum()}
        chunks.append("it" if stems and stems <= topics else chunk)
    return " ".join(chunk for chunk, _ in groupby(chunks))


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Equal for most forms of a word."""
    if not word.isalpha():
        return word
    cut = _ENDING.sub("", _PLURAL.sub("", word))
    return cut[:-1] if len(cut) > 3 and cut[-1] == cut[-2] else cut  # "planned"


def _read(question: str) -> tuple[list[str], list[str], tuple[str, ...]]:
    """The question's words in lower case, the names among them, and its formula."""
    text = " ".join(normalise(question).split())
    # In a headline, or in shouting, a capital letter says nothing.
    long_words = _LONG_WORD.findall(text)[1:]
    has_case = not text.isupper() and (len(long_words) < 3 or any(map(str.islower, long_words)))
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    words: list[str] = []
    names: list[str] = []
    formula: list[str] = []
    for token in _TOKEN.findall(text):
        word = token.casefold()
        inside = has_case and bool(words) and words[-1] not in _STOPS
        is_acronym = inside and token in _ACRONYMS
        word = token if is_acronym else english.SPELLINGS.get(word, word)
        if token.isdigit() and names and names[-1:] == words[-1:]:  # "Python 3"
            names.append(word)
        elif not word[0].isalpha():
            if word not in _STOPS:
                variable = [last for last in words[-1:] if len(last) == 1 and last.isalpha()]
                formula += [word] if word.isdigit() or word in _BRACKETS else [*variable, word]
            if word in _BRACKETS:
                continue
        elif word[-1].isdigit() and (parts := _VERSIONED.fullmatch(word)):
            names.append(parts[2])
            words += parts.groups()
            continue
        elif inside and token != token.lower() and word not in SMALL_WORDS:
            names.append(word)
        words.append(word)
    if all(mark in _BRACKETS or mark[0].isdigit() for mark in formula):  # brackets in prose
        formula = [mark for mark in formula if mark not in _BRACKETS]
    return words, names, tuple(formula)


def _asked(words: list[str]) -> tuple[frozenset[str], list[str]]:
    """The kinds of answer that the first asking clause wants, and the words that say more."""
    opening = True  # whether the clause has had only small words so far
    for place, word in enumerate(words):
        if opening and word in _WH_WORDS:
            pair = english.ASKS.get("_".join(words[place : place + 2]))
            kinds, rest = {pair or english.ASKS[word]}, words[place + (2 if pair else 1) :]
            if kinds == {"what"}:
                first = next((word for word in rest if word not in SMALL_WORDS), "")
                stems = {stem(first), *_MEASURES.intersection(map(stem, rest))}
                kinds |= {kind for kind, nouns in STAND_INS.items() if nouns & stems}
                kinds |= {"how"} if ("do", "to") in pairwise(rest) else set()
            return _shared(frozenset(kinds)), words[:place] + rest
        opening = word in _STOPS or (opening and word in _LEADING)
    if any(
        last in _STOPS and word in english.AUXILIARIES for last, word in pairwise([".", *words])
    ):
        return _shared(frozenset({"whether"})), words
    # A wh-word late in the sentence; or else a command, or a few key words.
    late = [english.ASKS[word] for word in words if word in _WH_WORDS]
    return _shared(frozenset(late or ["what", "whether", "how"])), words


@cache
def _shared(words: frozenset[str]) -> frozenset[str]:
    """One object for each set, since few sets occur and a bank may have a million questions."""
    return words


_MEASURES = frozenset(map(stem, english.MEASURES))
STAND_INS = {kind: frozenset(map(stem, nouns)) for kind, nouns in english.STAND_INS.items()}
