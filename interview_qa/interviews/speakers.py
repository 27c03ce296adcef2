"""Who has the floor, and which of the speakers interview."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from corpora.blocks import Block
from corpora.errors import CorpusError
from corpora.labels import first_few
from interview_qa.interviews.clauses import Clause, clauses_of, without_noise

_NOD = re.compile(
    r"(?:\W|\b(?:m+-?hm+|uh-? ?huh|huh|yeah|yep|yes|right|ok|okay|sure|i see|got it|oh|wow|nice"
    r"|cool|great|good|interesting|exactly|totally|ha(?:ha)*)\b)*+",
    re.IGNORECASE,
)
_ROLES = {
    True: re.compile(r"\b(?:interviewer|recruiter|moderator|panell?ist|host)\b", re.IGNORECASE),
    False: re.compile(r"\b(?:interviewee|candidate|applicant|respondent|participant)\b", re.I),
}


@dataclass
class Turn:
    """What one speaker says, across the others' "mm-hmm"."""

    block: Block
    parts: list[int]  # the positions of the blocks that it was joined from
    clauses: Sequence[Clause] = ()

    @cached_property
    def asks(self) -> float:
        """The chance that it closes with a question."""
        return max((clause.asks for clause in self.clauses[-2:]), default=0)

    @cached_property
    def n_told(self) -> float:
        """About how many of its words tell something."""
        return sum(clause.tells for clause in self.clauses)

    @property
    def is_nod(self) -> bool:
        """Whether it only shows that the speaker listens."""
        return _is_nod(self.block.text)


def turns_of(blocks: Sequence[Block]) -> list[Turn]:
    """The turns with their clauses. A nod interrupts no one, unless it answers a question."""
    turns: list[Turn] = []
    for position, block in enumerate(blocks):
        resumes = len(turns) > 1 and turns[-2].block.speaker == block.speaker
        if resumes and turns[-1].is_nod and not _is_answer(turns[-1].block, turns[-2].block):
            turns.pop()
            turns[-1] = Turn(_joined(turns[-1].block, block), [*turns[-1].parts, position])
        else:
            turns.append(Turn(block, [position]))
    for turn, clauses in zip(turns, clauses_of([t.block.text for t in turns]), strict=True):
        turn.clauses = clauses
    return turns


def interviewers_among(turns: Sequence[Turn], named: Sequence[str]) -> list[str]:
    """The speakers who interview: those that are named, or else those who ask more than tell."""
    speakers = list(dict.fromkeys(turn.block.speaker for turn in turns))
    if named:
        wanted = {name.strip().casefold() for name in named}
        if found := [speaker for speaker in speakers if speaker.casefold() in wanted]:
            return found
        raise CorpusError(
            f"`interviewer` is {first_few(list(named))}, but its speakers are "
            f"{first_few([repr(name) for name in speakers], most=12)}."
        )
    if len(speakers) < 2:
        return []
    asked: dict[str, float] = defaultdict(float)
    told: dict[str, float] = defaultdict(float)
    for turn, reply in pairwise(turns):
        asked[turn.block.speaker] += turn.asks * min(reply.n_told, 60)
        told[reply.block.speaker] += turn.asks * min(reply.n_told, 60)
    balance = {speaker: told[speaker] - asked[speaker] for speaker in speakers}
    for speaker in speakers:
        for interviews, label in _ROLES.items():
            balance[speaker] += (-1e9 if interviews else 1e9) * bool(label.search(speaker))
    most = max(balance.values())
    return [speaker for speaker in speakers if balance[speaker] < most / 3]


def _is_nod(text: str) -> bool:
    return len(text) < 60 and "?" not in text and bool(_NOD.fullmatch(without_noise(text)))


def _is_answer(nod: Block, before: Block) -> bool:
    return before.text.endswith("?") and "hm" not in nod.text and len(before.text) < 200


def _joined(first: Block, second: Block) -> Block:
    later = tuple((offset + len(first.text) + 1, time) for offset, time in second.times)
    return first._replace(text=f"{first.text} {second.text}", times=first.times + later)
