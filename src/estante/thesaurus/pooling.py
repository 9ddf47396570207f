"""Filling a study's pool so that methods stay comparable: each gives as many neighbours of each key term."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from estante.thesaurus.judging.model import Proposal
from estante.thesaurus.model import Term
from estante.thesaurus.reader import Thesaurus


@dataclass(frozen=True, slots=True)
class Pooled:
    """What a study gains."""

    proposals: list[Proposal]
    #: How many neighbours each method now gives of each key term.
    depth: int
    #: By method, the labels of the key terms for which it has no neighbour.
    gaps: dict[str, list[str]]


def pool(
    present: Sequence[Proposal], terms: Sequence[Term], thesauri: Mapping[str, Thesaurus], top: int
) -> Pooled:
    """Bring every method's list, for the study's key terms and for `terms`, to one length.

    What is `present` stays as the judges saw it. A list grows by the best neighbours that it lacks.
    """
    depth = max([top, *(each.rank or 0 for each in present)])
    lists, neighbours = defaultdict(list), defaultdict[str, dict[str, str]](dict)
    for each in present:
        lists[each.term, each.method].append(each)
        neighbours[each.term][each.related] = each.related_label
    key_terms = {each.term: each.term_label for each in present}
    proposals, gaps = [], defaultdict(list)
    for method, thesaurus in thesauri.items():
        studied = _pooled_keys(thesaurus, key_terms)
        key_terms |= {term.key: term.label for term in terms if term.key not in studied}
        for key, label in key_terms.items():
            listed, pooled = lists[key, method], _pooled_keys(thesaurus, neighbours[key])
            links = thesaurus.entry(label).links if label in thesaurus else ()
            fresh = {pooled.get(link.key, link.key): link.label for link in links}
            for each in listed:
                fresh.pop(each.related, None)
            ranks = range(max((each.rank or 0 for each in listed), default=0) + 1, depth + 1)
            for rank, (related, name) in zip(ranks, fresh.items(), strict=False):
                proposals.append(Proposal(key, related, method, rank, label, name))
            if not (listed or fresh):
                gaps[method].append(label)
    return Pooled(proposals, depth, dict(gaps))


def _pooled_keys(thesaurus: Thesaurus, labels: Mapping[str, str]) -> dict[str, str]:
    """The study's key of each of these terms, by today's: a rebuild may have changed it."""
    return {term.key: key for key, label in labels.items() if (term := thesaurus.term(label))}
