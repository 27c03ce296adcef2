"""The kinds of feature, and how one is written down.

Inside a kernel, a feature of several tokens is a row of `found`: its template and up to four
parts. That row gives both its key, for scoring, and its name, for people.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from featurizers.engine.kernels import Floats, Indices, Ints, helper
from featurizers.engine.keys import hashes_of
from featurizers.engine.token_table import NOTHING, TokenTable, append_part, whole

# Features of the first two groups are scaled together, each group to a fixed length.
WORD_GROUP, CHARS_GROUP, FORM_GROUP = range(3)

# Name, group, weight in new models, and meaning. Saved models rely on each name's meaning, so
# a changed template needs a new name.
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
PREFIXES = hashes_of(TEMPLATE_NAMES, closing="=")

FOUND_COLUMNS = 5
NEAR_WINDOW = 4
_MAX_FORM_FEATURES = 24


@dataclass(frozen=True)
class FeatureSpec:
    """Which features a model has, and what they weigh. The defaults are those of new models."""

    weights: dict[str, float] = field(
        default_factory=lambda: {name: weight for name, _, weight, _ in TEMPLATES}
    )
    group_lengths: tuple[float, float] = (1.0, 0.8)
    ngram_sizes: tuple[int, ...] = (3, 4)
    placeholders: bool = True  # for long numbers, e-mail addresses and links

    @property
    def near(self) -> bool:
        """Whether loose word pairs are among the features."""
        return "near" in self.weights

    @property
    def template_weights(self) -> Floats:
        """For every template that this release knows; 0 for one that the spec lacks."""
        return np.array([self.weights.get(name, 0) for name in TEMPLATE_NAMES], np.float32)

    def without(self, template: str) -> "FeatureSpec":
        return replace(self, weights={n: w for n, w in self.weights.items() if n != template})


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
