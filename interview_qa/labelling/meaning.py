"""Which encoder to compare questions with, and what it says that they are about."""

import warnings
from collections.abc import Sequence

from featurizers.embedding import Encoder, topic_of
from featurizers.engine.kernels import Floats
from featurizers.errors import FeaturizerError
from featurizers.text import MAX_QUESTION_LENGTH
from interview_qa.errors import DataWarning
from interview_qa.inputs import all_cores
from interview_qa.labelling.wording import SMALL_WORDS
from interview_qa.storage.container import Location

EncoderChoice = Encoder | Location | None
AUTO = "auto"

_SAMPLE = 500  # questions
_LEAST_SMALL_WORDS = 0.15  # they are about half of English text
_ENOUGH_FOR_THREADS = 200  # questions


def find_encoder(choice: EncoderChoice, questions: Sequence[str], language: str) -> Encoder | None:
    """The encoder that a caller's `encoder` stands for, or None to go by words.

    "auto" is the default encoder where it is installed and can help: it knows only English.
    """
    if choice is None or isinstance(choice, Encoder):
        return choice
    if choice != AUTO:
        return Encoder(str(choice))
    if language != "en" or not _look_english(questions):
        return None
    try:
        return Encoder()
    except FeaturizerError as error:
        if not isinstance(error.__cause__, ImportError):
            warnings.warn(f"Comparing by words, not meaning. {error}", DataWarning, stacklevel=4)
        return None


def embeddings(questions: Sequence[str], encoder: Encoder) -> Floats:
    """(questions, the encoder's width), on every core if they are many."""
    threads = all_cores() if len(questions) >= _ENOUGH_FOR_THREADS else 1
    return encoder.embed([text[:MAX_QUESTION_LENGTH] for text in questions], threads=threads)


def meanings(questions: Sequence[str], encoder: Encoder) -> Floats:
    """What each question is about, at length 1."""
    return topic_of(embeddings(questions, encoder))


def _look_english(questions: Sequence[str]) -> bool:
    sample = questions[:: len(questions) // _SAMPLE + 1]
    words = " ".join(text[:200] for text in sample).lower().split()
    return sum(word in SMALL_WORDS for word in words) > _LEAST_SMALL_WORDS * len(words)
