"""What can be wrong with a file of questions."""


class CorpusError(ValueError):
    """A file that cannot be read or written, or that could be read in more than one way."""


class CorpusWarning(UserWarning):
    """Rows were left out or tidied."""
