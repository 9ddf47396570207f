"""The labels that a tagger can give, and their place among the network's outputs."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

#: HAREM's values: ``?`` is a name that leaves it open, None one to which it does not apply.
GENDERS = (None, "M", "F", "?")
NUMBERS = (None, "S", "P", "?")


@dataclass(frozen=True, slots=True)
class TagSet:
    """BIES tags for each category, then the types, genders and numbers."""

    categories: tuple[str, ...]
    #: Pairs of a category and one of its types.
    types: tuple[tuple[str, str], ...]
    #: Whether the training text gave gender and number.
    morphology: bool

    @property
    def tags(self) -> int:
        return 1 + 4 * len(self.categories)

    @property
    def heads(self) -> list[slice]:
        """The outputs for the type, the gender and the number; they follow those for the tags."""
        edges = accumulate([self.tags, max(len(self.types), 1), len(GENDERS), len(NUMBERS)])
        return [slice(start, end) for start, end in pairwise(edges)]

    @property
    def outputs(self) -> int:
        return self.heads[-1].stop
