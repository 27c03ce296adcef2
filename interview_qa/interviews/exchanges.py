"""Which clauses of a turn are put to the other side, going by what comes before and after.

Words alone do not tell: "why is this so slow" may be asked, quoted or only thought. But a real
question hands over the floor, and gets an answer.
"""

from collections.abc import Iterator, Sequence

from interview_qa.interviews.clauses import Clause
from interview_qa.interviews.judge import Act
from interview_qa.interviews.speakers import Turn

_FULL_ANSWER = 12  # words
_LAST_WORDS = 20  # whoever goes on for longer after a question wanted no answer


def asked_in(turns: Sequence[Turn], interviewers: Sequence[str]) -> Iterator[list[bool]]:
    """For each turn, which of its clauses ask."""
    is_invited = False  # the candidate has the floor, to ask questions
    owes_answer = False  # the other side has just asked
    for position, turn in enumerate(turns):
        interviews = turn.speaker in interviewers
        reply = next(iter(turns[position + 1 : position + 2]), None)
        is_across = reply is not None and (reply.speaker in interviewers) != interviews
        if not interviewers:
            chosen = [clause.asks > 0.8 for clause in turn.clauses]
        elif not interviews:
            chosen = _of_candidate(turn, reply, is_invited, owes_answer)
            is_invited |= any(chosen)
        else:
            chosen = _of_interviewer(turn, reply if is_across else None, owes_answer)
            if any(clause.acts[Act.HANDS_OVER] > 0.5 for clause in turn.clauses[-3:]):
                is_invited = True
            elif any(chosen):
                is_invited = False
        owes_answer = any(chosen) and is_across
        yield chosen


def _of_interviewer(turn: Turn, answer: Turn | None, is_reply: bool) -> list[bool]:
    """What an interviewer says before an answer is a question, if it can be read as one."""
    clauses = turn.clauses
    told = answer.n_told if answer else 0
    is_doubtful = answer is None or (is_reply and told < _FULL_ANSWER)
    chosen = [clause.asks > (0.85 if is_doubtful else 0.5) for clause in clauses]
    if is_reply:
        chosen = _at_the_end(clauses, chosen, 5 if is_doubtful else _LAST_WORDS)
    if answer and clauses and not is_doubtful and not any(chosen) and told > 1:
        # The later a clause, the likelier that the answer is to it.
        worth = [
            (clause.asks + 0.1 * (1 - clause.acts[Act.CHATS])) * 0.6 ** (len(clauses) - 1 - n)
            for n, clause in enumerate(clauses)
        ]
        best = worth.index(max(worth))
        is_opening = answer.clauses[0].acts[Act.CHATS] > 0.5 and told < _FULL_ANSWER
        chosen[best] = worth[best] > (
            0.25 if is_opening else 0.05 if told >= _FULL_ANSWER else 0.09
        )
    return chosen


def _of_candidate(turn: Turn, reply: Turn | None, is_invited: bool, is_answer: bool) -> list[bool]:
    """A candidate's question ends the turn and gets a reply. The rest are figures of speech."""
    clauses = turn.clauses
    is_replied_to = reply is None or _opens_by_telling(reply)
    if is_invited:
        chosen = [clause.asks > (0.4 if is_replied_to else 0.9) for clause in clauses]
        return _at_the_end(clauses, chosen, _LAST_WORDS)
    chosen = [
        is_replied_to
        and clause.acts[Act.ASKS] > (0.5 if clause.mark == "?" else 0.97 if is_answer else 0.9)
        for clause in clauses
    ]
    return _at_the_end(clauses, chosen, 3)


def _opens_by_telling(turn: Turn) -> bool:
    """Whether it says something of its own before it asks or leads up to anything."""
    for clause in turn.clauses:
        if clause.asks + clause.acts[Act.SETS_UP] > 0.7:
            return False
        if clause.acts[Act.CHATS] < 0.5:
            return True
    return False


def _at_the_end(clauses: Sequence[Clause], chosen: Sequence[bool], most_after: int) -> list[bool]:
    """Those of the chosen that few other words come after."""
    kept, after = [], 0
    for clause, is_chosen in zip(reversed(clauses), reversed(chosen), strict=True):
        kept.append(is_chosen and after <= most_after)
        after += 0 if kept[-1] else clause.n_words
    return kept[::-1]
