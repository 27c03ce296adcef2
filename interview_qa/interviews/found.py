"""What the finders give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from corpora.blocks import Block

INTERVIEWER, CANDIDATE = "interviewer", "candidate"


@dataclass(slots=True)
class Found:
    """A question, and what stood around it."""

    question: str
    number: int  # of its line or paragraph
    place: str
    section: str = ""
    speaker: str = ""
    asked_by: str = ""
    answer: list[str] = field(default_factory=list)  # its paragraphs or turns
    probes: list[str] = field(default_factory=list)  # the follow-ups that a guide lists under it
    follows: str = ""  # the question that this one follows up, in talk


@dataclass(frozen=True)
class Findings:
    """A document's questions, and the blocks that held none."""

    questions: Sequence[Found]
    passed_over: Sequence[Block]
    interviewers: Sequence[str] = ()
