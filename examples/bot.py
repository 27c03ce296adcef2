"""A small bot. Try: interview-qa route --handlers examples/bot.py:router "When can you start?"."""

import asyncio

from interview_qa import Categorizer, Prediction, Router


def ask_a_person(prediction: Prediction) -> str:
    return f"Passed to a recruiter ({prediction.abstain_reason or prediction.category})."


router = Router(Categorizer.load(), fallback=ask_a_person)


@router.handler("behavioral", "situational")
def coach(prediction: Prediction) -> str:
    return "Answer with one story: situation, task, action, result."


@router.handler("sensitive")
def flag(prediction: Prediction) -> str:
    return f"Flagged for review: {prediction.question}"


@router.handler("logistics")
async def check_calendar(prediction: Prediction) -> str:
    await asyncio.sleep(0.01)  # where a real bot would call a calendar service
    return "Check your notice period and calendar before you answer."
