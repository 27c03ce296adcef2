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
_YES = re.compile(r"\b(?:yes|yeah|yep|sure|okay)\b", re.IGNORECASE)
_THANKS = re.compile(
    r"(?:ok|okay|great|good|cool|perfect|lovely|brilliant|right|thanks?)\b", re.IGNORECASE
)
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
        return any(clause.hands_over for clause in self.clauses[-3:])

    @property
    def only_thanks(self) -> bool:
        """Whether it just acknowledges what was said, and so answers nothing."""
        return self.n_told < 2 and _THANKS.match(self.text) is not None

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
    """Whoever most answers, talks and says "I", and any other who answers the same people."""
    # A candidate's own questions come last: after the hand-over, the roles are the other way round.
    late = range(len(turns) // 2, len(turns))
    turns = turns[: next((n + 1 for n in late if turns[n].hands_over), None)]
    answers: dict[tuple[str, str], float] = defaultdict(float)  # by who asked and who answered
    for position, (turn, reply) in enumerate(pairwise(turns)):
        weight = turn.asks**2 * (1 - reply.asks / 2) * (1.5 - position / len(turns))
        answers[turn.speaker, reply.speaker] += weight * (0.5 + min(reply.n_told / _LONG_ANSWER, 1))
    # Each cue counts by a speaker's share of it, so that no habit of speech outweighs the rest.
    cues: list[tuple[float, list[tuple[str, float]]]] = [
        (1.5, [(to, n) for (_, to), n in answers.items()]),
        (-1.5, [(by, n) for (by, _), n in answers.items()]),
        (1.5, [(turn.speaker, turn.n_told) for turn in turns]),
        (2, [(turn.speaker, 1) for turn in turns]),  # a panel shares every other turn
        (0.5, [(turn.speaker, len(_I.findall(turn.text))) for turn in turns]),
        (-0.5, [(turn.speaker, len(_YOU.findall(turn.text))) for turn in turns]),
        (-1.5, [(turn.speaker, turn.hands_over) for turn in turns]),
    ]
    balance: dict[str, float] = defaultdict(float)
    for worth, counts in cues:
        total = 1 + sum(n for _, n in counts)
        for speaker, n in counts:
            balance[speaker] += worth * n / total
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
