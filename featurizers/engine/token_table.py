"""A table of tokens, with all that the feature templates need to know about each."""

import numpy as np

from featurizers.engine.kernels import Indices, Ints, grown, helper, kernel
from featurizers.engine.keys import BASE, SPACE, build_table, close, extend, hashes_of, look_up
from featurizers.engine.numbering import Numbering
from featurizers.words.grammar import PUNCTUATION, ROLE_NAMES

# The table's columns. A token has two spellings, whole and stem; each has a hash, and the
# factor by which appending it shifts another hash.
WHOLE, STEM = 0, 2
HASH, SHIFT = 0, 1
STEM_SIZE, ROLE, SHAPE = 4, 5, 6
_N_COLUMNS = 8
_STEM_LETTERS = 5

# Marks are parts of feature names that no question spells out. They take the first numbers.
_SHAPES = ("<lower>", "<title>", "<upper>", "<number>", "<mixed>", "<mark>")
_LENGTHS = ("<0-1>", "<2-3>", "<4-5>", "<6-7>", "<8-9>", "<10-11>", "<12+>")
_MARKS = ("", "<start>", "<end>", "<none>", *_SHAPES, *_LENGTHS)
NOTHING, START, END, NONE, LOWER, TITLE, UPPER, NUMBER, MIXED, MARK, SHORTEST = range(11)
LONGEST = len(_MARKS) - 1


class TokenTable:
    """Tokens by number. It only grows, and one thread at a time may add to it."""

    def __init__(self, grammar: dict[str, list[str]]) -> None:
        roles = {word: role for role, name in ROLE_NAMES.items() for word in grammar.get(name, ())}
        self._roles = build_table(hashes_of(list(roles)), np.fromiter(roles.values(), np.int64))
        self._numbering, self._n_bytes = Numbering(), 0
        self.texts: list[str] = []  # in lower case
        self.table = np.zeros((0, _N_COLUMNS), np.int64)
        self._add("\0".join([*_MARKS, ""]))
        self.table[NOTHING, : STEM + SHIFT + 1] = 0, 1, 0, 1

    def numbers_of(self, tokens: bytes) -> Indices:
        """The number of each token, which has a space after it."""
        numbers = self._numbering.add(tokens)
        if new := self._numbering.text_from(self._n_bytes):
            self._add(new.decode())
            self._n_bytes += len(new)
        return numbers + np.uint32(len(_MARKS) - 1)

    def spell(self, part: int) -> str:
        """The text of one part of a feature's name."""
        number, spelling = divmod(part, 4)
        text = self.texts[number]
        return text.encode()[: self.table[number, STEM_SIZE]].decode() if spelling else text

    def _add(self, tokens: str) -> None:
        line = tokens.replace("\0", " ").lower()
        texts = line.split(" ")[:-1]
        start, stop = len(self.texts), len(self.texts) + len(texts)
        table = grown(self.table, stop)
        table[start:stop, SHAPE] = bytearray(map(_shape_of, tokens.split("\0")[:-1]))
        _describe(line.encode(), self._roles, table[start:stop])
        self.table = table
        self.texts += texts  # last, since other threads take its length for the table's


def _shape_of(token: str) -> int:
    if not token.isalpha():
        if token.isdigit():
            return NUMBER
        if any(map(str.isdigit, token)):
            return MIXED
        if not any(map(str.isalnum, token)):
            return MARK
    if not token[0].isupper():
        return LOWER
    return UPPER if len(token) > 1 and token.isupper() else TITLE


@helper
def whole(number: int) -> int:
    """The part of a feature's name that is this token."""
    return 4 * number + WHOLE


@helper
def stem(number: int) -> int:
    """The part of a feature's name that is this token's first letters, less a plural s."""
    return 4 * number + STEM


@helper
def append_part(key: np.int64, part: int, table: Ints) -> np.int64:
    number, spelling = part >> 2, part & 3
    joined: np.int64 = key * table[number, spelling + SHIFT] + table[number, spelling + HASH]
    return joined


@helper
def after_letters(text: bytes, position: int, count: int) -> int:
    """The position `count` UTF-8 characters on, or of the next space if that comes first."""
    while count and text[position] != SPACE:
        position += 1
        if text[position] & 0xC0 != 0x80:
            count -= 1
    return position


@kernel
def _describe(line: bytes, roles: Ints, rows: Ints) -> None:
    start = 0
    for number in range(len(rows)):
        row = rows[number]
        stop = after_letters(line, start, len(line))
        singular = stop - (stop - start > 3 and line[stop - 1] == ord("s"))
        stem_stop = min(singular, after_letters(line, start, _STEM_LETTERS))
        row[STEM_SIZE] = stem_stop - start
        for spelling, end in ((WHOLE, stop), (STEM, stem_stop)):
            row[spelling + HASH] = close(extend(np.int64(0), line, start, end))
            shift = BASE
            for _ in range(start, end):
                shift *= BASE
            row[spelling + SHIFT] = shift
        row[ROLE] = PUNCTUATION if row[SHAPE] == MARK else look_up(roles, row[WHOLE + HASH])
        start = stop + 1
