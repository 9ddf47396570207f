"""What a system entity's labels are worth against a gold entity's, in each measure of classification."""

from collections.abc import Iterable

from estante.evaluation.harem.editions import Path, Scenario

Labels = tuple[Path, ...]

#: α, β and γ of Second HAREM: the weights of a category, a type and a subtype.
_WEIGHTS = (1.0, 0.5, 0.25)


def found(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """Identification takes no notice of labels."""
    return 1.0


def category(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """1 if the two share a category."""
    return float(not {label[0] for label in gold}.isdisjoint(label[0] for label in system))


def flat(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """1 if the two share a category with its type."""
    return float(not _typed(gold).isdisjoint(_typed(system)))


def combined(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """The CSC of Santos et al. (2006): 1 for the category, and 1 − (1 + e)/n more for the type.

    The category has n types, and the system gave e wrong ones.
    """
    wanted, best = _typed(gold), 0.0
    for name in {label[0] for label in gold}.intersection(label[0] for label in system):
        given = {label for label in _typed(system) if label[0] == name and len(label) == 2}
        extra = 1 - (1 + len(given - wanted)) / scenario.type_count(name) if given & wanted else 0
        best = max(best, 1, 1 + extra)
    return best


def classification(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """Second HAREM's measure: 1, plus weight · (1 − 1/N) for each level shared, N being the choices there."""
    shared = _levels(gold, scenario) & _levels(system, scenario)
    return 1 + sum(
        _WEIGHTS[len(level) - 1] * (1 - _guessing_rate(level, scenario)) for level in sorted(shared)
    )


def penalised(gold: Labels, system: Labels, scenario: Scenario) -> float:
    """The formula as published: a wrong label also costs weight / N, at its first wrong level."""
    right = _levels(gold, scenario) | {()}
    wrong = sorted(level for level in _levels(system, scenario) - right if level[:-1] in right)
    penalty = sum(_WEIGHTS[len(each) - 1] * _guessing_rate(each, scenario) for each in wrong)
    return classification(gold, system, scenario) - penalty


def _typed(labels: Iterable[Path]) -> set[Path]:
    """Categories with their types. The type OUTRO is no type, except in the categories that have no other."""
    return {
        label[:1] if label[1:2] == ("OUTRO",) and label[0] not in ("VARIADO", "OUTRO") else label[:2]
        for label in labels
    }


def _levels(labels: Iterable[Path], scenario: Scenario) -> set[Path]:
    return {cut[: depth + 1] for cut in map(scenario.cut, labels) for depth in range(len(cut))}


def _guessing_rate(level: Path, scenario: Scenario) -> float:
    return 1 / len(scenario.choices(level[:-1]))
