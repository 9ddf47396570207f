"""Agreement between judges beyond chance. A kappa is None with no items, or with one answer only."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


def cohen_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Two judges' answers on the same items, in the same order (Cohen 1960)."""
    agreed = sum(ours == theirs for ours, theirs in zip(first, second, strict=True))
    if not first:
        return None
    other = Counter(second)
    chance = sum(count * other[answer] for answer, count in Counter(first).items())
    return _kappa(agreed / len(first), chance / len(first) ** 2)


def fleiss_kappa(items: Iterable[Sequence[Hashable]]) -> float | None:
    """The answers that each item got (Fleiss 1971).

    Items may have different numbers of judges; those with fewer than two are left out.
    """
    judged = [Counter(answers) for answers in items if len(answers) > 1]
    if not judged:
        return None
    agreed = sum(
        sum(count * (count - 1) for count in item.values()) / (item.total() * (item.total() - 1))
        for item in judged
    )
    overall = Counter(answer for item in judged for answer in item.elements())
    return _kappa(agreed / len(judged), sum(count**2 for count in overall.values()) / overall.total() ** 2)


def _kappa(observed: float, chance: float) -> float | None:
    return None if chance == 1 else (observed - chance) / (1 - chance)
