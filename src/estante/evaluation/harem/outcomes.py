"""From an alignment to what is counted. The editions differ in partial credit and in settling an ALT."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from estante.evaluation.harem.alignment import Aligned, Candidate, Pair, Unit
from estante.evaluation.harem.terms import AlignableEntity

#: What the labels of a system entity (the second) are worth against a gold entity's.
Value = Callable[[AlignableEntity, AlignableEntity], float]


@dataclass(frozen=True, slots=True)
class Outcome:
    """A gold entity with its pairs (missing if it has none), or, with no gold, one spurious system entity."""

    gold: AlignableEntity | None
    pairs: tuple[Pair, ...]
    weight: float = 1.0


def with_partial_credit(aligned: Aligned) -> list[Outcome]:
    """The rules of 2005 and 2006: every pair counts, and an ALT is read as suits the run best."""
    outcomes = []
    for unit in aligned.units:
        readings = [_read_partially(reading, unit) for reading in unit.readings]
        outcomes += max(readings[::-1], key=_merit) if unit.is_alt else readings[0]
    return outcomes + _spurious(aligned, aligned.omitted.union(*map(_paired, aligned.units)))


def with_whole_matches(aligned: Aligned, value: Value, *, relaxed: bool) -> list[Outcome]:
    """The rules of 2008. Strictly, each of an ALT's k readings weighs 1/k; relaxed, only the best counts."""
    outcomes: list[Outcome] = []
    excused = set(aligned.omitted.difference(*map(_paired, aligned.units)))
    for unit in aligned.units:
        distinct = _distinct_readings(unit)
        weight = 1 if relaxed or not distinct else 1 / len(distinct)
        readings = [[_best_match(candidate, value, weight) for candidate in reading] for reading in distinct]
        if relaxed and unit.is_alt and readings:
            readings = [max(reversed(readings), key=lambda one: (_worth(one, value), len(one)))]
            excused |= _paired(unit)
        outcomes += (outcome for reading in readings for outcome in reading)
        pairs = (pair for reading in distinct for candidate in reading for pair in candidate.pairs)
        excused.update(pair.system.number for pair in pairs if pair.credit == 1)
    return outcomes + _spurious(aligned, excused)


def with_same_span_and_category(aligned: Aligned) -> list[Outcome]:
    """The rules of CoNLL. A run's first category is its answer, and any of a vague gold entity's is right."""
    outcomes: list[Outcome] = []
    excused = set(aligned.omitted | aligned.mirrored)
    matched: set[int] = set()

    def match(candidate: Candidate) -> Outcome:
        accepted = {label[0] for label in candidate.gold.labels} or {""}
        free = (twin for twin in candidate.twins if twin.number not in matched)
        right = [Pair(twin, 1.0) for twin in free if (twin.labels[0][0] if twin.labels else "") in accepted]
        return Outcome(candidate.gold, tuple(right[:1]))

    for unit in aligned.units:
        readings = [(reading, [match(each) for each in reading if each.wanted]) for reading in unit.readings]
        reading, best = max(readings, key=lambda one: sum(1 if outcome.pairs else -1 for outcome in one[1]))
        outcomes += best
        matched.update(pair.system.number for outcome in best for pair in outcome.pairs)
        excused.difference_update(twin.number for candidate in reading for twin in candidate.twins)
    return outcomes + _spurious(aligned, excused | matched)


def _paired(unit: Unit) -> set[int]:
    return {pair.system.number for candidate in unit.candidates() for pair in candidate.pairs}


def _spurious(aligned: Aligned, excused: set[int] | frozenset[int]) -> list[Outcome]:
    return _unwanted(mention for mention in aligned.system if mention.number not in excused)


def _unwanted(mentions: Iterable[AlignableEntity]) -> list[Outcome]:
    return [Outcome(None, (Pair(mention, 0.0),)) for mention in mentions]


def _read_partially(reading: Sequence[Candidate], unit: Unit) -> list[Outcome]:
    if not reading:
        touching = {pair.system.number: pair.system for each in unit.candidates() for pair in each.pairs}
        return _unwanted(touching.values())
    outcomes = [Outcome(candidate.gold, candidate.pairs) for candidate in reading if candidate.wanted]
    return outcomes + _unwanted(pair.system for each in reading if not each.wanted for pair in each.pairs)


def _merit(outcomes: list[Outcome]) -> tuple[float, float, int]:
    """F with one correct entity added, then the lower combined error, then the number of entities."""
    earned = sum(pair.credit for outcome in outcomes for pair in outcome.pairs)
    answered = sum(len(outcome.pairs) for outcome in outcomes)
    wanted = sum(outcome.gold is not None for outcome in outcomes)
    events = answered + sum(not outcome.pairs for outcome in outcomes)
    f = 2 * (earned + 1) / (answered + wanted + 2)
    return round(f, 12), -round((events - earned) / (events + 1), 12), len(outcomes)


def _distinct_readings(unit: Unit) -> list[list[Candidate]]:
    """The readings that have entities, those with the same texts made one."""
    merged: dict[tuple[tuple[str, ...], ...], list[Candidate]] = {}
    for reading in unit.readings:
        if wanted := [candidate for candidate in reading if candidate.wanted]:
            texts = tuple(candidate.gold.words for candidate in wanted)
            merged[texts] = list(map(_united, merged[texts], wanted)) if texts in merged else wanted
    return list(merged.values())


def _united(first: Candidate, second: Candidate) -> Candidate:
    pairs = first.pairs + second.pairs
    if first.twins and second.twins and first.twins != second.twins and first.gold.place == second.gold.place:
        # The run repeats this ALT, so its own two readings become one as well.
        pairs = (Pair(_with_labels_of(first.twins[0], second.twins[0]), 1.0), *pairs)
    return replace(first, gold=_with_labels_of(first.gold, second.gold), pairs=pairs)


def _with_labels_of(first: AlignableEntity, second: AlignableEntity) -> AlignableEntity:
    return replace(first, labels=tuple(dict.fromkeys(first.labels + second.labels)))


def _best_match(candidate: Candidate, value: Value, weight: float) -> Outcome:
    correct = [pair for pair in candidate.pairs if pair.credit == 1]
    if len(correct) > 1:
        correct = [max(correct, key=lambda pair: value(candidate.gold, pair.system))]
    return Outcome(candidate.gold, tuple(correct), weight)


def _worth(outcomes: list[Outcome], value: Value) -> float:
    worths = (value(each.gold, pair.system) for each in outcomes if each.gold for pair in each.pairs)
    return round(sum(worths), 12)
