"""Which clauses of a turn are put to the other side, going by what comes before and after.

Words alone do not tell: "why is this so slow" may be asked, quoted or only thought. But a real
question hands over the floor, and gets an answer.
"""

import re
from collections.abc import Iterator, Sequence

from interview_qa.interviews.clauses import Clause
from interview_qa.interviews.judge import Act
from interview_qa.interviews.speakers import Turn

_FULL_ANSWER, _STORY = 12, 24  # words
_LAST_WORDS = 20  # whoever goes on for longer after a question wanted no answer
_LONGEST_COURTESY = 9  # words
_SURE = 0.85  # the chance that a clause asks, where nothing else speaks for it
_YES_OR_NO = re.compile(r"\b(?:yes|yeah|no)\b", re.IGNORECASE)


def asked_in(turns: Sequence[Turn], interviewers: Sequence[str]) -> Iterator[list[bool]]:
    """For each turn, which of its clauses ask."""
    has_begun = False  # the greetings are over
    is_invited = False  # the candidate has the floor, to ask questions
    is_reply = False  # the other side has just asked
    is_queried = False  # the candidate has asked what the question means
    for position, turn in enumerate(turns):
        interviews = turn.speaker in interviewers
        # On a panel, a colleague may get a word in before the answer comes.
        later = turns[position + 1 : position + 3]
        reply = next((t for t in later if (t.speaker in interviewers) != interviews), None)
        if not interviewers:
            chosen = [clause.asks > 0.8 for clause in turn.clauses]
        elif interviews:
            chosen = _of_interviewer(turn, reply, is_reply or is_queried)
            if reply and reply is later[0] and not (is_reply or is_queried or any(chosen)):
                chosen = _prompt(turn.clauses, reply, has_begun and not is_invited)
            has_begun |= any(chosen)
            is_invited = turn.hands_over or (is_invited and not any(chosen))
            chosen = _without_hand_over(turn.clauses, chosen, reply)
        else:
            is_queried = is_reply and not is_invited and _is_query(turn)
            chosen = _of_candidate(turn, reply, is_invited, is_reply)
            chosen = [is_chosen and not is_queried for is_chosen in chosen]
            is_invited |= any(chosen)
        is_reply = any(chosen) and reply is not None and reply is later[0]
        yield chosen


def _of_interviewer(turn: Turn, answer: Turn | None, is_reply: bool) -> list[bool]:
    """In a reply to the candidate, only a question at the end is put to them."""
    least = _SURE if answer is None or answer.only_thanks else 0.6 if is_reply else 0.4
    clauses = turn.clauses
    chosen = [clause.asks > least for clause in clauses]
    is_answered = answer is not None and answer.n_told >= _FULL_ANSWER
    if is_reply:
        return _at_the_end(clauses, chosen, _LAST_WORDS if is_answered else 5)
    # A long turn comments first and asks last, so the earlier a clause, the surer it must be.
    late = _at_the_end(clauses, chosen, _LAST_WORDS)
    if is_answered and clauses and clauses[-1].asks > 0.15:
        late[-1] = True
    return [is_late or clause.asks > _SURE for is_late, clause in zip(late, clauses, strict=True)]


def _without_hand_over(
    clauses: Sequence[Clause], chosen: Sequence[bool], reply: Turn | None
) -> list[bool]:
    """To invite questions is a courtesy, but what draws a story instead was no invitation."""
    is_answered = reply is not None and reply.n_told > _STORY and reply.asks < 0.5
    return [
        is_chosen and (is_answered or not clause.hands_over)
        for is_chosen, clause in zip(chosen, clauses, strict=True)
    ]


def _prompt(clauses: Sequence[Clause], answer: Turn, is_under_way: bool) -> list[bool]:
    """What gets an answer was a question, even "Driving licence." Picks the likeliest clause."""
    if not clauses or (
        clauses[-1].acts[Act.CHATS] > 0.9 and answer.n_told < _FULL_ANSWER and not is_under_way
    ):
        return [False] * len(clauses)
    worth = [
        (clause.asks + 0.1 * (1 - clause.acts[Act.CHATS] + is_under_way * _may_hide_one(clause)))
        * 0.7 ** (len(clauses) - 1 - n)  # the later, the likelier that the answer is to it
        for n, clause in enumerate(clauses)
    ]
    is_expected = answer.n_told >= _FULL_ANSWER or (
        is_under_way and (answer.asks < 0.5 or _is_query(answer)) and not answer.only_thanks
    )
    least = 0.05 if is_expected else 0.1 if answer.n_told > 1 and answer.asks < 0.5 else 1
    best = max(worth)
    return [value == best > least for value in worth]


def _may_hide_one(clause: Clause) -> bool:
    """Whether what opens as a courtesy may still ask: it has the mark, or runs on without any."""
    return clause.mark == "?" or (not clause.mark and clause.n_words > _LONGEST_COURTESY)


def _of_candidate(turn: Turn, reply: Turn | None, is_invited: bool, is_answer: bool) -> list[bool]:
    """A candidate's question ends the turn and gets a reply. The rest are figures of speech."""
    clauses = turn.clauses
    is_replied_to = reply is None or (_opens_by_telling(reply) and not reply.only_thanks)
    is_story = turn.n_told > _STORY
    if is_invited and (is_replied_to or not is_story):
        chosen = [clause.asks > (0.4 if is_replied_to else 0.9) for clause in clauses]
        return _at_the_end(clauses, chosen, _LAST_WORDS)
    # A story that ends on something like a question is most often still the story.
    marked, bare = (0.9, 1) if is_story else (0.5, 0.97 if is_answer else 0.9)
    chosen = [
        is_replied_to and clause.acts[Act.ASKS] > (marked if clause.mark == "?" else bare)
        for clause in clauses
    ]
    return _at_the_end(clauses, chosen, 3)


def _is_query(turn: Turn) -> bool:
    """Whether, in place of an answer, it only asks what the question means."""
    if not 0 < sum(clause.n_words for clause in turn.clauses) <= _LAST_WORDS:
        return False
    *before, last = turn.clauses
    may_ask = last.n_words > 3 and last.acts[Act.TELLS] < 0.2 and not _YES_OR_NO.search(turn.text)
    if last.mark != "?" and (last.mark or not may_ask):
        return False
    has_answered = any(c.acts[Act.TELLS] > 0.3 or _YES_OR_NO.search(c.text) for c in before)
    return last.acts[Act.CHATS] > 0.5 or not has_answered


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
