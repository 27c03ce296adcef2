"""The kinds of feature, and how one is written down.

Inside a kernel, a feature of several tokens is a row of `found`: its template and up to four
parts. That row gives both its key, for scoring, and its name, for people.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from featurizers.engine.kernels import Floats, Indices, Ints, helper
from featurizers.engine.keys import hashes_of
from featurizers.engine.token_table import NOTHING, TokenTable, append_part, whole

# Features of the first two groups are scaled together, each group to a fixed length.
WORD_GROUP, CHARS_GROUP, FORM_GROUP = range(3)


class Template(NamedTuple):
    name: str  # saved models rely on its meaning, so a changed template needs a new name
    group: int
    weight: float  # in new models
    meaning: str


TEMPLATES: list[Template] = []


def _add(name: str, meaning: str, group: int = FORM_GROUP, weight: float = 0.22) -> int:
    TEMPLATES.append(Template(name, group, weight, meaning))
    return len(TEMPLATES) - 1


WORD = _add("word", "a word", WORD_GROUP, 1.0)
CHARS = _add("chars", "letters of a word", CHARS_GROUP, 1.0)
PAIR = _add("pair", "two words in a row", WORD_GROUP, 0.7)
NEAR = _add("near", "the stems of two nearby words", WORD_GROUP, 1.0)
OPENING = _add("opening", "the first word")
WH_WORD = _add("wh", "the wh-word")
WH_NEXT = _add("wh_next", "the wh-word and the next word")
WH_LENGTH = _add("wh_length", "the wh-word and the question's length")
FRAME = _add("frame", "the wh-word and the small words after it")
PHRASE = _add("phrase", "a stem in the phrase asked about")
LEAD = _add("lead", "the first word of the phrase asked about")
HEAD = _add("head", "the last word of the phrase asked about")
HEAD_STEM = _add("head_stem", "the stem that ends the phrase asked about")
AFTER_HEAD = _add("after_head", "the wh-word and what follows the phrase asked about")
OUTLINE = _add("outline", "the pattern of wh-word, small word, phrase and what follows")
SHAPE_SEEN = _add("shape", "a kind of word that occurs")

MEANINGS = {template.name: template.meaning for template in TEMPLATES}
TEMPLATE_NAMES = list(MEANINGS)
GROUPS = np.array([template.group for template in TEMPLATES])
PREFIXES = hashes_of(TEMPLATE_NAMES, closing="=")

FOUND_COLUMNS = 5
NEAR_WINDOW = 4
_MAX_FORM_FEATURES = 24


@dataclass(frozen=True)
class FeatureSpec:
    """Which features a model has, and what they weigh. The defaults are those of new models."""

    weights: dict[str, float] = field(
        default_factory=lambda: {template.name: template.weight for template in TEMPLATES}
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

    @property
    def ngram_bits(self) -> int:
        """For kernels: bit n is set if n is among `ngram_sizes`."""
        return sum(1 << size for size in set(self.ngram_sizes))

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
    key = append_part(append_part(key, found[n, 1], table), found[n, 2], table)
    if found[n, 3] | found[n, 4]:  # few features have more than two parts
        key = append_part(append_part(key, found[n, 3], table), found[n, 4], table)
    return key


def names_of(found: Indices, tokens: TokenTable) -> list[str]:
    spelt = {part: f"{tokens.spell(part)} " for part in np.unique(found[:, 1:]).tolist()}
    spelt[whole(NOTHING)] = ""
    return [
        f"{TEMPLATE_NAMES[template]}={spelt[a]}{spelt[b]}{spelt[c]}{spelt[d]}"[:-1]
        for template, a, b, c, d in zip(*found.T.tolist(), strict=True)
    ]
