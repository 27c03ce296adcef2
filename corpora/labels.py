"""One spelling for each category."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence

from corpora.errors import CorpusWarning

_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_])(?:[-_](?=[^\W\d_])|\.$)")


def label_key(label: str) -> str:
    """Equal for "Self-Assessment", "self assessment." and "self_assessment"."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return _BETWEEN_WORDS.sub(" ", plain).strip() or plain


def unify_spellings(labels: Sequence[str]) -> list[str]:
    """Each label, trimmed, in the commonest spelling of its category."""
    counts = Counter(labels)
    trimmed = {label: label.encode(errors="replace").decode().strip() for label in counts}
    spellings: dict[str, Counter[str]] = {}
    for label, count in counts.items():
        spellings.setdefault(label_key(label), Counter())[trimmed[label]] += count
    chosen = {key: found.most_common(1)[0][0] for key, found in spellings.items()}
    merged = [
        f"{', '.join(repr(other) for other in found if other != chosen[key])} as {chosen[key]!r}"
        for key, found in spellings.items()
        if len(found) > 1
    ]
    if merged:
        message = f"Some categories are spelt in several ways. Read {first_few(merged)}."
        warnings.warn(message, CorpusWarning, stacklevel=3)
    unified = {label: chosen[label_key(label)] for label in counts}
    return list(map(unified.__getitem__, labels))


def first_few(items: Sequence[object], noun: str = "", *, most: int = 5) -> str:
    """For messages: "rows 2, 3, 5, 8, 13 and 40 more"."""
    listed = ", ".join(map(str, items[:most]))
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return f"{noun}{'s' * (len(items) > 1)} {listed}{rest}" if noun else listed + rest
