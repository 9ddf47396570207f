"""The study: people judge the methods' neighbours without knowing whose they are (Granada 2011, 5.4)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.formats.grid import column_key
from estante.formats.text import storable
from estante.thesaurus.judging.model import VERDICTS, JudgedPool
from estante.thesaurus.judging.people import judge_name
from estante.thesaurus.judging.store import Judgements

LONGEST_COMMENT = 5_000


@dataclass(frozen=True, slots=True)
class TermProgress:
    """How far a judge is with a key term: `judged` of its `total` neighbours. `term` is its key."""

    term: str
    label: str
    judged: int
    total: int


@dataclass(frozen=True, slots=True)
class JudgingItem:
    """A neighbour as a judge sees it: with the judge's own verdict so far, and no sign of its method."""

    #: Its key, which `record_verdict` takes.
    related: str
    label: str
    verdict: str | None = None
    #: Its place in the judge's order of the similar terms.
    rank: int | None = None
    comment: str = ""


def withdraw_term(collection: Collection, term: str) -> None:
    """Take a key term out of the study, if nobody has judged it or commented on it."""
    if not Judgements(collection.database).withdraw(term):
        raise EstanteError("thesaurus.cannot-withdraw", term=term)


def study_methods(collection: Collection) -> list[str]:
    """The methods in the study; none if there is no study."""
    return sorted({proposal.method for proposal in Judgements(collection.database).proposals()})


def study_depth(collection: Collection) -> int:
    """How many neighbours each method gives of a key term; 0 if there is no study."""
    return max((proposal.rank or 0 for proposal in Judgements(collection.database).proposals()), default=0)


def judges(collection: Collection) -> list[str]:
    """Everyone who has given a verdict in the study."""
    return Judgements(collection.database).study().judges


def judging_progress(collection: Collection, judge: str | None = None) -> list[TermProgress]:
    """The key terms, each with the size of its pool and how much of it `judge` has done."""
    store = Judgements(collection.database)
    proposals = store.proposals()
    labels = {proposal.term: proposal.term_label for proposal in proposals}
    totals = Counter(term for term, _ in {(proposal.term, proposal.related) for proposal in proposals})
    said = () if judge is None else store.judgements(judge_name(collection, judge))
    judged = Counter(each.term for each in said)
    return [TermProgress(term, label, judged[term], totals[term]) for term, label in labels.items()]


def judging_sheet(collection: Collection, judge: str, term: str) -> list[JudgingItem]:
    """A key term's pool, in a lasting order that is this judge's own and says nothing of methods."""
    store = Judgements(collection.database)
    judge = judge_name(collection, judge)
    pool = _pool(store, term)
    said = {x.related: (x.verdict, x.rank) for x in store.judgements(judge) if x.term == term}
    comments = store.comments(judge, term)
    seed = f"{column_key(judge)}\0{term}\0"
    shuffled = sorted(pool, key=lambda related: sha256((seed + related).encode()).digest())
    items = (JudgingItem(related, pool[related], *said.get(related, ())) for related in shuffled)
    return [replace(item, comment=comments.get(item.related, "")) for item in items]


def record_verdict(
    collection: Collection,
    judge: str,
    term: str,
    related: str,
    verdict: str | None,
    comment: str | None = None,
) -> None:
    """Record ``similar``, ``not similar`` or ``not sure`` for a pair, in place of any earlier verdict.

    `term` and `related` are the keys that `judging_sheet` uses. A `verdict` of None clears it.
    Without a `comment`, an earlier one is kept.
    """
    store = Judgements(collection.database)
    if verdict is not None and verdict not in VERDICTS:
        raise UnknownNameError("unknown.verdict", verdict, VERDICTS)
    _check_pooled(store, term, related)
    judge, comment = judge_name(collection, judge), comment and _comment(comment)
    if verdict is not None:
        store.record(judge, term, related, verdict, comment)
        return
    store.clear(judge, term, related)
    if comment is not None:
        store.comment(judge, term, related, comment, None)


def record_comment(
    collection: Collection, judge: str, term: str, related: str, comment: str, *, seen: str | None = None
) -> None:
    """Record a comment on a pair, which needs no verdict and counts as none. An empty one deletes the last.

    `seen` is the comment that was being edited. If another has been stored since, both are kept.
    """
    store = Judgements(collection.database)
    _check_pooled(store, term, related)
    seen = seen and storable(seen).strip()
    store.comment(judge_name(collection, judge), term, related, _comment(comment), seen)


def _check_pooled(store: Judgements, term: str, related: str) -> None:
    if related not in _pool(store, term):
        raise EstanteError("thesaurus.not-pooled", related=related, term=term)


def _comment(text: str) -> str:
    if len(text) > LONGEST_COMMENT:
        raise EstanteError("thesaurus.long-comment", most=LONGEST_COMMENT)
    return storable(text).strip()


def order_similar(collection: Collection, judge: str, term: str, related: Sequence[str]) -> None:
    """Put the judge's similar terms in this order, the most similar first; any left out follow."""
    Judgements(collection.database).order(judge_name(collection, judge), term, related)


def judged_pool(collection: Collection) -> JudgedPool:
    """The collection's study without its reviews, once someone has given a verdict."""
    if not (study := Judgements(collection.database).study()).judgements:
        raise EstanteError("thesaurus.no-judgements")
    return study


def _pool(store: Judgements, term: str) -> dict[str, str]:
    if not (pool := {proposal.related: proposal.related_label for proposal in store.proposals(term)}):
        raise EstanteError("thesaurus.no-key-term", term=term)
    return pool
