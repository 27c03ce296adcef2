"""A document's own pattern: which of its blocks look like its questions.

In one document the questions are the headings, in another the bold lines or the top-level items.
So each block's verdict is weighed with the verdicts on the blocks that look like it.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import fmean

from corpora.blocks import Block, Kind
from interview_qa.interviews.asking import QUESTION_MARKS, Verdict

_CLEARLY, _MOSTLY, _SELDOM = 0.75, 0.6, 0.3  # shares of the blocks of one look
_MARK = re.compile(f"[{QUESTION_MARKS}]")
_PERSON = re.compile(r"\b(?:me|us|you|your|yourself)\b", re.IGNORECASE)
_DOUBT = 0.02  # no verdict or share is surer than this


class Layout:
    """The blocks grouped by their looks, and how much each group asks."""

    def __init__(self, blocks: Sequence[Block], verdicts: Sequence[Verdict]) -> None:
        self._blocks, self._verdicts = blocks, verdicts
        numbers: dict[Hashable, int] = {}
        self.looks = [numbers.setdefault(_look(block), len(numbers)) for block in blocks]
        self._asks: dict[int, list[float]] = defaultdict(list)
        for look, verdict in zip(self.looks, verdicts, strict=True):
            if verdict.end:
                self._asks[look].append(verdict.asks)
        self._totals = {look: sum(asks) for look, asks in self._asks.items()}
        self._shares = {
            look: self._totals[look] / len(asks) for look, asks in self._asks.items() if asks[1:]
        }

    def is_usual(self, position: int) -> bool:
        """Whether blocks that look like this one are mostly questions."""
        return self._shares.get(self.looks[position], 0) > _MOSTLY

    def parts_questions_from_prose(self) -> bool:
        """Whether questions and other text can be told apart without reading them."""
        asks = [verdict.asks > 0.5 for verdict in self._verdicts]
        prose = [b for b, asked in zip(self._blocks, asks, strict=True) if not asked]
        if len(asks) > 5 and fmean(a != b for a, b in pairwise(asks)) > 0.8:
            return all(block.text.endswith(".") for block in prose[1:])
        shares = self._shares.values()
        has_answers = sum(not verdict.end for verdict in self._verdicts) > len(asks) / 4
        n_prose = sum(
            self._shares.get(look, 1) < _SELDOM and block.kind is not Kind.HEADING
            for block, look in zip(self._blocks, self.looks, strict=True)
        )
        return max(shares, default=0) > _MOSTLY and (has_answers or n_prose > len(asks) / 10)

    @cached_property
    def is_bare_list(self) -> bool:
        """Whether it is only items under headings, which are then questions whatever they say."""
        items = [n for n, block in enumerate(self._blocks) if block.kind is Kind.ITEM]
        if not items or len({self._blocks[n].depth for n in items}) > 1:
            return False
        for position, (block, verdict) in enumerate(zip(self._blocks, self._verdicts, strict=True)):
            if block.kind is Kind.PARAGRAPH and (position > items[0] or verdict.asks > 0.5):
                return False
            if block.kind is Kind.HEADING and self._is_asking_title(position):
                return False
        return True

    def _is_asking_title(self, position: int) -> bool:
        """A category may be called "Reset a password", so one such heading proves nothing."""
        is_sentence = not self._blocks[position].text[-1].isalnum()
        return self._verdicts[position].asks > 0.5 and (is_sentence or self.is_usual(position))

    def questions(self) -> list[bool]:
        """For each block, whether it is a question if no other question stands over it."""
        body = self._body()
        chosen = [False] * len(self._blocks)
        for run in self._runs():
            look, first = self.looks[run[0]], self._blocks[run[0]]
            verdicts = [self._verdicts[n] for n in run]
            total, n_alike = sum(verdict.asks for verdict in verdicts), len(self._asks[look])
            advice = sum(verdict.advises for verdict in verdicts)
            is_listed = first.kind is Kind.ITEM and advice <= max(_MOSTLY * len(run), 1)
            is_preamble = run[0] < body.start and not any(
                _MARK.search(self._blocks[n].text) for n in run
            )
            # Numbered titles make one series, in which a bare topic is a question too.
            is_series = first.marker in ("1", "Q") and (first.kind is Kind.HEADING or first.bold)
            for position, verdict in zip(run, verdicts, strict=True):
                alike = (self._totals[look] - verdict.asks + 0.5) / n_alike
                peers = _log_odds((total - verdict.asks + 2 * alike) / (len(run) + 1))
                own = _log_odds(max(verdict.asks, 0.4 * bool(is_series)))
                is_likely = own + peers * (1.5 if body and peers < 0 else 1) > 0
                if is_likely and body and (peers <= 0 or is_preamble):
                    is_likely = self._is_put(position, body)
                chosen[position] = (
                    is_listed if self.is_bare_list else is_likely or first.marker == "Q"
                )
        return chosen

    def _body(self) -> range:
        """The blocks from the first to the last in the look of most questions, if there is one."""
        clear = [look for look, share in self._shares.items() if share > _CLEARLY]
        usual = max(clear, key=self._totals.__getitem__, default=None)
        positions = [n for n, look in enumerate(self.looks) if look == usual]
        return range(positions[0], positions[-1] + 1) if len(positions) > 3 else range(0)

    def _is_put(self, position: int, body: range) -> bool:
        """Whether a stray block is put to a candidate. "Want more tips?" is for the reader."""
        text = self._blocks[position].text
        return bool(_PERSON.search(text) or (position in body and _MARK.search(text)))

    def _runs(self) -> list[list[int]]:
        """Blocks of one look with nothing but deeper ones between them, such as a list's items."""
        runs: list[list[int]] = []
        unfinished: list[list[int]] = []  # each beneath the one before
        for position, (block, look) in enumerate(zip(self._blocks, self.looks, strict=True)):
            if not self._verdicts[position].end:
                continue
            while unfinished and self.looks[last := unfinished[-1][-1]] != look:
                if is_beneath(block, self._blocks[last]):
                    break
                unfinished.pop()
            if not unfinished or self.looks[unfinished[-1][-1]] != look:
                runs.append([])
                unfinished.append(runs[-1])
            unfinished[-1].append(position)
        return runs


def is_beneath(block: Block, other: Block) -> bool:
    """Whether the layout puts a block under another that came before it."""
    if Kind.HEADING in (block.kind, other.kind):
        return other.kind is Kind.HEADING and (
            block.kind is not Kind.HEADING or block.depth > other.depth
        )
    if block.cell and other.cell and block.cell.column != other.cell.column:
        return block.cell[:2] == other.cell[:2]
    if block.depth != other.depth:
        return block.depth > other.depth
    return _prominence(block) < _prominence(other)


def _prominence(block: Block) -> tuple[bool, int]:
    rank = {"Q": 4, "1": 3, "1.1": 2, "a": 1}.get(block.marker, 0)
    return block.bold >= len(block.text) and not block.marker, rank


def _look(block: Block) -> Hashable:
    boldness = (block.bold > 0) + (block.bold > 0.8 * len(block.text))
    column = block.cell and block.cell.column
    return block.kind, block.depth, block.marker, block.style, boldness, column


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _DOUBT), 1 - _DOUBT)
    return math.log(chance / (1 - chance))
