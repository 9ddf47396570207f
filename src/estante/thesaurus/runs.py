"""Index arithmetic on runs of rows, in place of loops."""

import numpy as np


def spread(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every place of the ranges ``start .. start + size``: which range it is in, and the place."""
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (starts - (np.cumsum(sizes) - sizes))[which]


def place_in_run(ascending: np.ndarray) -> np.ndarray:
    """How many equal values come before each one."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)


def overlaps(first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of spans that share a place, the earlier one first. `first` is ascending."""
    following = np.arange(1, len(first) + 1)
    return spread(following, np.searchsorted(first, last, side="right") - following)
