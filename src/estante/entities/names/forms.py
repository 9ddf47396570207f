"""How the whole collection uses each key, and the thresholds of grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from estante.entities.names.kinds import usual_category


@dataclass(frozen=True, slots=True)
class GroupingParameters:
    #: The share of the evidence about a short form that must point to one name for the rest to join it.
    consensus: float = 0.66
    #: The same for a name that many people have, which must also be explained in `well_known` documents.
    common_consensus: float = 0.9
    well_known: int = 5
    #: A name whose short form is in more than this many times its documents does not take that form over.
    outnumbered: int = 3
    #: A word that comes with a fuller name in this share of its documents, and in `habit` of them, is its
    #: short form whatever the tagger called it.
    dependence: float = 0.6
    habit: int = 3
    #: A word of this many letters without accents is not another word than the same one with them.
    long_word: int = 7


PARAMETERS = GroupingParameters()


class Variant(NamedTuple):
    """One writing of a name, with one category, in documents that give it one context."""

    key: str
    written: str
    category: str
    #: The category that the words beside it point to.
    cue: str
    context: str
    mentions: int
    documents: int

    def ties(self, *signs: str) -> list[str]:
        """The fuller keys that its documents tie it to in these ways."""
        return [tie[1:] for tie in self.context.split("|") if tie[:1] in signs]


class KeyStatistics:
    """Each key's documents and its usual category."""

    def __init__(self, variants: Iterable[Variant]) -> None:
        self.variants: dict[str, list[Variant]] = defaultdict(list)
        for variant in variants:
            self.variants[variant.key].append(variant)
        self.documents = Counter({key: sum([x.documents for x in own]) for key, own in self.variants.items()})
        self.kinds = {key: usual_category(own) for key, own in self.variants.items()}


def majority(votes: Counter[str], share: float) -> str | None:
    """Who has at least this share of the votes."""
    return next(
        (key for key, count in votes.most_common(1) if count and count >= share * votes.total()), None
    )
