"""What one outcome adds to a measure's sums, and the figures that those sums give."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from estante.evaluation.ratios import precision_recall_f, ratio


class MeasureSums(NamedTuple):
    """The first three give precision and recall."""

    earned: float = 0.0
    answered: float = 0.0
    wanted: float = 0.0
    spurious: float = 0.0
    missing: float = 0.0
    over_specified: float = 0.0


@dataclass(frozen=True, slots=True)
class MeasureScore:
    """One measure of a run. A rate is None in the measures that do not define it."""

    precision: float
    recall: float
    f: float
    #: The numerator of precision and recall, and their two denominators.
    earned: float
    system: float
    gold: float
    over_generation: float | None = None
    under_generation: float | None = None
    combined_error: float | None = None
    over_specification: float | None = None


def total(tallies: Iterable[MeasureSums]) -> MeasureSums:
    """Sum tallies exactly, so that their order cannot matter."""
    return MeasureSums(*map(fsum, zip(*tallies, strict=True)))


def score_of(sums: MeasureSums, rates: tuple[str, ...]) -> MeasureScore:
    """The figures of a measure, with the `rates` that it defines (Santos, Seco, Cardoso and Vilela 2006)."""
    events = sums.answered + sums.missing
    fractions = {
        "over_generation": (sums.spurious, sums.answered),
        "under_generation": (sums.missing, sums.wanted),
        "combined_error": (events - sums.earned, events),
        "over_specification": (sums.over_specified, sums.answered),
    }
    precision, recall, f = precision_recall_f(*sums[:3]).tolist()
    defined = {name: float(ratio(*fractions[name])) for name in rates}
    return MeasureScore(precision, recall, f, sums.earned, sums.answered, sums.wanted, **defined)
