"""The labels that a partly labelled bank has so far."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from corpora.labels import label_key
from interview_qa.inputs import as_texts

Labels = frozenset[str]  # whatever their spelling

_key = lru_cache(maxsize=2**12)(label_key)


def given_labels(categories: Sequence[object]) -> dict[int, Labels]:
    """The labels of each position that has been labelled. An empty list is a label: none apply."""
    given = {}
    for position, value in enumerate(categories):
        if value is None or (isinstance(value, str | float) and (value == "" or value != value)):
            continue  # quickly, since most are so
        if isinstance(value, Iterable) and not isinstance(value, str):
            given[position] = frozenset(map(_key, as_texts(list(value)))) - {""}
        elif name := _key(as_texts([value])[0]):
            given[position] = frozenset({name})
    return given
