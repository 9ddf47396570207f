"""How the runs are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from estante.errors import EstanteError

MOST_RUNS = 10_000


@dataclass(frozen=True, slots=True)
class Split:
    """The rows that have a true label, in two parts, each in random order."""

    test: np.ndarray
    train: np.ndarray


@dataclass(frozen=True, slots=True)
class Design:
    """Random splits into training and test documents. The defaults are those of the thesis."""

    runs: int = 100
    test_share: float = 0.3
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.runs <= MOST_RUNS:
            raise EstanteError("experiments.bad-runs", runs=self.runs, most=MOST_RUNS)
        if not 0 < self.test_share < 1:
            raise EstanteError("experiments.bad-test-share", share=self.test_share)
        if self.seed < 0:
            raise EstanteError("experiments.bad-seed", seed=self.seed)

    def test_size(self, documents: int) -> int:
        """Neither part is ever empty."""
        return min(max(round(self.test_share * documents), 1), documents - 1)

    def splits(self, rows: np.ndarray) -> Iterator[Split]:
        random, size = np.random.default_rng(self.seed), self.test_size(len(rows))
        for _ in range(self.runs):
            shuffled = random.permutation(rows)
            yield Split(shuffled[:size], shuffled[size:])
