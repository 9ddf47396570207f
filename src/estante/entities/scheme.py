"""The labels that a tagger can give, and their place among the network's outputs."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

#: HAREM's values: ``?`` is a name that leaves it open, None one to which it does not apply.
GENDERS = (None, "M", "F", "?")
NUMBERS = (None, "S", "P", "?")


@dataclass(frozen=True, slots=True)
class TagSet:
    """BIES tags for each category, then the types, genders and numbers, then any plain tags."""

    categories: tuple[str, ...]
    #: Pairs of a category and one of its types.
    types: tuple[tuple[str, str], ...]
    #: Whether the training text gave gender and number.
    morphology: bool
    #: The categories of a second set of tags, which follows the plain guidelines.
    plain: tuple[str, ...] = ()

    @property
    def tags(self) -> int:
        return 1 + 4 * len(self.categories)

    @property
    def heads(self) -> list[slice]:
        """The outputs for the type, the gender and the number; they follow those for the tags."""
        edges = accumulate([self.tags, max(len(self.types), 1), len(GENDERS), len(NUMBERS)])
        return [slice(start, end) for start, end in pairwise(edges)]

    @property
    def chains(self) -> dict[str, slice]:
        """The outputs of each CRF, by the name of its transitions among the weights."""
        end = self.heads[-1].stop
        plain = {"plain_transitions": slice(end, end + 1 + 4 * len(self.plain))} if self.plain else {}
        return {"transitions": slice(0, self.tags), **plain}

    @property
    def parts(self) -> list[slice]:
        """Each distribution among the outputs, in order."""
        main, *plain = self.chains.values()
        return [main, *self.heads, *plain]

    @property
    def outputs(self) -> int:
        return self.parts[-1].stop
