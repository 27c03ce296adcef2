"""Figures from true and predicted classes. Where a denominator is zero, the figure is NaN."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from featurizers.engine.kernels import Ints
from interview_qa.errors import InputError

Figures = NDArray[np.float64]

_Z_95 = 1.959964


class ClassScores(NamedTuple):
    precision: Figures
    recall: Figures
    fbeta: Figures
    support: Ints
    correct: Ints


def class_scores(true: Ints, predicted: Ints, n_classes: int, beta: float = 1.0) -> ClassScores:
    """A negative prediction is a miss that counts against no class's precision."""
    if not 0 < beta < 1e6:
        raise InputError(f"beta must be a positive number, but got {beta}.")
    support = np.bincount(true, minlength=n_classes)
    chosen = np.bincount(predicted[predicted >= 0], minlength=n_classes)
    correct = np.bincount(true[true == predicted], minlength=n_classes)
    fbeta = ratio((1 + beta**2) * correct, beta**2 * support + chosen)
    return ClassScores(ratio(correct, chosen), ratio(correct, support), fbeta, support, correct)


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Figures:
    return np.asarray(np.divide(numerator, np.where(denominator, denominator, np.nan)), float)


def wilson_interval(correct: Ints, total: Ints) -> tuple[Figures, Figures]:
    """The 95% interval of a share. Unlike the normal one, it holds for a few rows too."""
    centre = correct + _Z_95**2 / 2
    spread = _Z_95 * np.sqrt(ratio(correct * (total - correct), total) + _Z_95**2 / 4)
    low, high = ((centre + side * spread) / (total + _Z_95**2) for side in (-1, 1))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


def defined(figure: float) -> float | None:
    """None in place of NaN, as JSON needs."""
    return None if math.isnan(figure) else float(figure)
