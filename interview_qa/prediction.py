"""What a categorizer says of one question."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, slots=True, repr=False)
class Prediction:
    """A question's category, and how far to trust it.

    An abstention keeps its best guess, and gives one of the reasons "no_words", "too_long",
    "unfamiliar" or "uncertain". Only a question with no words has no category. `part` is the
    sentence or clause that made an overriding category win.
    """

    question: str
    category: str | None
    confidence: float
    abstain_reason: str | None
    part: str | None = None
    labels: tuple[str, ...] | None = None  # None unless the model is multi-label

    @property
    def categories(self) -> list[str]:
        """Every category that applies, likeliest first. A single-label model gives its best."""
        if self.labels is None:
            return [] if self.category is None else [self.category]
        return list(self.labels)

    def to_dict(self) -> dict[str, Any]:
        """With the keys that files, `--json` and the service use."""
        record = {
            "question": self.question,
            "predicted_category": self.category,
            "confidence": self.confidence,
            "abstain_reason": self.abstain_reason,
        }
        return record if self.labels is None else record | {"predicted_categories": self.categories}

    def __repr__(self) -> str:
        values = [(field.name, getattr(self, field.name), field.default) for field in fields(self)]
        shown = [f"{name}={value!r}" for name, value, default in values if value is not default]
        return f"Prediction({', '.join(shown)})"
