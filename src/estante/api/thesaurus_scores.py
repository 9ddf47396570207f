"""Scoring a thesaurus against a list of related pairs."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from os import PathLike

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import InputError
from estante.evaluation import thesaurus as scoring
from estante.evaluation.significance import Comparison, compare_means
from estante.formats.tables import read_rows
from estante.formats.text import source_name
from estante.thesaurus.model import INVERSE, Term, TermEntry

#: A headword is seen this often. If none is, every term with a partner is a headword.
HEADWORD_FREQUENCY = 20


@dataclass(frozen=True, slots=True)
class ThesaurusScores:
    """A method against a pair list."""

    method: str
    #: Single words, among their single-word neighbours.
    words: scoring.RankingScore
    #: Phrases, among all their neighbours.
    phrases: scoring.RankingScore
    #: For each type of link, how often the list has its pairs.
    types: dict[str, scoring.RelationScore]
    against: str | None = None
    #: Of the two methods' MRR over all headwords.
    comparison: Comparison | None = None


def evaluate_thesaurus(
    collection: Collection,
    gold: str | PathLike[str],
    method: str | None = None,
    *,
    against: str | None = None,
) -> ThesaurusScores:
    """Score a method as it was built, without the judges' curation; `against` tests it against another.

    `gold` has the columns term, related and optionally relation. A pair holds in both directions.
    """
    rows = read_rows(gold, {"term": ["termo"], "related": ["relacionado"]}, {"relation": ["relação"]})
    pairs = [(row["term"], row["related"], row["relation"].lower()) for row in rows]
    thesaurus = open_thesaurus(collection, method).uncurated()
    find = cache(thesaurus.term)
    # The pairs of which both members are terms, by key.
    partners: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    terms: dict[str, Term] = {}
    for one, other, relation in pairs:
        if (term := find(one)) and (related := find(other)) and term != related:
            partners[term.key][related.key].add(relation)
            partners[related.key][term.key].add(INVERSE.get(relation, relation))
            terms |= {term.key: term, related.key: related}
    if not partners:
        raise InputError(source_name(gold), "thesaurus.no-gold-pairs")
    headwords = sorted([key for key in partners if terms[key].frequency >= HEADWORD_FREQUENCY] or partners)
    entries = [entry for entry in thesaurus.entries() if entry.term.key in partners]
    neighbours, comparison = _neighbours(entries), None
    if against is not None:
        others = _neighbours(list(open_thesaurus(collection, against).uncurated().entries()))
        ours, theirs = (scoring.reciprocal_ranks(each, partners, headwords) for each in (neighbours, others))
        comparison = compare_means(ours, theirs)
    links = ((x.term.key, link.key, link.rank, link.relation) for x in entries for link in x.links)
    return ThesaurusScores(
        thesaurus.method,
        scoring.score_ranking(neighbours, partners, [key for key in headwords if " " not in key]),
        scoring.score_ranking(neighbours, partners, [key for key in headwords if " " in key]),
        scoring.score_types(links, partners),
        against,
        comparison,
    )


def _neighbours(entries: list[TermEntry]) -> dict[str, list[str]]:
    return {
        entry.term.key: [link.key for link in entry.links if " " in entry.term.key or " " not in link.key]
        for entry in entries
    }
