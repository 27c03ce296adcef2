"""A model's categories, and their columns in its scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from corpora.labels import first_few, label_key
from interview_qa.errors import InputError

MAX_CATEGORIES = 2000


@dataclass(frozen=True)
class Categories:
    names: tuple[str, ...]
    has_off_topic: bool = False  # a further column, after the categories'
    overriding: tuple[str, ...] = ()  # these win if any sentence or clause has them
    candidate_asks: tuple[str, ...] = ()  # the candidate asks these, and the interviewer the rest

    def __len__(self) -> int:
        return len(self.names)

    @property
    def n_columns(self) -> int:
        return len(self.names) + self.has_off_topic

    def find(self, name: object) -> str | None:
        """The model's spelling of a category, or None if it has no such category."""
        column = self._columns.get(label_key(str(name)))
        return None if column is None else self.names[column]

    def column(self, name: object) -> int:
        if (column := self._columns.get(label_key(str(name)))) is None:
            listed = first_few(self.names, most=100)
            raise InputError(f"The model has no category {name!r}. It has: {listed}.")
        return column

    def columns(self, names: Iterable[object]) -> list[int]:
        return list(map(self.column, names))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {label_key(name): column for column, name in enumerate(self.names)}
