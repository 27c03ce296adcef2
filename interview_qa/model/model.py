"""Everything that a trained categorizer knows."""

from dataclasses import dataclass, field, replace

from featurizers.engine.kernels import Ints
from featurizers.vectorizer import Vectorizer
from interview_qa.model.categories import Categories
from interview_qa.model.decision import DecisionKind
from interview_qa.model.stage import Stage


@dataclass(frozen=True)
class TrainingRecord:
    """How a model was trained. The lists follow the model's categories.

    `calibrated` is false if there were too few labelled rows to measure the confidence on.
    """

    preset: str
    seed: int
    target_precision: float
    calibrated: bool
    support: list[int]
    n_off_topic: int
    held_out_support: list[int]
    held_out_correct: list[int]
    corpus_digest: str
    settings: dict[str, float]
    versions: dict[str, str]
    held_out_precision: float | None = None  # of the answers given
    held_out_answered: float | None = None
    held_out_correct_unshifted: list[int] = field(default_factory=list)  # before `min_recall`
    n_unlabelled: int = 0
    distilled: bool = False  # then the held-out rows' labels are the teacher's


@dataclass(frozen=True, eq=False)
class Model:
    categories: Categories
    stages: list[Stage]  # each is asked only where the one before it is unsure
    decision: DecisionKind
    fingerprints: Ints  # of the training questions, sorted
    record: TrainingRecord

    @property
    def vectorizer(self) -> Vectorizer:
        return self.stages[0].vectorizer

    @property
    def threshold(self) -> float:
        return self.stages[-1].calibration.min_confidence

    def with_threshold(self, threshold: float) -> "Model":
        """An earlier stage must be at least as sure as the last, or it would answer instead."""
        floors = [stage.calibration.min_confidence for stage in self.stages[:-1]] + [0.0]
        stages = [
            stage.calibrated(min_confidence=max(floor, threshold))
            for stage, floor in zip(self.stages, floors, strict=True)
        ]
        return replace(self, stages=stages)
