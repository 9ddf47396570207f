"""What judging is made of. Terms are named by their keys, and shown by their labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

SIMILAR, NOT_SIMILAR, NOT_SURE = VERDICTS = ("similar", "not similar", "not sure")
#: Among judgements in a file, `REVIEW` proposes a reviewed pair, and its judge's name ends in `REVIEWING`.
REVIEW, REVIEWING = "review", " (thesaurus review)"
#: The type of a review from before types were recorded, in a collection with one method: that method's.
AS_BUILT = "as built"


@dataclass(frozen=True, slots=True)
class Proposal:
    """A neighbour that a method gave a key term, with its rank there if that is known."""

    term: str
    related: str
    method: str
    rank: int | None
    term_label: str
    related_label: str


@dataclass(frozen=True, slots=True)
class Judgement:
    """A judge's verdict on a pair; `rank` is its place in the judge's own order of the similar terms."""

    judge: str
    term: str
    related: str
    verdict: str
    rank: int | None = None
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Vote:
    """A verdict of the study, or a review, as `decide` counts it."""

    judge: str
    term: str
    related: str
    term_label: str
    related_label: str
    verdict: str
    is_review: bool
    #: The type that a reviewer saw, and the place in a study's judge's order.
    relation: str = ""
    rank: int | None = None


@dataclass(frozen=True, slots=True)
class JudgedPool:
    """What was put before the judges, and what they said."""

    proposals: Sequence[Proposal]
    judgements: Sequence[Judgement]
    #: Comments that came with no verdict, so theirs is empty. Files carry them; no result counts them.
    remarks: Sequence[Judgement] = ()

    @property
    def judges(self) -> list[str]:
        return sorted({judgement.judge for judgement in self.judgements})

    def by_pair(self) -> defaultdict[tuple[str, str], dict[str, Judgement]]:
        """What each judge said of each pair."""
        said = defaultdict[tuple[str, str], dict[str, Judgement]](dict)
        for judgement in self.judgements:
            said[judgement.term, judgement.related][judgement.judge] = judgement
        return said

    def blind(self) -> "JudgedPool":
        """The same without the reviews."""
        pooled = [each for each in self.proposals if each.method != REVIEW]
        return JudgedPool(
            pooled, [x for x in self.judgements if not x.judge.endswith(REVIEWING)], self.remarks
        )
