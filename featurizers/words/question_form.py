"""The form of a question: its opening, its wh-word and the phrase that it asks about.

In "What is the name of the largest lake in Peru?" the frame is "what is the", the phrase is
"largest lake", its lead is "largest" and its head is "lake".
"""

from featurizers.engine.kernels import Indices, Ints, helper
from featurizers.engine.token_table import (
    END,
    LONGEST,
    LOWER,
    MARK,
    NONE,
    NOTHING,
    ROLE,
    SHAPE,
    SHORTEST,
    stem,
    whole,
)
from featurizers.templates import (
    AFTER_HEAD,
    FRAME,
    HEAD,
    HEAD_STEM,
    LEAD,
    OPENING,
    OUTLINE,
    PHRASE,
    SHAPE_SEEN,
    WH_LENGTH,
    WH_NEXT,
    WH_WORD,
    emit,
    emit_one,
    emit_two,
)
from featurizers.words.grammar import OF, POSSESSIVE, VAGUE, WH

_MAX_PHRASE_WORDS = 4


@helper
def question_form(tokens: Indices, table: Ints, found: Indices, n: int) -> int:
    wh_at = 0
    while wh_at < len(tokens) and table[tokens[wh_at], ROLE] != WH:
        wh_at += 1
    wh = _part_at(tokens, wh_at, len(tokens), whole(NONE))
    # Without a wh-word, the frame follows the opening verb: "describe", "design".
    frame = wh_at + 1 if wh_at < len(tokens) else 1
    frame_end = _skip(tokens, table, frame, False)
    first = _part_at(tokens, frame, frame_end, NOTHING)
    second = _part_at(tokens, frame + 1, frame_end, NOTHING)
    third = _part_at(tokens, frame + 2, frame_end, NOTHING)

    n = emit_one(found, n, OPENING, _part_at(tokens, 0, len(tokens), whole(END)))
    n = emit_one(found, n, WH_WORD, wh)
    n = emit_two(found, n, WH_NEXT, wh, _part_at(tokens, frame, len(tokens), whole(END)))
    n = emit_two(found, n, WH_LENGTH, wh, whole(min(SHORTEST + len(tokens) // 2, LONGEST)))
    n = emit(found, n, FRAME, wh, first, second, third)

    start, stop = _phrase(tokens, table, frame_end, frame_end > frame)
    if start < stop:
        head = tokens[stop - 1]
        after = _part_at(tokens, stop, len(tokens), whole(END))
        for token in tokens[start : min(stop, start + _MAX_PHRASE_WORDS)]:
            n = emit_one(found, n, PHRASE, stem(token))
        n = emit_one(found, n, LEAD, whole(tokens[start]))
        n = emit_one(found, n, HEAD, whole(head))
        n = emit_one(found, n, HEAD_STEM, stem(head))
        n = emit_two(found, n, AFTER_HEAD, wh, after)
        n = emit(found, n, OUTLINE, wh, second or first, whole(table[head, SHAPE]), after)
    return _shapes(tokens, table, found, n)


@helper
def _phrase(tokens: Indices, table: Ints, start: int, framed: bool) -> tuple[int, int]:
    """The first run of content words, past any "kind of" or "somebody's"."""
    stop = _skip(tokens, table, start, True)
    while start < stop < len(tokens) - 1:
        link = table[tokens[stop], ROLE]
        vague = link == OF and table[tokens[stop - 1], ROLE] == VAGUE
        if not (vague or (link == POSSESSIVE and framed)):
            break
        start = _skip(tokens, table, stop, False)
        stop = _skip(tokens, table, start, True)
    return start, stop


@helper
def _shapes(tokens: Indices, table: Ints, found: Indices, n: int) -> int:
    seen = 0
    for token in tokens[1:]:  # the first word's capital says nothing
        seen |= 1 << table[token, SHAPE]
    for shape in range(LOWER + 1, MARK):
        if seen >> shape & 1:
            n = emit_one(found, n, SHAPE_SEEN, whole(shape))
    return n


@helper
def _skip(tokens: Indices, table: Ints, position: int, content: bool) -> int:
    """The end of a run of content words, or of a run of other tokens."""
    while position < len(tokens) and (table[tokens[position], ROLE] <= VAGUE) == content:
        position += 1
    return position


@helper
def _part_at(tokens: Indices, position: int, stop: int, otherwise: int) -> int:
    return whole(tokens[position]) if position < stop else otherwise
