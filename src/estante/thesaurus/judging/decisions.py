"""The one rule for what the judges decided of a pair. The screen, the exports, search and sorting use it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from estante.thesaurus.judging.model import NOT_SIMILAR, NOT_SURE, SIMILAR, Vote
from estante.thesaurus.model import INVERSE, Tally

_Term = TypeVar("_Term", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Decision:
    """What people said of one term as the neighbour of another."""

    tally: Tally
    #: The type that most of its approving reviewers saw, or "". A study's judges see none.
    relation: str
    #: Its mean place in the orders of the judges who had the first term as their key term.
    place: float | None


def decide(
    votes: Iterable[Vote], identify: Callable[[str, str], _Term | None]
) -> dict[tuple[_Term, _Term], Decision]:
    """The decision on each pair, from both its ends. `identify` gives the term of a key and a label.

    Each person counts once, whichever end they judged it from.
    """
    cast: dict[tuple[_Term, _Term], list[tuple[Vote, bool]]] = defaultdict(list)
    for vote in votes:
        one, other = identify(vote.term, vote.term_label), identify(vote.related, vote.related_label)
        if one is not None and other is not None and one != other:
            cast[one, other].append((vote, True))
            cast[other, one].append((vote, False))
    return {pair: _decision(given) for pair, given in cast.items()}


def _decision(votes: list[tuple[Vote, bool]]) -> Decision:
    """Each vote comes with whether it was cast from the pair's first term."""
    by_judge = defaultdict(list)
    for vote, _ in votes:
        by_judge[vote.judge].append(vote)
    voices = Counter(map(_voice, by_judge.values()))
    seen = {
        (vote.judge, vote.relation if forwards else INVERSE.get(vote.relation, vote.relation))
        for vote, forwards in votes
        if vote.verdict == SIMILAR and vote.relation not in ("", "related")
    }
    types = Counter(relation for _, relation in seen).most_common(2)
    tied = len(types) == 2 and types[0][1] == types[1][1]
    places = [vote.rank for vote, forwards in votes if forwards and vote.rank]
    return Decision(
        Tally(voices[SIMILAR], voices[NOT_SIMILAR], voices[NOT_SURE]),
        types[0][0] if types and not tied else "",
        fmean(places) if places else None,
    )


def _voice(votes: list[Vote]) -> str:
    """One person's verdict. A review stands in for their study's; who says both yes and no is not sure."""
    verdicts = {x.verdict for x in votes if x.is_review} or {x.verdict for x in votes} - {NOT_SURE}
    return verdicts.pop() if len(verdicts) == 1 else NOT_SURE
