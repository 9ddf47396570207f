"""Judging a thesaurus's links: in a blind study of its methods, or by reviewing one link at a time."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import EstanteError, InputError
from estante.formats.text import StrPath, source_name
from estante.messages import Message
from estante.progress import inform, warn
from estante.thesaurus.judging.blind import LONGEST_COMMENT as LONGEST_COMMENT
from estante.thesaurus.judging.blind import JudgingItem as JudgingItem
from estante.thesaurus.judging.blind import TermProgress as TermProgress
from estante.thesaurus.judging.blind import judged_pool
from estante.thesaurus.judging.blind import judges as judges
from estante.thesaurus.judging.blind import judging_progress as judging_progress
from estante.thesaurus.judging.blind import judging_sheet as judging_sheet
from estante.thesaurus.judging.blind import order_similar as order_similar
from estante.thesaurus.judging.blind import record_comment as record_comment
from estante.thesaurus.judging.blind import record_verdict as record_verdict
from estante.thesaurus.judging.blind import study_depth as study_depth
from estante.thesaurus.judging.blind import study_methods as study_methods
from estante.thesaurus.judging.blind import withdraw_term as withdraw_term
from estante.thesaurus.judging.files import read_study, write_study
from estante.thesaurus.judging.model import VERDICTS as VERDICTS
from estante.thesaurus.judging.people import LONGEST_NAME as LONGEST_NAME
from estante.thesaurus.judging.people import JudgeWork as JudgeWork
from estante.thesaurus.judging.people import judge_name as judge_name
from estante.thesaurus.judging.people import list_judges as list_judges
from estante.thesaurus.judging.people import remove_judge as remove_judge
from estante.thesaurus.judging.people import rename_judge as rename_judge
from estante.thesaurus.judging.plots import results_plot as results_plot
from estante.thesaurus.judging.plots import save_results_plot as save_results_plot
from estante.thesaurus.judging.results import StudyResults as StudyResults
from estante.thesaurus.judging.results import study_results
from estante.thesaurus.judging.reviews import record_review, reviews_of
from estante.thesaurus.judging.store import Judgements, Review
from estante.thesaurus.model import Term
from estante.thesaurus.pooling import pool
from estante.thesaurus.reader import Thesaurus


def set_up_study(
    collection: Collection, terms: Iterable[str], methods: Sequence[str], *, top: int = 10
) -> list[TermProgress]:
    """Pool each method's `top` neighbours of the key terms, building the methods if need be.

    A later call adds terms, methods or neighbours. Every method then covers every key term, to the greatest
    `top` so far. What is pooled already stays as it is, whatever is rebuilt.
    """
    added = extend_study(collection, terms, methods, top)
    inform(added.code, **added.values)
    return judging_progress(collection)


def extend_study(collection: Collection, terms: Iterable[str], methods: Sequence[str], top: int) -> Message:
    """`set_up_study`. It warns of key terms that a method has no neighbour for, and says what it added."""
    store, terms = Judgements(collection.database), [term for term in terms if term.strip()]
    present = store.proposals()
    methods = list(dict.fromkeys([*methods, *(each.method for each in present)]))
    if not (terms or present) or not methods or top < 1:
        raise EstanteError("thesaurus.empty-study")
    with ExitStack() as opened:
        thesauri = {method: opened.enter_context(open_thesaurus(collection, method)) for method in methods}
        named = [thesauri[methods[0]].as_built(term) for term in terms]
        pooled = pool(present, named, {method: x.uncurated() for method, x in thesauri.items()}, top)
    store.propose(pooled.proposals)
    for method, labels in pooled.gaps.items():
        warn("judging.no-neighbours", method=method, terms=labels)
    if not pooled.proposals:
        return Message("judging.nothing-added", top=pooled.depth)
    pairs = {(x.term, x.related) for x in pooled.proposals} - {(x.term, x.related) for x in present}
    labels = list(dict.fromkeys(each.term_label for each in pooled.proposals))
    return Message("judging.added", n=len(pairs), terms=labels, methods=sorted(methods), top=pooled.depth)


def review_link(
    collection: Collection,
    thesaurus: Thesaurus,
    judge: str,
    term: str,
    related: str,
    verdict: str | None,
    relation: str | None = None,
) -> None:
    """Approve (``similar``) or reject (``not similar``) a link outside any study; None takes that back.

    Approving accepts `relation`, the type that the judge saw. By default that is its type in `thesaurus`.
    """
    one, other = (thesaurus.entry(text, 0).term for text in (term, related))
    if one == other:
        raise EstanteError("thesaurus.same-term", term=term, related=related)
    if relation is None:
        links = (*thesaurus.entry(term).links, *thesaurus.dropped(term))
        relation = next((link.relation for link in links if link.key == other.key), "related")
    ends = thesaurus.as_built(term), thesaurus.as_built(related)
    record_review(collection, thesaurus.term, judge, *ends, verdict, relation)


def link_reviews(collection: Collection, thesaurus: Thesaurus, term: str) -> dict[Term, list[Review]]:
    """The reviews of a term's links, rejected ones included, by the term at the other end."""
    return reviews_of(collection, thesaurus.term, thesaurus.term(term))


def judging_results(source: Collection | StrPath) -> StudyResults:
    """The tables of a collection's study, or of one in a file that `export_judgements` could have written."""
    if isinstance(source, Collection):
        return study_results(judged_pool(source))
    if not (study := read_study(source).blind()).judgements:
        raise InputError(source_name(source), "thesaurus.only-reviews")
    return study_results(study)


def export_judgements(collection: Collection, path: StrPath) -> None:
    """Write the study, without the reviews, as .tsv, .csv, .xlsx, .jsonl or .xml."""
    write_study(path, judged_pool(collection))
