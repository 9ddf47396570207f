"""Which entities of a run go with which gold entities, and the credit that each pair earns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from estante.evaluation.harem.editions import Scenario
from estante.evaluation.harem.terms import AlignableEntity, Mentions, Readings, Term


@dataclass(frozen=True, slots=True)
class Pair:
    """A system entity beside a gold one. The credit is 1 exactly when the pair is correct."""

    system: AlignableEntity
    credit: float


@dataclass(frozen=True, slots=True)
class Candidate:
    """A gold entity and the system entities that touch it."""

    gold: AlignableEntity
    pairs: tuple[Pair, ...]
    #: The system entities with the very same boundaries.
    twins: tuple[AlignableEntity, ...]
    #: False once a scenario has removed the gold entity.
    wanted: bool = True


@dataclass(frozen=True, slots=True)
class Unit:
    """An ALT, or a gold entity outside any, which has one reading."""

    readings: tuple[tuple[Candidate, ...], ...]
    is_alt: bool = False

    def candidates(self) -> Iterator[Candidate]:
        """Those of every reading."""
        return (candidate for reading in self.readings for candidate in reading)


@dataclass(frozen=True, slots=True)
class Aligned:
    """A gold document against a run's. Sets hold the numbers of system entities."""

    gold: Mentions
    units: tuple[Unit, ...]
    system: tuple[AlignableEntity, ...]
    #: Paired with an OMITIDO, or lying in one.
    omitted: frozenset[int]
    #: In an ALT of the run that repeats one of the gold, reading for reading.
    mirrored: frozenset[int]


def credit(gold: AlignableEntity, system: AlignableEntity) -> float:
    """1 for the same words, else 0.5 · nc / nd: nc words in common, nd in all (Santos et al. 2006)."""
    if len(gold.words) == len(system.words) and set(gold.words) <= set(system.words):
        return 1.0
    shorter, longer = sorted((system.words, gold.words), key=len)
    common = sum(map(set(longer).__contains__, shorter))
    return 0.5 * common / (len(shorter) + len(longer) - common)


def align(gold: Mentions, run: Mentions) -> Aligned:
    """Pair the entities that share a usable term with the same number."""
    entities = [mention for mention in gold if not _within(mention, gold.omitted)]
    usable = {name for mention in (*entities, *gold.omitted) for name, _ in mention.content}
    system = {mention.number: mention for mention in run}
    holders: defaultdict[Term, list[int]] = defaultdict(list)
    placed: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for mention in system.values():
        placed[mention.place].append(mention.number)
        for term in mention.terms:
            if term[0] in usable:
                holders[term].append(mention.number)
    same_text = gold.letters == run.letters

    def touching(mention: AlignableEntity) -> set[int]:
        return {number for term in mention.terms for number in holders.get(term, ())}

    def candidate(mention: AlignableEntity, barred: set[int]) -> Candidate:
        pairs = [Pair(system[at], credit(mention, system[at])) for at in sorted(touching(mention) - barred)]
        in_place = (system[at] for at in placed.get(mention.place, ()) if at not in barred)
        twins = in_place if same_text else (pair.system for pair in pairs if pair.credit == 1)
        return Candidate(mention, tuple(pairs), tuple(twins))

    scored = {mention.number for mention in entities}
    units = [Unit(((candidate(mention, set()),),)) for mention in gold.plain if mention.number in scored]
    mirrors = {_outline(readings): readings for readings in run.alternatives}
    mirrored: set[int] = set()
    for readings in gold.alternatives:
        repeated = mirrors.get(_outline(readings), ((),) * len(readings))
        mirror = [{each.number for each in one} for one in repeated]
        every = set().union(*mirror)
        mirrored |= every
        candidates = tuple(
            tuple(candidate(mention, every - own) for mention in reading if mention.number in scored)
            for reading, own in zip(readings, mirror, strict=True)
        )
        units.append(Unit(candidates, is_alt=True))
    omitted = {number for fence in gold.omitted for number in touching(fence)}
    omitted.update(mention.number for mention in run if same_text and _within(mention, gold.omitted))
    return Aligned(gold, tuple(units), tuple(system.values()), frozenset(omitted), frozenset(mirrored))


def select(aligned: Aligned, scenario: Scenario) -> Aligned:
    """Apply a scenario's filter to both sides of an alignment."""
    if not scenario.lists:
        return aligned
    filtered = (_filtered(mention, scenario) for mention in aligned.system)
    system = {mention.number: mention for mention in filtered if mention}

    def narrowed(candidate: Candidate) -> Candidate:
        gold = _filtered(candidate.gold, scenario)
        kept = (each for each in candidate.pairs if each.system.number in system)
        pairs = (Pair(system[each.system.number], each.credit) for each in kept)
        twins = (system[twin.number] for twin in candidate.twins if twin.number in system)
        return Candidate(gold or candidate.gold, tuple(pairs), tuple(twins), wanted=gold is not None)

    def narrowed_unit(unit: Unit) -> Unit:
        return Unit(tuple(tuple(map(narrowed, one)) for one in unit.readings), unit.is_alt)

    return replace(aligned, units=tuple(map(narrowed_unit, aligned.units)), system=tuple(system.values()))


def _filtered(mention: AlignableEntity, scenario: Scenario) -> AlignableEntity | None:
    labels = tuple(filter(scenario.keeps, mention.labels))
    if labels == mention.labels:
        return mention
    return replace(mention, labels=labels) if labels else None


def _within(mention: AlignableEntity, fences: tuple[AlignableEntity, ...]) -> bool:
    return any(fence.place[0] <= mention.place[0] and mention.place[1] <= fence.place[1] for fence in fences)


def _outline(readings: Readings) -> tuple[tuple[frozenset[Term], ...], ...]:
    return tuple(tuple(mention.terms for mention in reading) for reading in readings)
