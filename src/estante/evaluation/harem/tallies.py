"""What one outcome adds to a measure's sums, in morphology too, and the figures that those sums give."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from estante.evaluation.harem.alignment import Pair
from estante.evaluation.harem.outcomes import Outcome
from estante.evaluation.harem.terms import AlignableEntity
from estante.evaluation.ratios import precision_recall_f, ratio

#: When two fields are judged together, the verdict is the first of these that either has.
_PRECEDENCE = ("wrong", "over-specified", "missing", "correct")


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
    """The figures of a measure, with the `rates` that it defines (Santos, Seco, Cardoso and Vilela 2006).

    The combined error is (missing + spurious + Σ (1 − credit)) / (pairs + missing + spurious).
    """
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


def tally_morphology(outcome: Outcome, fields: tuple[str, ...]) -> MeasureSums:
    """Judge ``gender``, ``number`` or both (Santos et al. 2006). Gold without morphology is left out."""
    answered = sum(pair.system.entity.gender is not None for pair in outcome.pairs)
    if outcome.gold is None:
        return MeasureSums(answered=answered, spurious=answered)
    if outcome.gold.entity.gender is None:
        return MeasureSums()
    verdicts = [
        min((_verdict(outcome.gold, pair, field) for field in fields), key=_PRECEDENCE.index)
        for pair in outcome.pairs
    ]
    right = (pair for pair, verdict in zip(outcome.pairs, verdicts, strict=True) if verdict == "correct")
    earned = sum(1 if pair.credit == 1 else 0.5 for pair in right)
    missing = verdicts.count("missing") if verdicts else 1
    return MeasureSums(earned, answered, 1, 0, missing, verdicts.count("over-specified"))


def _verdict(gold: AlignableEntity, pair: Pair, field: str) -> str:
    wanted, given = getattr(gold.entity, field), getattr(pair.system.entity, field)
    if given is None or (pair.credit < 1 and gold.words[:1] != pair.system.words[:1]):
        return "missing"
    if given == wanted:
        return "correct"
    if given == "?":
        return "missing"
    return "over-specified" if wanted == "?" else "wrong"
