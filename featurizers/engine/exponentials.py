"""A row of scores to probabilities, in place. `coldness` is one over the temperature."""

import math

import numpy as np

from featurizers.engine.kernels import Floats, helper

_FAINTEST = np.float32(-40)  # log odds; keeps every probability above zero
_TAYLOR = tuple(np.float32(1 / math.factorial(n)) for n in range(7, -1, -1))


@helper
def softmax(row: Floats, top: np.float32, coldness: np.float32) -> None:
    total = np.float32(0)
    for k in range(len(row)):
        row[k] = _exp((row[k] - top) * coldness)
    for k in range(len(row)):
        total += row[k]
    for k in range(len(row)):
        row[k] /= total


@helper
def sigmoids(row: Floats, coldness: np.float32) -> None:
    for k in range(len(row)):
        odds = _exp(-abs(row[k]) * coldness)
        row[k] = (np.float32(1) if row[k] > 0 else odds) / (np.float32(1) + odds)


@helper
def _exp(x: np.float32) -> np.float32:
    """exp(x / 64) ** 64, for x <= 0. Unlike a call to the C library, it runs on many x at once."""
    y = max(x, _FAINTEST) * np.float32(1 / 64)
    power = np.float32(0)
    for coefficient in _TAYLOR:
        power = power * y + coefficient
    for _ in range(6):
        power *= power
    return power
