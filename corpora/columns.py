"""The parts that columns play, and their usual names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from corpora.errors import CorpusError
from corpora.labels import first_few
from corpora.options import NO_COLUMN


@dataclass(frozen=True)
class Role:
    """The part that a column plays, such as holding the questions."""

    noun: str
    names: tuple[str, ...]
    lesser_names: tuple[str, ...]  # tried only if no column has one of the `names`

    def matches(self, header: Sequence[str], chosen: str | None) -> list[int]:
        """The positions of the columns that could play this role."""
        if chosen in header:
            return [position for position, name in enumerate(header) if name == chosen]
        keys = [name_key(name) for name in header]
        for names in [self.names, self.lesser_names] if chosen is None else [(chosen,)]:
            wanted = name_keys(*names) - {""}
            if found := [position for position, key in enumerate(keys) if key in wanted]:
                return found
        return []

    def is_name(self, name: str) -> bool:
        """Whether a column or field of this name could play the role."""
        return name_key(name) in self._keys

    def find(
        self, header: Sequence[str], chosen: str | None, guessed: Sequence[int] | None = None
    ) -> int | None:
        """The one column that plays this role: the chosen, or else the guessed, or the named."""
        found = self.matches(header, chosen) if chosen is not None or guessed is None else guessed
        if len(found) > 1:
            names = " and ".join(repr(header[position][:60]) for position in found[:12])
            raise CorpusError(
                f"the columns {names} could each hold the {self.noun}. {self._remedy}"
            )
        if found or chosen in (None, NO_COLUMN):
            return found[0] if found else None
        if is_position(chosen) and int(chosen) <= len(header):
            return int(chosen) - 1
        raise CorpusError(f"it has no column {chosen!r}. Its columns: {_listed(header)}.")

    def missing(self, header: Sequence[str]) -> CorpusError:
        """The error for a table in which no column plays this role."""
        if len(header) == 1 and self is not QUESTION:
            return CorpusError(f"it has no {self.noun} column, only questions. Add one.")
        return CorpusError(f"it has no {self.noun} column among {_listed(header)}. {self._remedy}")

    @cached_property
    def _keys(self) -> frozenset[str]:
        return name_keys(*self.names, *self.lesser_names)

    @property
    def _remedy(self) -> str:
        return f"Choose one with `{self.noun}_column`."


QUESTION = Role(
    "question",
    ("question", "text", "interview question", "question text", "frage", "pregunta"),
    (
        *("prompt", "query", "queries", "utterance", "sentence", "message", "example", "pattern"),
        *("sample", "training phrase", "question asked", "front", "fragen", "texte", "texto", "q"),
        "user says",
    ),
)
CATEGORY = Role(
    "category",
    (
        *("category", "categories", "label", "type", "intent", "question type"),
        *("question category", "kategorie", "categoría", "categoria", "catégorie"),
    ),
    (
        *("class", "topic", "tag", "kind", "group", "section", "theme", "target", "competency"),
        *("competencies", "cats", "thema", "typ", "tipo"),
    ),
)
ANSWER = Role(
    "answer",
    ("answer", "antwort", "respuesta", "réponse"),
    ("response", "reply", "replies", "back", "a"),
)


def is_position(chosen: str | None) -> bool:
    """Whether a column was chosen by its number."""
    return re.fullmatch("[1-9][0-9]{0,4}", chosen or "") is not None


def choose(wanted: str, names: Sequence[str], noun: str) -> str:
    """The one of the names that a user means, whatever its case and spacing."""
    for name in [*[wanted] * (wanted in names), *names]:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise CorpusError(f"it has no {noun} {wanted!r}. It has: {_listed(names)}.")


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


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for "Question text", "question_text" and "QuestionTexts"."""
    return re.sub(r"[\W_]+", "", name.casefold()).removesuffix("s")


def name_keys(*names: str) -> frozenset[str]:
    """A set in which to look up a `name_key`."""
    return frozenset(map(name_key, names))


def _listed(header: Sequence[str]) -> str:
    return first_few([f"{name[:40]!r}" for name in header], most=12)
