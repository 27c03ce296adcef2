"""The labels in a table's cells: one or several a row, and only those that people stand behind."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from corpora.cells import cell_text
from corpora.errors import CorpusError, CorpusWarning
from corpora.labels import first_few, label_key, unify_spellings
from corpora.options import NO_SEPARATOR

Labels = list[str] | None  # None where a row is unlabelled

# By the name of a column: the cells that say that a row's label is not to be learnt, and why.
_DISOWNED = {
    re.compile(r"labell?ed[ _]by(_new|\.\d+)*", re.IGNORECASE): {
        "model": "labelled by a model",
        "none": "marked as unlabelled",
        "unlabelled": "marked as unlabelled",
        "rejected": "rejected",
    },
    re.compile("answer"): {"reject": "rejected", "ignore": "skipped by the annotator"},  # Prodigy
}
_USUAL_SEPARATORS = ",;|#"
_SERIALIZED = re.compile(r"""\[\s*(["'\[{].*|[\d, ]*)\]|\{\s*["'].*\}""", re.DOTALL)
_LONGEST_SERIALIZED = 10_000


def verdicts_in(name: str) -> dict[str, str]:
    """For a column of this name: the cells that disown a label, each with the reason."""
    return next((found for pattern, found in _DISOWNED.items() if pattern.fullmatch(name)), {})


def without_disowned(
    cells: list[Any], reasons: list[str | None], rows: Sequence[int], source: str
) -> list[Any]:
    """The cells, emptied where there is a reason not to learn them. A warning counts those."""
    disowned: dict[str, list[int]] = {}
    for cell, reason, row in zip(cells, reasons, rows, strict=True):
        if reason and cell not in (None, ""):
            disowned.setdefault(reason, []).append(row)
    for reason, found in disowned.items():
        counted = f"{len(found):,} label{'s' * (len(found) > 1)}"
        message = f"{source}: left out {counted}, {reason}: {first_few(found, 'row')}."
        warnings.warn(message, CorpusWarning, stacklevel=4)
    return [None if reason else cell for cell, reason in zip(cells, reasons, strict=True)]


def with_names(cells: list[Any], names: Sequence[str]) -> list[Any]:
    """Numbered labels by their names. Among such numbers, -1 is no label."""
    named = {-1: None} | dict(enumerate(names))
    return [[named.get(n, n) for n in c] if isinstance(c, list) else named.get(c, c) for c in cells]


def labels_of(cells: list[Any], separator: str | None) -> list[Labels]:
    """Each cell's labels."""
    texts = dict.fromkeys(cell for cell in cells if isinstance(cell, str))
    known = {text: _labels_in(text, separator) for text in texts}
    if separator is None:
        _refuse_joined(text for text in texts if known[text] == [text])
    return [known[cell] if isinstance(cell, str) else _labels_in(cell, separator) for cell in cells]


def unified(labels: list[Any]) -> list[Any]:
    """With one spelling for each category, whether the rows have texts or lists."""
    if all(isinstance(label, str) for label in labels):
        return unify_spellings(labels)
    spelt = iter(unify_spellings([label for found in labels for label in found or ()]))
    return [found and list(dict.fromkeys(islice(spelt, len(found)))) for found in labels]


def _labels_in(cell: Any, separator: str | None) -> Labels:
    """A cell's labels, whether it is text, a list, or either of them serialized."""
    if isinstance(cell, str) and (value := _unserialized(cell.strip())) is not None:
        cell = value
    if isinstance(cell, dict):
        return _labels_in_object(cell)
    if isinstance(cell, list):
        if any(isinstance(item, list) for item in cell):
            raise _not_labels(cell)
        found = (label for item in cell for label in _labels_in(item, separator) or ())
        return list(dict.fromkeys(found))
    text = cell_text(cell)
    if separator and separator != NO_SEPARATOR:
        return list(dict.fromkeys(filter(None, map(str.strip, text.split(separator))))) or None
    return [text] if text.strip() else None


def _refuse_joined(labels: Iterable[str]) -> None:
    """Refuse labels such as "a, b" beside "b, a", or beside "a" and "b", as being lists."""
    distinct = {label_key(label): label for label in labels}
    for separator in _USUAL_SEPARATORS:
        seen: dict[frozenset[str], list[str]] = {}
        for key, label in distinct.items():
            parts = [part.strip() for part in key.split(separator) if part.strip()]
            reordered = seen.setdefault(frozenset(parts), parts) != parts
            if len(parts) > 1 and (reordered or all(part in distinct for part in parts)):
                raise CorpusError(
                    f"cells such as {label[:60]!r} seem to hold several labels. Set "
                    f"`label_separator` to {separator!r}, or to {NO_SEPARATOR!r} if each is one."
                )


def _labels_in_object(cell: dict[str, Any]) -> Labels:
    for key in ("choices", "name", "label"):  # the first is Label Studio's
        if key in cell:
            return _labels_in(cell[key], None)
    scores: Sequence[str] = [cell_text(score) for score in cell.values()]
    if not set(scores) <= {"0", "1", "0.0", "1.0", "true", "false"}:
        raise _not_labels(cell)
    return [key for key, score in zip(cell, scores, strict=True) if score[0] in "1t"]  # spaCy's


def _unserialized(text: str) -> Any:
    if len(text) <= _LONGEST_SERIALIZED and _SERIALIZED.fullmatch(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        # pandas writes a list as Python does, and an array without its commas.
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(re.sub(r"'\s+'", "', '", text))
    return None


def _not_labels(cell: Any) -> CorpusError:
    return CorpusError(
        f"{cell_text(cell)[:60]} is not a label or a list of labels. Set `category_column` to "
        "another column, or to a dotted path such as label.name."
    )
