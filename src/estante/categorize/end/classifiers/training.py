"""What a classifier learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class TrainingSet:
    """Its sums are worked out once, however many classifiers ask for them."""

    #: Documents by words.
    counts: csr_array
    #: Documents by categories: how much each teaches of each. A row of zeros leaves a document out.
    members: np.ndarray

    @cached_property
    def used(self) -> np.ndarray:
        """Whether each document teaches anything."""
        return np.asarray(self.members.any(axis=1))

    @cached_property
    def sums(self) -> np.ndarray:
        """Words by categories: the occurrences."""
        return np.asarray(self.counts.T @ self.members)

    @cached_property
    def occurrences(self) -> np.ndarray:
        """Each word's occurrences in all categories."""
        return np.asarray(self.sums @ np.ones(self.members.shape[1]))

    @cached_property
    def idf(self) -> np.ndarray:
        """log(documents / documents with the word)."""
        return log_ratio(self.used.sum(), self.counts.sign().T @ self.used)


def log_ratio(whole: float, parts: np.ndarray) -> np.ndarray:
    """log(whole / part), and 0 for a word that was never seen."""
    return np.asarray(np.log(np.divide(whole, parts, out=np.ones(len(parts)), where=parts > 0)))
