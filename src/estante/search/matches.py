"""What a ranking gives."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Matches:
    """How many documents a query finds, and the best of them in order; among equals, the first added."""

    total: int
    best: dict[int, float]
    #: Those of the total that have no word of the query, and that an encoder found.
    by_meaning: Set[int] = frozenset()
    #: For each of the best, the characters of the passage that an encoder holds nearest to the query.
    nearest: Mapping[int, tuple[int, int]] = field(default_factory=dict)


def ordered(scores: Mapping[int, float], count: int | None = None) -> dict[int, float]:
    """The `count` highest, or all, in order; among equals, the first added."""
    return {key: scores[key] for key in sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:count]}


def typed_first(scores: dict[int, float], typed: Set[int], gain: float, count: int) -> dict[int, float]:
    """The `count` highest in order, once those that are `typed` have had a `gain`."""
    return ordered(scores | {key: scores[key] + gain for key in typed & scores.keys()}, count)
