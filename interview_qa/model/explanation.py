"""Why a model chose a category: each feature's share of the score."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from interview_qa import look
from interview_qa.prediction import Prediction


@dataclass(frozen=True, slots=True)
class Contribution:
    """What one feature adds to the category's score, and to the runner-up's.

    "word=salary" includes that word's letter groups. Context counts as the features "who asks"
    and "its group".
    """

    feature: str
    score: float
    runner_up_score: float

    @property
    def lead(self) -> float:
        """How much it favours the category over the runner-up."""
        return self.score - self.runner_up_score


@dataclass(frozen=True)
class Explanation:
    """`bias` and the contributions' scores sum to `score`; likewise for the runner-up."""

    prediction: Prediction
    score: float = 0.0
    bias: float = 0.0
    runner_up: str | None = None
    runner_up_score: float = 0.0
    runner_up_bias: float = 0.0
    contributions: tuple[Contribution, ...] = ()  # the most favourable first

    @property
    def supporting(self) -> list[Contribution]:
        """The contributions that favour the category, strongest first."""
        return [c for c in self.contributions if c.lead > 0]

    @property
    def opposing(self) -> list[Contribution]:
        """The contributions that favour the runner-up, strongest first."""
        return [c for c in reversed(self.contributions) if c.lead < 0]

    def to_dict(self) -> dict[str, Any]:
        """As `explain --json` prints it."""
        figures = {name: value for name, value in asdict(self).items() if name != "prediction"}
        part = {"part": self.prediction.part} if self.prediction.part else {}
        return self.prediction.to_dict() | part | figures | {"words": self.leads_by_word()}

    def leads_by_word(self) -> dict[str, float]:
        """Each word's lead, with that of each pair shared between its two words."""
        leads: dict[str, float] = defaultdict(float)
        for contribution in self.contributions:
            template, _, text = contribution.feature.partition("=")
            if template in ("word", "pair"):
                words = [word for word in text.split() if word not in ("<start>", "<end>")]
                for word in words:
                    leads[word] += contribution.lead / len(words)
        return dict(sorted(leads.items(), key=lambda item: -item[1]))

    def _repr_html_(self) -> str:
        return look.fragment("look/explanation.html", explanation=self)
