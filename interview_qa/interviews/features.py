"""What the judge sees of a text: its words and their parts of speech, by position.

The categorizer's features say what a question is about. Whether something is a question at all
shows in the order of its small words, so these features are the judge's own.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]

KEY_BITS = 22
WORD = re.compile(r"[^\W_]++(?:['\u2019-][^\W_]++)*+")
LONGEST_CLAUSE = 40  # words; the rest is not looked at

_CLASSES = {
    "wh": "what how why when where who which whose whom",
    "wh is": "what's how's who's where's when's why's whats hows what're what'd how'd",
    "be": "is are was were am isn't aren't wasn't weren't",
    "do": "do does did don't doesn't didn't dont didnt",
    "have": "have has had haven't hasn't",
    "modal": "can could would will should shall might may must can't couldn't wouldn't won't",
    "i": "i we",
    "i am": "i'm i've i'd i'll we're we've we'd we'll im ive",
    "you": "you",
    "you are": "you're you've you'd you'll youre youve",
    "they": "he she they it there",
    "it is": "it's that's there's they're he's she's they've they'd he'd she'd it'll thats",
    "me": "me us",
    "them": "him her them myself itself themselves",
    "my": "my our",
    "your": "your yours yourself",
    "the": "the a an their his its some any each every another",
    "this": "this that these those",
    "of": "of in on at for with from by into about through over under between without as",
    "to": "to",
    "and": "and but or so",
    "if": "if because while although unless since whether until before after",
    "okay": "okay ok yeah yes yep right great good cool alright sure well oh nice perfect thanks",
    "just": "just really actually maybe also then now basically kind sort like very",
    "tell": "tell describe explain walk talk give share discuss take name list outline define "
    "compare write design implement show summarize summarise elaborate estimate "
    "create build find contrast provide identify calculate",
    "went": "went got took made gave came told felt found kept left ran saw sat put built lost "
    "spent brought became began sent met wrote taught won paid led",
    "think": "ask asked asking asks said say says saying thinking thought wondering wondered know "
    "knew going figure understand see",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}

# A template lists offsets from a position: plain for the word there, in a list for its class.
Template = tuple[int | list[int], ...]
_AHEAD: list[Template] = [
    *((n,) for n in range(5)),
    *(([n],) for n in range(7)),
    *((n, n + 1) for n in range(4)),
    *(([n], [n + 1]) for n in range(6)),
    *(([n], [n + 1], [n + 2]) for n in range(5)),
    *[(0, 1, 2), (1, 2, 3), (0, 1, 2, 3), (0, [1]), ([0], 1), (0, [1], [2]), (0, 1, [2])],
    *[([0], [1], [2], [3]), ([0], [2], [3]), ([0], [3], [4]), (0, 2), ([0], [1], 2)],
]
_BEHIND: list[Template] = [
    *((n,) for n in (-1, -2, -3)),
    *(([n],) for n in (-1, -2)),
    *[(-2, -1), (-3, -2, -1), ([-2], [-1]), ([-2], -1)],
    *[([-3], [-2], [-1]), (-1, 0), (-1, [0]), ([-1], 0), ([-1], [0]), (-1, 0, 1), (-2, -1, 0)],
    *[([-1], [0], [1]), ([-2], [-1], [0]), ([-1], [0], [1], [2]), (-2, [0]), (-3, [0])],
    *[([-2], [-1], [0], [1]), ([-3], [0]), ([-4], [0])],
]
_ANYWHERE: list[Template] = [(0,), (0, 1), ([0], [1]), ([0], [1], [2])]
_PAD = 7  # empty positions around each text, so that no template reaches the next
_MIX = np.uint32(0x9E3779B1)


class Words:
    """Several texts' words in one array, so that a template is applied to all at once."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self.lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self.firsts = np.cumsum(self.lengths + _PAD) - self.lengths
        self.owners = np.repeat(np.arange(len(texts)), self.lengths)
        # What a word counts for if its position does not: a long text must not shout.
        self.shares = 1 / np.sqrt(self.lengths[self.owners])
        self.positions = np.arange(len(self.owners)) + (self.owners + 1) * _PAD
        codes = np.zeros(len(self.owners) + (len(texts) + 2) * _PAD, np.uint64)
        codes[self.positions] = np.fromiter(map(_code, chain.from_iterable(texts)), np.uint64)
        self._words, self._classes = codes.astype(np.uint32), (codes >> 32).astype(np.uint32)

    def around_each_word(self) -> Keys:
        """The features that tell whether a clause starts at a word: (templates, words)."""
        return self._keys(_AHEAD + _BEHIND, self.positions, 0)

    def at_the_ends(self) -> Keys:
        """The features of each text's opening and close: (templates, texts)."""
        close = self._keys(_BEHIND[:10], self.firsts + self.lengths, 200)
        length = (np.log2(self.lengths + 1) * 2).astype(np.uint32)
        return np.vstack([self._keys(_AHEAD, self.firsts, 100), close, length])

    def anywhere(self) -> Keys:
        """The features that count wherever in a text they stand: (templates, words)."""
        return self._keys(_ANYWHERE, self.positions, 300)

    def _keys(self, templates: Sequence[Template], at: NDArray[np.int64], salt: int) -> Keys:
        keys = np.empty((len(templates), len(at)), np.uint32)
        for row, template in enumerate(templates):
            key = np.full(len(at), salt + row, np.uint32) * _MIX
            for part in template:
                codes, offset = (
                    (self._words, part) if isinstance(part, int) else (self._classes, part[0])
                )
                key = (key ^ (key >> 15) ^ codes[at + offset]) * _MIX
            keys[row] = key >> (32 - KEY_BITS)
        return keys


@lru_cache(maxsize=1 << 16)
def _code(word: str) -> int:
    """The word's hash, and above it that of its class."""
    word = word.lower().replace("\u2019", "'")
    ending = next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "word")
    name = _CLASS_OF.get(word) or ("number" if word[0].isdigit() else f"-{ending}")
    return zlib.crc32(word.encode(errors="replace")) | zlib.crc32(name.upper().encode()) << 32
