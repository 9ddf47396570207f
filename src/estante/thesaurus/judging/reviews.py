"""Verdicts given on the thesaurus itself, in sight of the method. They never count in a study's results."""

from collections.abc import Callable
from functools import cache

from estante.collection import Collection
from estante.errors import UnknownNameError
from estante.thesaurus.judging.model import NOT_SIMILAR, SIMILAR
from estante.thesaurus.judging.people import judge_name
from estante.thesaurus.judging.store import Judgements, Review
from estante.thesaurus.model import RELATIONS, Term

#: The term that a label names today, if any: labels outlast a rebuild that changes keys.
Lookup = Callable[[str], Term | None]


def record_review(
    collection: Collection,
    lookup: Lookup,
    judge: str,
    one: Term,
    other: Term,
    verdict: str | None,
    relation: str,
) -> None:
    """Put `verdict`, or nothing, in the place of the judge's review of the link, from whichever end.

    `relation` is the type that the judge saw: what `other` is to `one`.
    """
    if relation not in RELATIONS:
        raise UnknownNameError("judging.unknown-relation", relation, RELATIONS)
    if verdict not in (SIMILAR, NOT_SIMILAR, None):
        raise UnknownNameError("unknown.verdict", str(verdict), (SIMILAR, NOT_SIMILAR))
    judge = judge_name(collection, judge)
    far = lookup(other.label)
    given = reviews_of(collection, lookup, lookup(one.label)).get(far or other, [])
    old = [each for each in given if each.judge == judge]
    new = [Review(judge, one.key, other.key, one.label, other.label, verdict, relation)] if verdict else []
    Judgements(collection.database).replace_reviews(old, new)


def reviews_of(collection: Collection, lookup: Lookup, term: Term | None) -> dict[Term, list[Review]]:
    """By the term at the link's other end."""
    named = cache(lookup)
    found: dict[Term, list[Review]] = {}
    for review in Judgements(collection.database).reviews():
        ends = named(review.term_label), named(review.related_label)
        for near, far in (ends, ends[::-1]):
            if near and far and near == term != far:
                found.setdefault(far, []).append(review)
    return found
