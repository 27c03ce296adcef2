"""The questions of a transcript, each with who asked it, when, and the answer that it got."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpora.blocks import Document
from corpora.formats.documents.talk import clock
from interview_qa.interviews.clauses import Clause
from interview_qa.interviews.exchanges import asked_in
from interview_qa.interviews.found import CANDIDATE, INTERVIEWER, Findings, Found
from interview_qa.interviews.judge import Act
from interview_qa.interviews.speakers import Turn, interviewers_among, turns_of

_OPENERS = re.compile(r"(?:(?:so|okay|ok|well|yeah|alright|great|cool)[, ]+)*(?=\S+ )", re.I)
# In characters: a question's set-up, what trails after it, and a question broken off.
_LONGEST_SET_UP, _LONGEST_TRAIL, _LONGEST_FALSE_START = 400, 150, 20


class _Asked(NamedTuple):
    clauses: Sequence[Clause]
    follows_up: bool


def find_in_talk(document: Document) -> Findings | None:
    """The transcript's questions, or None if it is a list whose lines have labels in front."""
    turns = turns_of(document.blocks)
    interviewers = interviewers_among(turns, document.options.interviewers)
    questions: list[Found] = []
    waiting: list[Found] = []  # the questions that the next turns answer
    main: dict[str, str] = {}  # each side's last question that was no follow-up
    for turn, chosen in zip(turns, asked_in(turns, interviewers), strict=True):
        role = (INTERVIEWER if turn.speaker in interviewers else CANDIDATE) if interviewers else ""
        asked = list(_grouped(turn.clauses, chosen))
        end = asked[0].clauses[0].offset if asked else len(turn.text)
        is_courtesy = all(c.acts[Act.CHATS] > 0.5 for c in turn.clauses if c.offset < end)
        for found in waiting:
            said = turn.text[:end].strip()
            if said and found.asked_by != role and not (is_courtesy and found.answer):
                found.answer.append(said)
        if asked:
            waiting = [_found(question.clauses, turn, role) for question in asked]
            for question, found in zip(asked, waiting, strict=True):
                found.follows = main.get(role, "") if question.follows_up else ""
                main[role] = found.follows or found.question
            questions += waiting
    answered = [found for found in questions if found.answer]
    if document.as_list and (not answered or sum(turn.n_told for turn in turns) < len(turns)):
        return None
    used = {(found.number, found.speaker) for found in questions}
    passed_over = [block for block in document.blocks if (block.number, block.speaker) not in used]
    return Findings(questions, passed_over, interviewers)


def _grouped(clauses: Sequence[Clause], chosen: Sequence[bool]) -> Iterator[_Asked]:
    """Each question with its set-up, and with the follow-ups that come in the same breath."""
    spans: list[list[int]] = []  # the first and the last clause that ask
    for position in (n for n, is_chosen in enumerate(chosen) if is_chosen):
        if spans and _carries_on(clauses[spans[-1][0]], clauses[spans[-1][1]], clauses[position]):
            spans[-1][1] = position
        else:
            spans.append([position, position])
    done = 0
    for (first, last), (following, _) in pairwise([*spans, [len(clauses), 0]]):
        start, end = first, last + 1
        while start > done and _leads_up(clauses[start - 1], clauses[start], clauses[first]):
            start -= 1
        while end < following and _trails(clauses[end], clauses[last], following == len(clauses)):
            end += 1
        yield _Asked(clauses[start:end], start == first and clauses[first].leans)
        done = end


def _carries_on(first: Clause, last: Clause, clause: Clause) -> bool:
    """Whether a clause that asks is part of the question that began just before it."""
    if clause.offset - last.offset - len(last.text) > _LONGEST_TRAIL:
        return False
    is_restart = first.mark != "?" and clause.offset - first.offset < _LONGEST_FALSE_START
    closes_a_scene = last.mark == "." and clause.n_words < 6 and clause.acts[Act.FOLLOWS_UP] > 0.05
    return clause.leans or is_restart or closes_a_scene


def _leads_up(clause: Clause, following: Clause, question: Clause) -> bool:
    is_same_sentence = clause.text.rstrip().endswith(",") and clause.n_words > 2
    is_courtesy = clause.acts[Act.CHATS] > (0.95 if is_same_sentence else 0.5)
    if question.offset - clause.offset > _LONGEST_SET_UP or is_courtesy:
        return False
    is_needed = following is question and (question.leans and clause.n_words > 5)
    return clause.acts[Act.SETS_UP] > 0.3 or is_needed or is_same_sentence


def _trails(clause: Clause, question: Clause, is_last: bool) -> bool:
    """Whether it is the rest of the question. Captions put full stops wherever a pause falls."""
    is_near = (
        clause.offset + len(clause.text) - question.offset - len(question.text) < _LONGEST_TRAIL
    )
    chats, sets_up = clause.acts[Act.CHATS], clause.acts[Act.SETS_UP]
    is_apart = chats > 0.8 if is_last else chats + sets_up > 0.5  # it may lead to the next one
    return is_near and question.mark != "?" and not is_apart


def _found(clauses: Sequence[Clause], turn: Turn, role: str) -> Found:
    spoken = " ".join(" ".join(clause.text for clause in clauses).split()).replace(" ,", ",")
    text = _OPENERS.sub("", spoken.strip(" ,"), count=1)
    if spoken[0].isupper() or clauses[-1].mark:
        text = text[0].upper() + text[1:]
    block, offset = turn.block_at(clauses[0].offset)
    found = Found(text, block.number, block.place, speaker=block.speaker, asked_by=role)
    if block.times:
        caption = bisect_right(block.times, offset, key=lambda time: time[0])
        found.place = clock(block.times[max(caption - 1, 0)][1])
    return found
