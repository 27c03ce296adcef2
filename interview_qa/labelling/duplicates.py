"""Group the questions that ask the same."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from featurizers.engine.kernels import Ints
from featurizers.text import has_words
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.labelling.by_words import Matches
from interview_qa.labelling.contrasts import differ
from interview_qa.labelling.matching import Matcher
from interview_qa.labelling.meaning import AUTO, EncoderChoice, find_encoder
from interview_qa.training.copies import fingerprints

_MOST_CONSULTED = 16  # members of a group


def find_duplicates(
    questions: Iterable[object], *, encoder: EncoderChoice = AUTO, language: str = "en"
) -> "pd.Series[int]":
    """A group number for each question, equal for questions that ask the same.

    Groups are numbered from 0 as they first appear, so `~groups.duplicated()` keeps the first of
    each. Every member matches that first one. A row without words is a group of its own.

    `encoder` says how to compare. "auto" is by meaning if the extra `accurate` is installed and
    the questions are English, and else by words. None is by words, which is far quicker. A folder,
    a Hub name or a categorizer's `encoder` is by meaning, with that encoder.
    """
    texts = as_texts(as_list(questions))
    firsts = first_copies(texts)
    rows = np.unique(firsts[firsts >= 0])
    distinct = [texts[row] for row in rows]
    matcher = Matcher(distinct, find_encoder(encoder, distinct, language), language)
    leaders = np.arange(len(texts))
    leaders[rows] = rows[_leaders(matcher)]
    leaders[firsts >= 0] = leaders[firsts[firsts >= 0]]
    return pd.Series(pd.factorize(leaders)[0], index_of(questions), name="group")


def first_copies(questions: list[str]) -> Ints:
    """The position of each question's first copy, or -1 if it has no words."""
    _, firsts, copies = np.unique(fingerprints(questions), return_index=True, return_inverse=True)
    worded = np.array([has_words(questions[row]) for row in firsts], bool)
    return np.where(worded, firsts, -1)[copies]


def _leaders(matcher: Matcher) -> list[int]:
    """The first question of each one's group.

    A question joins a group only through its first member, and only if no other member differs
    from it. So a chain of small changes cannot join unlike questions.
    """
    earlier: dict[int, Matches] = defaultdict(dict)
    for row, other, similarity in matcher.pairs():
        earlier[max(row, other)][min(row, other)] = similarity
    wordings = matcher.wordings
    leaders = list(range(len(wordings)))
    members: dict[int, list[int]] = defaultdict(list)
    for row, matches in sorted(earlier.items()):
        for first in sorted(matches, key=lambda other: (-matches[other], other)):
            if leaders[first] == first and not any(
                differ(wordings[row], wordings[member])
                for member in members[first][:_MOST_CONSULTED]
            ):
                leaders[row] = first
                members[first].append(row)
                break
    return leaders
