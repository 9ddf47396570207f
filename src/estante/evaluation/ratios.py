"""Precision, recall and F, with the one convention that every measure here shares: x / 0 is 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ratio(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    """`part / whole`, or 0 where there is nothing to divide by."""
    part, whole = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    # Sums that were shifted by a swap come back to zero only within rounding.
    return np.divide(part, whole, out=np.zeros(part.shape), where=np.abs(whole) > 1e-9)


def precision_recall_f(earned: ArrayLike, answered: ArrayLike, wanted: ArrayLike) -> NDArray[np.float64]:
    """P = earned / answered, R = earned / wanted and F = 2PR / (P + R), along a new last axis."""
    precision, recall = ratio(earned, answered), ratio(earned, wanted)
    return np.stack([precision, recall, ratio(2 * precision * recall, precision + recall)], axis=-1)
