"""Set the levels below which a stage passes a question on, and the model abstains."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Floats, Ints
from interview_qa.model.decision import UNFAMILIAR, Decisions
from interview_qa.training.calibration import HeldOut, decide_scored
from interview_qa.training.fitting import LEAST_FAMILIARITY
from interview_qa.training.training_set import Targets

# Shares of the held-out rows: those called unfamiliar, and those that a first stage passes on.
_UNFAMILIAR_SHARE, _DOUBTED_SHARE = 0.005, 0.1
# A scarce corpus knows few words even of its own rows. Up to this share of them may be given up
# to reject text of which it knows only the function words.
_SCARCE_SHARE, _FUNCTION_WORDS_ONLY = 0.15, 0.3
_CASCADE_LOSS = 0.001  # held-out accuracy that may be given up to embed fewer questions
_LEAST_EMBEDDED = 0.2


def set_levels(held: HeldOut, *, scarce: bool) -> None:
    for number, (stage, scored) in enumerate(zip(held.model.stages, held.scored, strict=True)):
        familiarity = scored.known if scored.likeness is None else scored.likeness
        level = _least_familiarity(familiarity, _UNFAMILIAR_SHARE)
        if scarce and scored.likeness is None:
            affordable = _least_familiarity(familiarity, _SCARCE_SHARE)
            level = max(level, min(affordable, _FUNCTION_WORDS_ONLY))
        if number < len(held.scored) - 1:
            level = max(level, _least_familiarity(familiarity, _DOUBTED_SHARE))
        held.set_stage(number, stage.calibrated(min_familiarity=level))
    if len(held.scored) > 1:
        fast, embedded = (
            decide_scored(replace(held.model, stages=[stage]), [scored])
            for stage, scored in zip(held.model.stages, held.scored, strict=True)
        )
        cut = _fit_cut(
            fast.confidences, (embedded.best == held.y).astype(int) - (fast.best == held.y)
        )
        held.set_stage(0, held.model.stages[0].calibrated(min_confidence=cut))
    if held.y.ndim == 1:
        final = held.decide()
        familiar = final.reasons != UNFAMILIAR
        target = held.model.record.target_precision
        threshold = _fit_threshold(
            final.confidences[familiar], is_right(final, held.y)[familiar], target
        )
        held.model = held.model.with_threshold(threshold)


def is_right(decisions: Decisions, y: Targets) -> NDArray[np.bool_]:
    """Whether each row's best guess is among its labels."""
    right: NDArray[np.bool_] = (
        decisions.best == y if y.ndim == 1 else y[np.arange(len(y)), decisions.best]
    )
    return right


def _least_familiarity(familiarity: Floats, share: float) -> float:
    share = max(share, 1 / len(familiarity))  # lest one odd row of a small corpus set the level
    return max(round(float(np.quantile(familiarity, share)), 4), LEAST_FAMILIARITY)


def _fit_cut(confidences: NDArray[np.float64], gains: Ints) -> float:
    """The lowest confidence from which the second stage has next to nothing to add."""
    order = np.argsort(confidences, kind="stable")
    forgone = np.cumsum(gains[order][::-1])[::-1]
    costly = np.flatnonzero(forgone > _CASCADE_LOSS * len(order))
    last = max(costly.max(initial=0), int(_LEAST_EMBEDDED * len(order)))
    return round(float(confidences[order[last]]) + 1e-6, 6)


def _fit_threshold(
    confidences: NDArray[np.float64], correct: NDArray[np.bool_], target: float
) -> float:
    """The lowest confidence from which answers reach the target precision."""
    order = np.argsort(-confidences, kind="stable")
    precisions = np.cumsum(correct[order]) / np.arange(1, len(order) + 1)
    reached = np.flatnonzero(precisions >= target)
    if not len(reached):
        return target
    if reached[-1] == len(order) - 1:
        return target / 2
    # An easy corpus meets any target overall, but a long shot is still no answer.
    return max(float(confidences[order[reached[-1]]]), target / 2)
