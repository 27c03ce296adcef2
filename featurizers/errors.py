"""What can go wrong between a question and its features."""


class FeaturizerError(ValueError):
    """A language, encoder or featurizer cannot be used."""


class TokenizerWarning(UserWarning):
    """spaCy splits text differently from when the model was trained."""
