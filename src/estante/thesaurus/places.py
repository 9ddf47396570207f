"""One document's mentions, looked up by where they start or end."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from estante.thesaurus.phrases import LONGEST


def lowered(text: str) -> str:
    """In lower case, with every offset kept. Patterns are twice as quick on this as when they ignore case."""
    return text.replace("İ", "i").replace("ı", "i").replace("ſ", "s").lower()


class Mentions(NamedTuple):
    """In the order of their start and then their end. Both searches give the longest first."""

    starts: list[int]
    ends: list[int]
    keys: list[str]

    def starting(self, offset: int) -> range:
        return range(bisect_left(self.starts, offset), bisect_right(self.starts, offset))[::-1]

    def ending(self, offset: int) -> list[int]:
        after = bisect_left(self.starts, offset)
        return [at for at in range(max(after - LONGEST**2, 0), after) if self.ends[at] == offset]
