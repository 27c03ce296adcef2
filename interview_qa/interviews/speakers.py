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
from interview_qa.interviews.judge import Act

_NOD = re.compile(
    r"(?:\W|\b(?:m+-?hm+|uh-? ?huh|huh|yeah|yep|yes|right|ok|okay|sure|i see|got it|oh|wow|nice"
    r"|cool|great|good|interesting|exactly|totally|ha(?:ha)*)\b)*+",
    re.IGNORECASE,
)
_YES = re.compile(r"\b(?:yes|yeah|yep|sure|okay)\b", re.IGNORECASE)
_THANKS = re.compile(r"(?:ok|okay|great|good|cool|perfect|lovely|right|thanks)\b", re.IGNORECASE)
_INTERVIEWS = re.compile(r"\b(?:interviewer|recruiter|moderator)\b", re.IGNORECASE)
_IS_INTERVIEWED = re.compile(r"\b(?:interviewee|candidate|applicant|respondent)\b", re.IGNORECASE)
_I = re.compile(r"\b(?:i|my)\b", re.IGNORECASE)
_YOU = re.compile(r"\b(?:you(?! know)|your)\b", re.IGNORECASE)
_LONG_ANSWER = 30  # words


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

    @property
    def hands_over(self) -> bool:
        """Whether it closes by inviting the other side's questions."""
        return any(clause.acts[Act.HANDS_OVER] > 0.5 for clause in self.clauses[-3:])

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
    # A name such as "Candidate" or "Interviewer" settles it, unless all have such a one.
    candidates = [speaker for speaker in speakers if _IS_INTERVIEWED.search(speaker)]
    if not 0 < len(candidates) < len(speakers):
        others = [speaker for speaker in speakers if not _INTERVIEWS.search(speaker)]
        candidates = _candidates_among(others or speakers, turns)
    return [speaker for speaker in speakers if speaker not in candidates]


def _candidates_among(speakers: Sequence[str], turns: Sequence[Turn]) -> list[str]:
    """Whoever most answers and says "I", and any other who answers the same people as often."""
    answers: dict[tuple[str, str], float] = defaultdict(float)  # by who asked and who answered
    balance: dict[str, float] = defaultdict(float)
    for position, (turn, reply) in enumerate(pairwise(turns)):
        earliness = 1.5 - position / len(turns)  # a candidate's own questions come last
        weight = turn.asks * earliness * (0.5 + min(reply.n_told / _LONG_ANSWER, 1))
        answers[turn.speaker, reply.speaker] += weight
        balance[turn.speaker] -= weight
        balance[reply.speaker] += weight
    for turn in turns:
        own, other = (len(words.findall(turn.text)) for words in (_I, _YOU))
        balance[turn.speaker] += (own - other) / (own + other + 1) - 2 * turn.hands_over
        balance[turn.speaker] += 0.5  # before a panel, every other turn is the candidate's
    first = max(speakers, key=balance.__getitem__)
    answered = {
        speaker: sum(n for (by, to), n in answers.items() if to == speaker and by != first)
        for speaker in speakers
    }
    return [
        speaker
        for speaker in speakers
        if speaker == first or answered[speaker] > max(answered[first] / 2, 2)
    ]


def _is_nod(before: str, text: str, after: str) -> bool:
    """Whether the text only shows that its speaker listens. "Yes" may be a whole answer."""
    if len(text) > 60 or "?" in text or not _NOD.fullmatch(without_noise(text)):
        return False
    is_taken_as_answer = before.endswith("?") or _THANKS.match(after)
    return not (is_taken_as_answer and _YES.search(text) and len(before) < 300)
