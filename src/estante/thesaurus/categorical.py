"""A column of strings, coded so that a test runs once for each distinct value."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Self

import numpy as np
from arro3.core import Array

from estante.collection.arrays import from_codes, to_codes
from estante.text.numbering import Numbering


@dataclass(frozen=True, slots=True)
class Categorical:
    """A column of strings as its distinct values and each row's number among them."""

    values: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, column: Array, respell: Callable[[str], str] | None = None) -> Self:
        values, codes = to_codes(column)
        if respell is None:
            return cls(values, codes)
        numbering = Numbering[str]()
        merged = numbering.of(map(respell, values)).astype(int)
        return cls(list(numbering), merged[codes])

    def __getitem__(self, rows: np.ndarray) -> "Categorical":
        return Categorical(self.values, self.codes[rows])

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Which rows pass a test that is run once for each distinct value."""
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    def among(self, wanted: Container[str]) -> np.ndarray:
        return self.where(wanted.__contains__)

    def compacted(self) -> "Categorical":
        """With only the values that rows have, in the order first met."""
        first = np.full(len(self.values), len(self.codes))
        np.minimum.at(first, self.codes, np.arange(len(self.codes)))
        order = np.argsort(first)
        used = order[: np.count_nonzero(first < len(self.codes))].tolist()
        return Categorical([self.values[code] for code in used], np.argsort(order)[self.codes])

    def arrow(self) -> Array:
        return from_codes(self.values, self.codes)
