"""Errors with a message fit for the user, and the notices that are not errors."""

from corpora.errors import CorpusError as CorpusError
from corpora.errors import CorpusWarning as CorpusWarning
from featurizers.errors import FeaturizerError as FeaturizerError
from featurizers.errors import TokenizerWarning as TokenizerWarning


class InputError(ValueError):
    """Questions, categories or options that cannot be used."""


class ModelError(ValueError):
    """A model that cannot be found, read or written."""


class RouterError(ValueError):
    """Handlers that do not match the model's categories."""


class MissingExtraError(ImportError):
    """An optional extra is not installed. The message gives the command that installs it."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(f"{purpose} needs more packages: pip install 'interview-qa[{extra}]'")


class DataWarning(UserWarning):
    """Something about the data that bears on how far a result can be trusted."""


USER_ERRORS = (InputError, ModelError, RouterError, MissingExtraError, CorpusError, FeaturizerError)
NOTICES = (DataWarning, CorpusWarning, TokenizerWarning)
