"""What can be wrong with a file of questions."""

from collections.abc import Iterator
from contextlib import contextmanager


class CorpusError(ValueError):
    """A file that cannot be read or written, or that could be read in more than one way."""


class TooManyRowsError(CorpusError):
    """A file has more rows than `max_rows` allows."""


class NoQuestionsError(CorpusError):
    """A file that was read, and is empty of questions. In a folder, it is passed over."""


class CorpusWarning(UserWarning):
    """Rows were left out or tidied."""


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except CorpusError as error:
        raise type(error)(f"{source}: {error}") from error
