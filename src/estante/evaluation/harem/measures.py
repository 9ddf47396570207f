"""The measures by name: which outcomes each counts, and what it makes of one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

from estante.evaluation.harem import values
from estante.evaluation.harem.alignment import Aligned
from estante.evaluation.harem.editions import Scenario
from estante.evaluation.harem.outcomes import (
    Outcome,
    Value,
    with_partial_credit,
    with_same_span_and_category,
    with_whole_matches,
)
from estante.evaluation.harem.tallies import MeasureSums, tally_morphology

Formula = Callable[[values.Labels, values.Labels, Scenario], float]
Judge = Callable[[Outcome], MeasureSums]
#: Settles each document's alignment into the outcomes to count.
CreditRules = Callable[[Iterable[Aligned], Scenario], list[list[Outcome]]]


@dataclass(frozen=True, slots=True)
class Measure:
    """One row of the score table."""

    rules: CreditRules
    judge: Callable[[Scenario], Judge]
    #: What the files must mark for the measure to mean anything: categories, types, morphology or 2008.
    needs: str | None = None
    #: The optional fields of `Score` that it defines.
    rates: tuple[str, ...] = ()
    #: Whether missing and spurious entities are dropped first.
    relative: bool = False

    def tallier(self, scenario: Scenario) -> Judge:
        """The function from an outcome to its part of this measure's sums."""
        judge = self.judge(scenario)
        if not self.relative:
            return judge
        return lambda each: judge(each) if each.gold and each.pairs else MeasureSums()


def _partial(aligned: Iterable[Aligned], scenario: Scenario) -> list[list[Outcome]]:
    return list(map(with_partial_credit, aligned))


def _conll(aligned: Iterable[Aligned], scenario: Scenario) -> list[list[Outcome]]:
    return list(map(with_same_span_and_category, aligned))


def _whole(aligned: Iterable[Aligned], scenario: Scenario, relaxed: bool = False) -> list[list[Outcome]]:
    value = _valuer(values.classification, scenario)
    return [with_whole_matches(document, value, relaxed=relaxed) for document in aligned]


def _valuer(formula: Formula, scenario: Scenario) -> Value:
    remembered = cache(lambda gold, system: formula(gold, system, scenario))
    return lambda gold, system: remembered(gold.labels, system.labels)


def _by_value(formula: Formula, scenario: Scenario) -> Judge:
    """A pair earns its value times its credit; an entity could earn at most its value against itself."""
    value = _valuer(formula, scenario)

    def judge(outcome: Outcome) -> MeasureSums:
        gold, weight = outcome.gold, outcome.weight
        earned = answered = 0.0
        for pair in outcome.pairs:
            answered += weight * value(pair.system, pair.system)
            earned += weight * pair.credit * value(gold, pair.system) if gold else 0
        if gold is None:
            return MeasureSums(answered=answered, spurious=answered)
        wanted = weight * value(gold, gold)
        return MeasureSums(earned, answered, wanted, missing=0 if outcome.pairs else wanted)

    return judge


def _types(scenario: Scenario) -> Judge:
    """As flat, among the pairs whose category is right."""
    category, flat = _valuer(values.category, scenario), _by_value(values.flat, scenario)

    def judge(outcome: Outcome) -> MeasureSums:
        pairs = tuple(pair for pair in outcome.pairs if outcome.gold and category(outcome.gold, pair.system))
        return flat(Outcome(outcome.gold, pairs)) if pairs else MeasureSums()

    return judge


def _morphology(*fields: str) -> Measure:
    rates = ("over_generation", "under_generation", "over_specification")
    return Measure(_partial, lambda _: partial(tally_morphology, fields=fields), "morphology", rates)


def _absolute_and_relative(name: str, measure: Measure) -> dict[str, Measure]:
    return {name: measure, f"{name}-relative": replace(measure, relative=True)}


_relaxed = partial(_whole, relaxed=True)
_found, _category = partial(_by_value, values.found), partial(_by_value, values.category)
_ERRORS = ("over_generation", "under_generation", "combined_error")

MEASURES: dict[str, Measure] = {
    "identification": Measure(_partial, _found, rates=_ERRORS),
    "exact": Measure(_whole, _found, rates=_ERRORS),
    "exact-relaxed": Measure(_relaxed, _found, rates=_ERRORS),
    "strict": Measure(_conll, _found),
    "classification": Measure(_whole, partial(_by_value, values.classification), "2008"),
    "classification-relaxed": Measure(_relaxed, partial(_by_value, values.classification), "2008"),
    "classification-penalised": Measure(_whole, partial(_by_value, values.penalised), "2008"),
    **_absolute_and_relative("categories", Measure(_partial, _category, "categories")),
    "types": Measure(_partial, _types, "types"),
    **_absolute_and_relative("flat", Measure(_partial, partial(_by_value, values.flat), "types")),
    **_absolute_and_relative("combined", Measure(_partial, partial(_by_value, values.combined), "types")),
    **_absolute_and_relative("morphology-gender", _morphology("gender")),
    **_absolute_and_relative("morphology-number", _morphology("number")),
    **_absolute_and_relative("morphology-combined", _morphology("gender", "number")),
}
