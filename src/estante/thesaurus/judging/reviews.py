"""Verdicts given on the thesaurus itself, in sight of the method. They never count in a study's results."""

from functools import cache

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.thesaurus.judging.blind import judge_name
from estante.thesaurus.judging.model import NOT_SIMILAR, SIMILAR, Review
from estante.thesaurus.judging.store import Judgements
from estante.thesaurus.model import Term
from estante.thesaurus.reader import Thesaurus


def review_link(
    collection: Collection, thesaurus: Thesaurus, judge: str, term: str, related: str, verdict: str | None
) -> None:
    """Approve (``similar``) or reject (``not similar``) a link outside any study; None takes that back."""
    if verdict not in (SIMILAR, NOT_SIMILAR, None):
        raise UnknownNameError("unknown.verdict", str(verdict), (SIMILAR, NOT_SIMILAR))
    judge = judge_name(collection, judge)
    one, other = (thesaurus.entry(text, 0).term for text in (term, related))
    if one == other:
        raise EstanteError("thesaurus.same-term", term=term, related=related)
    old = [each for each in link_reviews(collection, thesaurus, term).get(other, []) if each.judge == judge]
    new = [Review(judge, one.key, other.key, one.label, other.label, verdict)] if verdict else []
    Judgements(collection.database).replace_reviews(old, new)


def link_reviews(collection: Collection, thesaurus: Thesaurus, term: str) -> dict[Term, list[Review]]:
    """The reviews of a term's links, rejected ones included, by the term at the other end."""
    named = cache(thesaurus.term)
    found: dict[Term, list[Review]] = {}
    for review in Judgements(collection.database).reviews():
        ends = named(review.term_label), named(review.related_label)
        for near, far in (ends, ends[::-1]):
            if near and far and near == named(term) != far:
                found.setdefault(far, []).append(review)
    return found
