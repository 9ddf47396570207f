"""A thesaurus against a list of related pairs."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from estante.evaluation.ranking import precision_at, reciprocal_rank

#: The ranks that are scored.
K = 10
#: The types whose links should be in a pair list more often than untyped ones.
TYPED = ("synonym", "broader", "narrower")

#: For each term, the relations that the list gives each of its partners.
Gold = Mapping[str, Mapping[str, Container[str]]]


@dataclass(frozen=True, slots=True)
class RankingScore:
    """Means over the headwords, within the first `K` neighbours."""

    headwords: int
    mrr: float
    precision_at_1: float
    #: The share of headwords with a partner.
    hits: float


@dataclass(frozen=True, slots=True)
class RelationScore:
    """How often links of some types are in the list."""

    links: int
    agreement: float
    #: What untyped links of the same ranks reach.
    untyped: float
    #: The share that the list has with that very relation.
    same_relation: float


def reciprocal_ranks(
    neighbours: Mapping[str, Sequence[str]], gold: Gold, headwords: Iterable[str]
) -> list[float]:
    """Each headword's score; 0 for one that has no neighbours."""
    return [reciprocal_rank(neighbours.get(word, ()), gold[word], K) for word in headwords]


def score_ranking(
    neighbours: Mapping[str, Sequence[str]], gold: Gold, headwords: Sequence[str]
) -> RankingScore:
    ranks, count = reciprocal_ranks(neighbours, gold, headwords), max(len(headwords), 1)
    first = sum(precision_at(neighbours.get(word, ()), gold[word], 1) for word in headwords)
    return RankingScore(len(headwords), sum(ranks) / count, first / count, sum(map(bool, ranks)) / count)


def score_types(links: Iterable[tuple[str, str, int, str]], gold: Gold) -> dict[str, RelationScore]:
    """For each of `TYPED` and for ``all`` of them, from links as (term, related, rank, relation).

    A link counts only if the list knows both its terms: of others it can say nothing.
    """
    seen: dict[str, Counter[int]] = {relation: Counter() for relation in ("related", *TYPED, "all")}
    listed: dict[str, Counter[int]] = {relation: Counter() for relation in seen}
    same: Counter[str] = Counter()
    for term, related, rank, relation in links:
        if relation in seen and term in gold and related in gold:
            for group in (relation, "all") if relation in TYPED else (relation,):
                seen[group][rank] += 1
                listed[group][rank] += related in gold[term]
                same[group] += relation in gold[term].get(related, ())
    untyped = {rank: listed["related"][rank] / count for rank, count in seen.pop("related").items()}
    scores = {}
    for group, ranks in seen.items():
        if total := ranks.total():
            expected = sum(untyped.get(rank, 0) * count for rank, count in ranks.items())
            agreed = listed[group].total()
            scores[group] = RelationScore(total, agreed / total, expected / total, same[group] / total)
    return scores
