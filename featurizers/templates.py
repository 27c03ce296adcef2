"""The kinds of feature, and how one is written down.

Inside a kernel, a feature of several tokens is a row of `found`: its template and up to four
parts. That row gives both its key, for scoring, and its name, for people.
"""

import numpy as np

from featurizers.engine.kernels import Indices, Ints, helper
from featurizers.engine.keys import hashes_of
from featurizers.engine.token_table import NOTHING, TokenTable, append_part, whole

# Features of the first two groups are scaled together, each group to a fixed length.
WORD_GROUP, CHARS_GROUP, FORM_GROUP = range(3)
GROUP_LENGTHS = (1.0, 0.8)

# Name, group, weight within the group, and meaning.
TEMPLATES = (
    ("word", WORD_GROUP, 1.0, "a word"),
    ("chars", CHARS_GROUP, 1.0, "letters of a word"),
    ("pair", WORD_GROUP, 0.7, "two words in a row"),
    ("near", WORD_GROUP, 1.0, "the stems of two nearby words"),
    ("opening", FORM_GROUP, 0.22, "the first word"),
    ("wh", FORM_GROUP, 0.22, "the wh-word"),
    ("wh_next", FORM_GROUP, 0.22, "the wh-word and the next word"),
    ("wh_length", FORM_GROUP, 0.22, "the wh-word and the question's length"),
    ("frame", FORM_GROUP, 0.22, "the wh-word and the small words after it"),
    ("phrase", FORM_GROUP, 0.22, "a stem in the phrase asked about"),
    ("lead", FORM_GROUP, 0.22, "the first word of the phrase asked about"),
    ("head", FORM_GROUP, 0.22, "the last word of the phrase asked about"),
    ("head_stem", FORM_GROUP, 0.22, "the stem that ends the phrase asked about"),
    ("after_head", FORM_GROUP, 0.22, "the wh-word and what follows the phrase asked about"),
    ("outline", FORM_GROUP, 0.22, "the pattern of wh-word, small word, phrase and what follows"),
    ("shape", FORM_GROUP, 0.22, "a kind of word that occurs"),
)
WORD, CHARS, PAIR, NEAR, OPENING, WH_WORD, WH_NEXT, WH_LENGTH = range(8)
FRAME, PHRASE, LEAD, HEAD, HEAD_STEM, AFTER_HEAD, OUTLINE, SHAPE_SEEN = range(8, 16)

MEANINGS = {name: meaning for name, _, _, meaning in TEMPLATES}
TEMPLATE_NAMES = list(MEANINGS)
GROUPS = np.array([group for _, group, _, _ in TEMPLATES])
WEIGHTS = np.array([weight for _, _, weight, _ in TEMPLATES], np.float32)
PREFIXES = hashes_of(TEMPLATE_NAMES, closing="=")

FOUND_COLUMNS = 5
NEAR_WINDOW = 4
_MAX_FORM_FEATURES = 24


def most_features(n_tokens: int, n_questions: int) -> int:
    """How many rows `found` needs. Kernels do not check."""
    return (2 + NEAR_WINDOW) * n_tokens + _MAX_FORM_FEATURES * n_questions


@helper
def emit(found: Indices, n: int, template: int, a: int, b: int, c: int, d: int) -> int:
    """Write the nth feature, and return the new count."""
    found[n, 0], found[n, 1], found[n, 2], found[n, 3], found[n, 4] = template, a, b, c, d
    return n + 1


@helper
def emit_two(found: Indices, n: int, template: int, a: int, b: int) -> int:
    return emit(found, n, template, a, b, NOTHING, NOTHING)


@helper
def emit_one(found: Indices, n: int, template: int, a: int) -> int:
    return emit(found, n, template, a, NOTHING, NOTHING, NOTHING)


@helper
def key_of(found: Indices, n: int, table: Ints) -> np.int64:
    key: np.int64 = PREFIXES[found[n, 0]]
    for column in range(1, FOUND_COLUMNS):
        key = append_part(key, found[n, column], table)
    return key


def names_of(found: Indices, words: TokenTable) -> list[str]:
    spelt = {part: f"{words.spell(part)} " for part in np.unique(found[:, 1:]).tolist()}
    spelt[whole(NOTHING)] = ""
    return [
        f"{TEMPLATE_NAMES[template]}={spelt[a]}{spelt[b]}{spelt[c]}{spelt[d]}"[:-1]
        for template, a, b, c, d in zip(*found.T.tolist(), strict=True)
    ]
