"""The questions of a transcript, each with who asked it, when, and the answer that it got."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpora.blocks import Block, Document
from corpora.formats.documents.talk import clock
from interview_qa.interviews.clauses import Clause
from interview_qa.interviews.exchanges import asked_in
from interview_qa.interviews.found import CANDIDATE, INTERVIEWER, Findings, Found
from interview_qa.interviews.judge import Act
from interview_qa.interviews.speakers import interviewers_among, turns_of

_LONGEST_SET_UP = 70  # words
_OPENERS = re.compile(r"(?:(?:so|okay|ok|well|yeah|alright|great|cool)[, ]+)*(?=\S+ )", re.I)


class _Asked(NamedTuple):
    clauses: Sequence[Clause]
    follows_up: bool


def find_in_talk(document: Document) -> Findings | None:
    """The transcript's questions, or None if it is a list whose lines have labels in front."""
    turns = turns_of(document.blocks)
    if document.as_list and sum(turn.asks > 0.5 for turn in turns) > 0.8 * len(turns):
        return None
    interviewers = interviewers_among(turns, document.options.interviewers)
    questions: list[Found] = []
    waiting: list[Found] = []  # the questions that the next turns answer
    main = {INTERVIEWER: "", CANDIDATE: "", "": ""}  # each side's last question but follow-ups
    used: set[int] = set()
    for turn, chosen in zip(turns, asked_in(turns, interviewers), strict=True):
        role = INTERVIEWER if turn.block.speaker in interviewers else CANDIDATE
        role = role if interviewers else ""
        asked = list(_grouped(turn.clauses, chosen))
        before = turn.block.text[: asked[0].clauses[0].offset] if asked else turn.block.text
        if waiting and waiting[0].asked_by != role and before.strip() and not turn.is_nod:
            for found in waiting:
                found.answer.append(before.strip())
        if asked:
            waiting = [_found(question, turn.block, role) for question in asked]
            for question, found in zip(asked, waiting, strict=True):
                found.follows = main[role] if question.follows_up else ""
                main[role] = found.follows or found.question
            questions += waiting
            used.update(turn.parts)
    passed_over = [block for n, block in enumerate(document.blocks) if n not in used]
    return Findings(questions, passed_over, interviewers)


def _grouped(clauses: Sequence[Clause], chosen: Sequence[bool]) -> Iterator[_Asked]:
    """Each question with its set-up, and with the follow-ups that come in the same breath."""
    firsts: list[int] = []
    for position, clause in enumerate(clauses):
        leans = clause.acts[Act.FOLLOWS_UP] > clause.acts[Act.ASKS]
        is_restart = bool(firsts) and sum(c.n_words for c in clauses[firsts[-1] : position]) < 4
        if chosen[position] and not (firsts and (leans or is_restart)):
            firsts.append(position)
    done = 0
    for first, following in zip(firsts, [*firsts[1:], len(clauses)], strict=False):
        end = 1 + max(n for n in range(first, following) if chosen[n])
        while end < following and _completes(clauses[end - 1], clauses[end]):
            end += 1
        start = first
        while start > done and _leads_up(clauses[start - 1 : first]):
            start -= 1
        acts = clauses[first].acts
        yield _Asked(clauses[start:end], start == first and acts[Act.FOLLOWS_UP] > acts[Act.ASKS])
        done = end


def _completes(question: Clause, clause: Clause) -> bool:
    """Whether the clause is the rest of the question's sentence."""
    return not question.mark and clause.acts[Act.CHATS] < 0.5 and clause.acts[Act.SETS_UP] < 0.5


def _leads_up(clauses: Sequence[Clause]) -> bool:
    fits = sum(clause.n_words for clause in clauses) <= _LONGEST_SET_UP
    return fits and clauses[0].acts[Act.SETS_UP] > 0.3


def _found(asked: _Asked, turn: Block, role: str) -> Found:
    text = " ".join(" ".join(clause.text for clause in asked.clauses).split())
    text = _OPENERS.sub("", text, count=1)
    found = Found(
        text.replace(" ,", ",").strip(" ,"), turn.number, turn.place, "", turn.speaker, role
    )
    if turn.times:
        caption = bisect_right(turn.times, asked.clauses[0].offset, key=lambda time: time[0])
        found.seconds = turn.times[max(caption - 1, 0)][1]
        found.place = clock(found.seconds)
    return found
