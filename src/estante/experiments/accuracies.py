"""The table that every study gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from estante.messages import Message, is_code

DIGITS = 4


def heading(name: str) -> str:
    """A column's name for people. A method's or a classifier's stays as it is typed."""
    code = f"experiments.column.{name.lower().replace(' ', '-')}"
    return Message(code) if is_code(code) else name


@dataclass(frozen=True, slots=True)
class Accuracies:
    """A table with a row for each value of what was varied, and a column for each method or mode."""

    varied: str
    values: Sequence[int | str]
    columns: Sequence[str]
    #: Rows by columns: the mean accuracy of the runs, from 0 to 1, and its standard deviation.
    means: Sequence[Sequence[float]]
    deviations: Sequence[Sequence[float]]

    @classmethod
    def of(
        cls, varied: str, values: Iterable[int | str], columns: Sequence[str], runs: np.ndarray
    ) -> "Accuracies":
        means, deviations = runs.mean(axis=0), runs.std(axis=0, ddof=min(1, len(runs) - 1))
        return cls(varied, list(values), columns, *(x.round(DIGITS).tolist() for x in (means, deviations)))

    def column(self, name: str) -> list[float]:
        """One method's or mode's mean accuracies."""
        return [row[self.columns.index(name)] for row in self.means]
