"""What a word, a phrase or a NEAR looks for among running words, and where it finds it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from estante.text.analyser import Phrase

#: The tokens that may stand at each place of a phrase.
Slots = Sequence[frozenset[str]]
#: A first word, and a number of words.
Span = tuple[int, int]
#: Gives, in order, the places at which a phrase starts.
Finder = Callable[[Slots], Sequence[int]]


@dataclass(frozen=True, slots=True)
class Pattern:
    """A chain of steps, each any of some phrases, and each within its distance of the step before it."""

    #: The tokens that were typed.
    words: Phrase
    steps: tuple[tuple[Slots, ...], ...]
    distances: tuple[int, ...] = ()

    def spans(self, find: Finder) -> list[list[Span]]:
        """Each step's occurrences that are part of a whole chain, in order."""
        found = [sorted({(at, len(slots)) for slots in step for at in find(slots)}) for step in self.steps]
        for at, distance in enumerate(self.distances):
            found[at + 1] = _near(found[at + 1], found[at], distance)
        for at, distance in reversed(list(enumerate(self.distances))):
            found[at] = _near(found[at], found[at + 1], distance)
        return found


def _near(spans: list[Span], others: list[Span], distance: int) -> list[Span]:
    """The spans that have one of the others wholly before or after them, at most `distance` words away."""
    firsts, lasts = [first for first, _ in others], sorted(first + count - 1 for first, count in others)

    def any_from(places: list[int], start: int) -> bool:
        at = bisect_left(places, start)
        return at < len(places) and places[at] < start + distance

    return [
        (at, count) for at, count in spans if any_from(firsts, at + count) or any_from(lasts, at - distance)
    ]
