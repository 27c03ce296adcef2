"""Find the question, category and answer columns by their usual names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from corpora.errors import CorpusError
from corpora.labels import first_few
from corpora.options import NO_COLUMN


@dataclass(frozen=True)
class Role:
    noun: str
    names: tuple[str, ...]
    lesser_names: tuple[str, ...]  # tried only if no column has one of the `names`

    def matches(self, header: Sequence[str], chosen: str | None) -> list[int]:
        """The positions of the columns that could play this role."""
        if chosen in header:
            return [position for position, name in enumerate(header) if name == chosen]
        keys = [_key(name) for name in header]
        for names in [self.names, self.lesser_names] if chosen is None else [(chosen,)]:
            wanted = set(map(_key, names)) - {""}
            if found := [position for position, key in enumerate(keys) if key in wanted]:
                return found
        return []

    def find(self, header: Sequence[str], chosen: str | None) -> int | None:
        found = self.matches(header, chosen)
        if len(found) > 1:
            names = " and ".join(repr(header[position]) for position in found)
            raise CorpusError(
                f"the columns {names} could each hold the {self.noun}. {self._remedy}"
            )
        if found or chosen in (None, NO_COLUMN):
            return found[0] if found else None
        if is_position(chosen) and int(chosen) <= len(header):
            return int(chosen) - 1
        raise CorpusError(f"it has no column {chosen!r}. Its columns: {_listed(header)}.")

    def missing(self, header: Sequence[str]) -> CorpusError:
        if len(header) == 1 and self is not QUESTION:
            return CorpusError(f"it has no {self.noun} column, only questions. Add one.")
        return CorpusError(f"it has no {self.noun} column among {_listed(header)}. {self._remedy}")

    @property
    def _remedy(self) -> str:
        return f"Choose one with --{self.noun}-column."


QUESTION = Role(
    "question",
    ("question", "text", "interview question", "question text", "frage", "pregunta"),
    (
        *("prompt", "query", "utterance", "sentence", "message", "example", "question asked"),
        *("texte", "texto", "q"),
    ),
)
CATEGORY = Role(
    "category",
    (
        *("category", "categories", "label", "type", "intent", "question type"),
        *("question category", "kategorie", "categoría", "categoria", "catégorie"),
    ),
    ("class", "topic", "tag", "kind", "group", "section", "theme", "target", "typ", "tipo"),
)
ANSWER = Role("answer", ("answer", "antwort", "respuesta", "réponse"), ("response", "reply", "a"))


def is_position(chosen: str | None) -> bool:
    return re.fullmatch("[1-9][0-9]{0,4}", chosen or "") is not None


def distinct_names(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """The names, with ".1", ".2" and so on after any that is already in use."""
    used, result, counts = set(taken), [], dict.fromkeys(names, 0)
    for name in names:
        candidate = name
        while candidate in used:
            counts[name] += 1
            candidate = f"{name}.{counts[name]}"
        used.add(candidate)
        result.append(candidate)
    return result


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()).removesuffix("s")


def _listed(header: Sequence[str]) -> str:
    return first_few([f"{name[:40]!r}" for name in header], most=12)
