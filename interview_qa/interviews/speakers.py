"""Who has the floor, and which of the speakers interview."""

import re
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
_YES = re.compile(r"\b(?:yes|yeah|yep|sure|okay)\b", re.IGNORECASE)
_THANKS = re.compile(r"(?:ok|okay|great|good|cool|perfect|lovely|right|thanks)\b", re.IGNORECASE)
_INTERVIEWS = re.compile(r"\b(?:interviewer|recruiter|moderator)\b", re.IGNORECASE)
_IS_INTERVIEWED = re.compile(r"\b(?:interviewee|candidate|applicant|respondent)\b", re.IGNORECASE)
_LONG_ANSWER = 60  # words


@dataclass
class Turn:
    """What one speaker says, across the others' "mm-hmm"."""

    blocks: list[Block]
    clauses: Sequence[Clause] = ()

    @property
    def speaker(self) -> str:
        """The speaker's name, which is empty in captions that give none."""
        return self.blocks[0].speaker

    @cached_property
    def text(self) -> str:
        """The words of all its blocks."""
        return " ".join(block.text for block in self.blocks)

    @cached_property
    def asks(self) -> float:
        """The chance that it closes with a question."""
        return max((clause.asks for clause in self.clauses[-2:]), default=0)

    @cached_property
    def n_told(self) -> float:
        """About how many of its words tell something."""
        return sum(clause.tells for clause in self.clauses)

    def block_at(self, offset: int) -> tuple[Block, int]:
        """The block that holds this character of the text, and the offset within it."""
        for block in self.blocks:
            if offset <= len(block.text):
                break
            offset -= len(block.text) + 1
        return block, offset


def turns_of(blocks: Sequence[Block]) -> list[Turn]:
    """The turns with their clauses. A nod interrupts no one, unless it answers a question."""
    turns: list[Turn] = []
    for block in blocks:
        resumes = len(turns) > 1 and turns[-2].speaker == block.speaker
        if resumes and _is_nod(turns[-2].blocks[-1].text, turns[-1].blocks[0].text, block.text):
            turns.pop()
            turns[-1].blocks.append(block)
        else:
            turns.append(Turn([block]))
    for turn, clauses in zip(turns, clauses_of([turn.text for turn in turns]), strict=True):
        turn.clauses = clauses
    return turns


def interviewers_among(turns: Sequence[Turn], named: Sequence[str]) -> list[str]:
    """The speakers who interview: those that are named, or else those who ask more than tell."""
    speakers = list(dict.fromkeys(turn.speaker for turn in turns))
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
    balance = dict.fromkeys(speakers, 0.0)  # words answered, less words drawn from others
    for turn, reply in pairwise(turns):
        answered = turn.asks * min(reply.n_told, _LONG_ANSWER)
        balance[turn.speaker] -= answered
        balance[reply.speaker] += answered
    # A name such as "Interviewer" or "Candidate" settles it, unless all have such a one.
    others = [speaker for speaker in speakers if not _INTERVIEWS.search(speaker)] or speakers
    called = [speaker for speaker in speakers if _IS_INTERVIEWED.search(speaker)]
    if 0 < len(called) < len(speakers):
        return [speaker for speaker in speakers if speaker not in called]
    most = max(balance[speaker] for speaker in others)
    candidates = [speaker for speaker in others if balance[speaker] >= min(most, most / 3)]
    return [speaker for speaker in speakers if speaker not in candidates]


def _is_nod(before: str, text: str, after: str) -> bool:
    """Whether the text only shows that its speaker listens. "Yes" may be a whole answer."""
    if len(text) > 60 or "?" in text or not _NOD.fullmatch(without_noise(text)):
        return False
    is_taken_as_answer = before.endswith("?") or _THANKS.match(after)
    return not (is_taken_as_answer and _YES.search(text) and len(before) < 300)
