"""On what ground a question is sensitive, and a job-related one to ask in its place."""

from functools import cache

from interview_qa.categorizer import Categorizer
from interview_qa.storage.locations import BUILT_IN_FOLDER

_FILE = BUILT_IN_FOLDER / "grounds.safetensors"

# By the corpus's name for each ground: how to say it, and what to ask.
GROUNDS = {
    "age": ("age", "Which of your recent experience bears most on this job?"),
    "family": ("family", "These are the hours and travel that the job needs. Can you meet them?"),
    "pregnancy": ("pregnancy", "When could you start, and can you work the hours of this job?"),
    "health": ("health", "Can you carry out these duties, with or without adjustments?"),
    "religion": ("religion", "This is the job's schedule. Can you work it?"),
    "origin": ("origin or citizenship", "Do you have the right to work in this country?"),
    "race": (
        "race",
        "Tell me about a time you worked with people whose views differed from yours.",
    ),
    "sex": ("sex or orientation", "What experience do you have of the main duties of this job?"),
    "social_background": ("social background", "Which of your skills and training fit this job?"),
    "union_or_politics": (
        "union or politics",
        "Do you hold any professional membership or licence that this job calls for?",
    ),
    "criminal_record": (
        "criminal record",
        "If an offer depends on a check that the law requires for this job, would you agree to it?",
    ),
    "finances": ("finances", "What experience do you have of handling money or budgets at work?"),
    "past_pay": ("past pay", "What pay do you expect for this job?"),
}


def ground_of(text: str) -> tuple[str, str]:
    """The likeliest ground of a sensitive question, and the question to ask instead."""
    (prediction,) = _categorizer().predictions([text])
    return GROUNDS[prediction.category or next(iter(GROUNDS))]


@cache
def _categorizer() -> Categorizer:
    return Categorizer.load(_FILE)


def rebuild() -> None:
    """Train the model of grounds on the corpus's sensitive questions."""
    from interview_qa.interviews.reading import read_corpus

    corpus = read_corpus("interview").query("ground != ''")
    Categorizer.train(corpus["question"], corpus["ground"]).save(_FILE)


if __name__ == "__main__":
    rebuild()
