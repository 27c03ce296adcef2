"""The one way in for every file of questions."""

from corpora.reader import read_corpus

__all__ = ["read_corpus"]
