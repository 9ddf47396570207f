"""Judging a thesaurus's links: in a blind study of its methods, or by reviewing one link at a time."""

from collections.abc import Iterable, Sequence

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import EstanteError, InputError
from estante.formats.text import StrPath, source_name
from estante.thesaurus.judging.blind import LONGEST_COMMENT as LONGEST_COMMENT
from estante.thesaurus.judging.blind import LONGEST_NAME as LONGEST_NAME
from estante.thesaurus.judging.blind import JudgingItem as JudgingItem
from estante.thesaurus.judging.blind import TermProgress as TermProgress
from estante.thesaurus.judging.blind import judge_name as judge_name
from estante.thesaurus.judging.blind import judged_pool
from estante.thesaurus.judging.blind import judges as judges
from estante.thesaurus.judging.blind import judging_progress as judging_progress
from estante.thesaurus.judging.blind import judging_sheet as judging_sheet
from estante.thesaurus.judging.blind import order_similar as order_similar
from estante.thesaurus.judging.blind import record_comment as record_comment
from estante.thesaurus.judging.blind import record_verdict as record_verdict
from estante.thesaurus.judging.blind import study_methods as study_methods
from estante.thesaurus.judging.blind import withdraw_term as withdraw_term
from estante.thesaurus.judging.files import read_study, write_study
from estante.thesaurus.judging.model import VERDICTS as VERDICTS
from estante.thesaurus.judging.model import Proposal
from estante.thesaurus.judging.results import StudyResults as StudyResults
from estante.thesaurus.judging.results import results_plot as results_plot
from estante.thesaurus.judging.results import save_results_plot as save_results_plot
from estante.thesaurus.judging.results import study_results
from estante.thesaurus.judging.reviews import record_review, reviews_of
from estante.thesaurus.judging.store import Judgements, Review
from estante.thesaurus.model import Term
from estante.thesaurus.reader import Thesaurus


def set_up_study(
    collection: Collection, terms: Iterable[str], methods: Sequence[str], *, top: int = 10
) -> list[TermProgress]:
    """Pool each method's `top` neighbours of the key terms, building the methods if need be.

    A later call adds terms and methods; what is pooled already stays as it is, whatever is rebuilt.
    """
    terms = [term for term in terms if term.strip()]
    if not terms or not methods or top < 1:
        raise EstanteError("thesaurus.empty-study")
    proposals = []
    for method in methods:
        with open_thesaurus(collection, method) as thesaurus:
            entries = [thesaurus.uncurated().entry(term, top) for term in terms]
        links = ((entry.term, link) for entry in entries for link in entry.links)
        proposals += [Proposal(term.key, x.key, method, x.rank, term.label, x.label) for term, x in links]
    Judgements(collection.database).propose(proposals)
    return judging_progress(collection)


def review_link(
    collection: Collection, thesaurus: Thesaurus, judge: str, term: str, related: str, verdict: str | None
) -> None:
    """Approve (``similar``) or reject (``not similar``) a link outside any study; None takes that back."""
    one, other = (thesaurus.entry(text, 0).term for text in (term, related))
    if one == other:
        raise EstanteError("thesaurus.same-term", term=term, related=related)
    record_review(collection, thesaurus.term, judge, one, other, verdict)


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
