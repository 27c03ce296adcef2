"""Speech cut into clauses, by its punctuation where it has any and by the judge where not."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from interview_qa.interviews.asking import QUESTION_MARKS
from interview_qa.interviews.features import WORD
from interview_qa.interviews.judge import Act, acts_of, starts_in

_NOISE = re.compile(
    r"(?<![\w-])(?:m+[- ]?hm+|uh[- ]?huh|u+[hm]+|erm*|a+h+|hm+|mm+)(?![\w-])(?-i:(?<!ER))[,.]*"
    r"|\[[^\[\]]{0,40}\]|\((?:laugh|inaudible|cross|pause|cough|unintell)[^()]{0,30}\)",
    re.IGNORECASE,
)
_STUTTER = re.compile(
    r"(?<![\w'])((?:[\w']++ ){1,2}[\w']++|(?!(?:you|it|that|had|do)\b)[a-z']++)"
    r"(?:[,\u2014-]*+ ++\1(?![\w']))+",
    re.IGNORECASE,
)
_TOKEN = re.compile(rf"({WORD.pattern})([\W_]*)")
_STOP = re.compile(rf"(?<!\.)[.!{QUESTION_MARKS}](?!\.)\S*\s")
_ABBREVIATIONS = {"mr", "mrs", "ms", "dr", "vs", "g", "e", "st"}
# What the marks before a word add to the log odds that a clause starts there.
_AFTER_STOP, _AFTER_PAUSE, _AFTER_NOTHING = 100.0, 1.0, -3.0


class Clause(NamedTuple):
    """A stretch of one turn that does one thing."""

    text: str
    offset: int  # in the turn
    n_words: int
    acts: list[float]  # the chance of each `Act`
    mark: str  # "?" or "." if it ends a sentence

    @property
    def asks(self) -> float:
        """The chance that it asks, by its words and its last mark."""
        acts = self.acts
        asks = acts[Act.ASKS] + acts[Act.FOLLOWS_UP]
        if self.mark == "?":  # "..., right?" and "How are you?" have the mark, too
            return max(asks + acts[Act.HANDS_OVER], 1 - acts[Act.CHATS] - 0.3 * acts[Act.TELLS])
        return asks + acts[Act.HANDS_OVER] * (self.mark != ".")

    @property
    def hands_over(self) -> bool:
        """Whether it invites the other side's questions."""
        return self.acts[Act.HANDS_OVER] > 0.5

    @property
    def leans(self) -> bool:
        """Whether, if it asks, it needs what came before to make sense."""
        return self.acts[Act.FOLLOWS_UP] > self.acts[Act.ASKS] + self.acts[Act.HANDS_OVER]

    @property
    def tells(self) -> float:
        """About how many of its words are neither a question nor a courtesy."""
        return self.n_words * max(0, 1 - self.asks - self.acts[Act.CHATS])


def without_noise(text: str) -> str:
    """The text with spaces in place of "um", "[laughs]" and words that were said twice."""
    text = _NOISE.sub(lambda match: " " * len(match[0]), text)
    return _STUTTER.sub(lambda match: match[1].ljust(len(match[0])), text)


def clauses_of(turns: Sequence[str]) -> list[list[Clause]]:
    """Each turn's clauses."""
    texts = [without_noise(turn) for turn in turns]
    tokens = [list(_TOKEN.finditer(text)) for text in texts]
    words = [[token[1] for token in own] for own in tokens]
    odds = starts_in(words)
    spans: list[tuple[int, int, int]] = []  # the turn, its first word, and the word after its last
    done = 0
    for turn, own in enumerate(tokens):
        if own:
            starts = odds[done + 1 : done + len(own)] + _hints(own)
            done += len(own)
            cuts = [0, *(np.flatnonzero(starts > 0) + 1).tolist(), len(own)]
            spans += [(turn, start, end) for start, end in pairwise(cuts)]
    acts = acts_of([words[turn][start:end] for turn, start, end in spans], spoken=True).tolist()
    clauses: list[list[Clause]] = [[] for _ in turns]
    for (turn, start, end), chances in zip(spans, acts, strict=True):
        first, last = tokens[turn][start], tokens[turn][end - 1]
        mark = "?" if any(mark in last[2] for mark in QUESTION_MARKS) else "." * _is_stop(last)
        text = texts[turn][first.start() if start else 0 : last.end()]
        clauses[turn].append(Clause(text, first.start(), end - start, chances, mark))
    return clauses


def _hints(tokens: Sequence[re.Match[str]]) -> list[float]:
    """What the punctuation says about each word but the first."""
    marks = [
        0.0 if token[2].isspace() else _AFTER_STOP if _is_stop(token) else _AFTER_PAUSE
        for token in tokens
    ]
    is_punctuated = np.count_nonzero(marks) > len(marks) / 20
    return [mark or _AFTER_NOTHING * is_punctuated for mark in marks[:-1]]


def _is_stop(token: re.Match[str]) -> bool:
    ending = token[2] + " " * (token.end() == len(token.string))
    return _STOP.search(ending) is not None and token[1].lower() not in _ABBREVIATIONS
