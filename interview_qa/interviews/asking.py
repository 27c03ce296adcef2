"""How much each block of a document asks, judged by its words alone."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from corpora.blocks import Block, Kind
from interview_qa.interviews.features import WORD
from interview_qa.interviews.judge import Act, acts_of

QUESTION_MARKS = "?\uff1f\u061f"
ANSWER_LABEL = re.compile(r"(?:A\d{0,3}|Ans|(?i:(?:\w+ )?answer))\s?(?::|\.\s|\s[-\u2013]\s)\s*")

_SENTENCE_END = re.compile(
    r"""[?\uff1f\u061f]["'\u201d)]*\s+|[.!:](?<!\b\w\.)(?<!vs\.)["'\u201d)]*\s+(?=[^a-z])"""
)
_MARKED = re.compile(rf"[{QUESTION_MARKS}]\W*(?:[(\[][^()]*[)\]]\W*)?$")
_MOST_SENTENCES = 6  # that are judged of one block
_LONGEST_LABEL = 28  # characters in bold, such as "Teamwork:", before the question itself
_OPENING = 160  # characters of a sentence that are judged
_SURE, _SURE_UNMARKED = 0.97, 0.92  # with a question mark, and without one


class Verdict(NamedTuple):
    """What a block's own words say about it. The first four are chances."""

    asks: float
    follows_up: float
    sets_up: float
    advises: float
    end: int  # of the question, if an answer or a note shares its block


class _Sentence(NamedTuple):
    end: int
    asks: float
    acts: list[float]


_NOTHING = Verdict(0.0, 0.0, 0.0, 0.0, 0)


def verdicts_on(blocks: Sequence[Block]) -> list[Verdict]:
    """One verdict for each block."""
    spans = [_spans(block) for block in blocks]
    texts = [b.text[start:end] for b, own in zip(blocks, spans, strict=True) for start, end in own]
    acts = acts_of([WORD.findall(text, 0, _OPENING) for text in texts])
    asks = _SURE_UNMARKED * acts[:, [Act.ASKS, Act.FOLLOWS_UP, Act.HANDS_OVER]].sum(axis=1)
    marked = [_MARKED.search(text, len(text) - 200) is not None for text in texts]
    asks = np.maximum(asks, (_SURE - acts[:, Act.ADVISES] ** 2) * marked)
    ends = (end for own in spans for _, end in own)
    judged = map(_Sentence, ends, asks.tolist(), acts.tolist())
    copies = Counter((block.text, block.kind) for block in blocks)
    headings = {block.text for block in blocks if block.kind is Kind.HEADING}
    verdicts = []
    for position, (block, own) in enumerate(zip(blocks, spans, strict=True)):
        verdict = _verdict(block, list(islice(judged, len(own)))) if own else _NOTHING
        # A form repeats its probes and prompts under each question.
        is_stock = copies[block.text, block.kind] > (2 if verdict.follows_up > 0.3 else 4)
        if block.kind is not Kind.HEADING and block.text in headings:
            verdict = _NOTHING  # an entry in the contents
        elif is_stock and all(b.kind is not Kind.CODE for b in blocks[position + 1 : position + 2]):
            verdict = verdict._replace(asks=min(verdict.asks, 0.05), follows_up=verdict.asks)
        verdicts.append(verdict)
    return verdicts


def _spans(block: Block) -> list[tuple[int, int]]:
    """The first few sentences and the last. A bold opening ends one, too."""
    text = block.text
    if block.kind is Kind.CODE or block.pointer or ANSWER_LABEL.match(text):
        return []
    if not block.bold and not _SENTENCE_END.search(text):
        return [(0, len(text))] if WORD.search(text) else []
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    if 0 < block.bold < len(text) - 1 and text[block.bold + 1].isupper():
        cuts = sorted({*cuts, block.bold + 1})
    spans = [span for span in pairwise(cuts) if WORD.search(text, *span)]
    return spans[: _MOST_SENTENCES - 1] + spans[_MOST_SENTENCES - 1 :][-1:]


def _verdict(block: Block, sentences: Sequence[_Sentence]) -> Verdict:
    in_bold = [sentence for sentence in sentences if sentence.end <= block.bold + 1]
    if in_bold and (in_bold[-1].end > _LONGEST_LABEL or in_bold[-1].asks > 0.9):
        sentences = in_bold  # the rest is its answer
    best = max(sentence.asks for sentence in sentences)
    asking = [n for n, sentence in enumerate(sentences) if sentence.asks >= min(best, 0.5)]
    before, after = sentences[: asking[0]], sentences[asking[-1] + 1 :]
    if sentences is in_bold:
        end = in_bold[-1].end
    else:
        end = _end_of_question(block, sentences[asking[-1]], after)
        if before and after:  # a question in the midst of prose is seldom put to anyone
            best *= 0.9 if len(sentences) < 4 else 0.4
        elif len(sentences) > 3 and sentences[0].acts[Act.TELLS] > 0.5:
            best *= 0.7
        elif end < len(block.text):
            best *= 0.95
    if block.text.count(" ") < 2 and block.text[-1].isalnum():
        best = min(best, 0.2)  # a title, more likely
    follows_up, opening = sentences[asking[0]].acts[Act.FOLLOWS_UP], sentences[0].acts
    return Verdict(best, follows_up, opening[Act.SETS_UP], opening[Act.ADVISES], end)


def _end_of_question(block: Block, last: _Sentence, after: Sequence[_Sentence]) -> int:
    """Where an answer or a note for the interviewer starts, or else the end of the block."""
    rest = block.text[last.end :]
    if not after or block.kind is Kind.HEADING or last.asks < 0.5:
        return len(block.text)
    is_closed = block.text[: last.end].rstrip()[-1] in QUESTION_MARKS and rest[0] not in "(["
    is_answer = len(rest) > 30 and after[-1].acts[Act.TELLS] > 0.5
    is_apart = ANSWER_LABEL.match(rest) or after[0].acts[Act.ADVISES] > 0.6
    return last.end if is_apart or (is_closed and is_answer) else len(block.text)
