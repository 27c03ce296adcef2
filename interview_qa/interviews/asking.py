"""How much each block of a document asks, judged by its words alone."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from corpora.blocks import Block, Kind
from interview_qa.interviews.features import WORD
from interview_qa.interviews.judge import Act, acts_of

QUESTION_MARKS = "?\uff1f\u061f"
ANSWER_LABEL = re.compile(r"(?:A\d{0,3}|Ans|(?i:(?:\w+ )?answer))\s?(?::|\.\s|\s[-\u2013]\s)\s*")
PROBE_LABEL = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:follow.?ups?|prob(?:es?|ing)|prompts?)\b[^:?.]{0,30}(?::\s*|$)", re.I
)

_SENTENCE_END = re.compile(
    r"""[?\uff1f\u061f]["'\u201d)]*\s+|[.!:](?<!\b\w\.)(?<!vs\.)["'\u201d)]*\s+(?=[^a-z])"""
)
_MARKED = re.compile(rf"[{QUESTION_MARKS}]\W*(?:[(\[][^()]*[)\]]\W*)?$")
_MOST_SENTENCES = 6  # that are judged of one block
_OPENING = 160  # characters of a sentence that are judged
_SURE, _SURE_UNMARKED = 0.97, 0.92  # with a question mark, and without one


class Verdict(NamedTuple):
    """What a block's own words say about it. The first four are chances."""

    asks: float
    follows_up: float
    sets_up: float
    advises: float
    end: int  # of the question, if an answer or a note shares its block


_NOTHING = Verdict(0.0, 0.0, 0.0, 0.0, 0)


def verdicts_on(blocks: Sequence[Block]) -> list[Verdict]:
    """One verdict for each block."""
    spans = [_sentences(block) for block in blocks]
    texts = [b.text[start:end] for b, own in zip(blocks, spans, strict=True) for start, end in own]
    chances = acts_of([WORD.findall(text, 0, _OPENING) for text in texts]).tolist()
    judged = zip(texts, chances, strict=True)
    copies = Counter(block.text for block in blocks if block.kind is not Kind.HEADING)
    headings = {block.text for block in blocks if block.kind is Kind.HEADING}
    verdicts = []
    for position, (block, own) in enumerate(zip(blocks, spans, strict=True)):
        verdict = _verdict(block, own, list(islice(judged, len(own)))) if own else _NOTHING
        has_code = any(b.kind is Kind.CODE for b in blocks[position + 1 : position + 2])
        # A form repeats its probes and prompts under each question.
        is_stock = copies[block.text] > (2 if verdict.follows_up > 0.3 else 4)
        if block.kind is not Kind.HEADING and block.text in headings:
            verdict = _NOTHING  # an entry in the contents
        elif is_stock and block.kind is not Kind.HEADING and not has_code:
            verdict = verdict._replace(asks=min(verdict.asks, 0.05), follows_up=verdict.asks)
        verdicts.append(verdict)
    return verdicts


def _sentences(block: Block) -> list[tuple[int, int]]:
    """The first few sentences and the last. A bold opening ends one, too."""
    text = block.text
    if block.kind is Kind.CODE or block.pointer or ANSWER_LABEL.match(text):
        return []
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    if 0 < block.bold < len(text) - 1 and text[block.bold + 1].isupper():
        cuts = sorted({*cuts, block.bold + 1})
    spans = [span for span in pairwise(cuts) if WORD.search(text, *span)]
    return spans[: _MOST_SENTENCES - 1] + spans[_MOST_SENTENCES - 1 :][-1:]


def _verdict(
    block: Block, spans: Sequence[tuple[int, int]], sentences: Sequence[tuple[str, list[float]]]
) -> Verdict:
    asking, telling = [], []
    for text, acts in sentences:
        asks = _SURE_UNMARKED * (acts[Act.ASKS] + acts[Act.FOLLOWS_UP] + acts[Act.HANDS_OVER])
        if _MARKED.search(text[-200:]):
            asks = max(asks, _SURE - acts[Act.ADVISES] ** 2)
        asking.append(asks)
        telling.append(acts[Act.TELLS] + acts[Act.ADVISES])
    best = max(asking)
    first = next(n for n, asks in enumerate(asking) if asks >= min(best, 0.5))
    last = max(n for n, asks in enumerate(asking) if asks >= min(best, 0.5))
    end, is_bold = spans[last][1], block.bold >= spans[first][1] - 2
    rest = block.text[end:]
    if first and rest and not is_bold:  # a question in the midst of prose is seldom put to anyone
        best *= 0.9 if len(spans) < 4 else 0.4
    elif len(spans) > 3 and telling[0] > 0.5:
        best *= 0.7
    closed = block.text[:end].rstrip()[-1] in QUESTION_MARKS
    is_note = (
        bool(rest) and sentences[last + 1][1][Act.ADVISES] > 0.6 if last + 1 < len(spans) else 0
    )
    is_answer = closed and len(rest) > 30 and rest[0] not in "([" and telling[-1] > 0.5
    if block.bold >= len(block.text) or block.kind is Kind.HEADING or best < 0.5:
        end = len(block.text)
    elif is_bold and block.bold:
        end = end if rest and rest[0] not in "([" else len(block.text)
    elif not (is_note or is_answer):
        end = len(block.text)
    acts, opening = sentences[first][1], sentences[0][1]
    return Verdict(best, acts[Act.FOLLOWS_UP], opening[Act.SETS_UP], opening[Act.ADVISES], end)
