"""A study in which people judge the methods' neighbours without knowing whose they are (Granada 2011, 5.4).

Terms are named by the keys that `judging_progress` and `judging_sheet` give. A link can also be reviewed
outside any study, which curates the thesaurus and leaves the study's results alone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from os import PathLike

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import EstanteError, InputError, UnknownNameError
from estante.formats.grid import column_key
from estante.formats.text import source_name, storable
from estante.reports.plots import inline_svg, save_figure
from estante.thesaurus.judging import files
from estante.thesaurus.judging.files import NOT_SIMILAR, SIMILAR, VERDICTS, Proposal, Study
from estante.thesaurus.judging.plots import cumulative_plot
from estante.thesaurus.judging.results import StudyResults, study_results
from estante.thesaurus.judging.store import REVIEWING, Judgements, Review, blind
from estante.thesaurus.model import Term
from estante.thesaurus.reader import Thesaurus

LONGEST_NAME, LONGEST_COMMENT = 80, 5_000


@dataclass(frozen=True, slots=True)
class TermProgress:
    """How far a judge is with a key term."""

    term: str
    label: str
    judged: int
    total: int


@dataclass(frozen=True, slots=True)
class JudgingItem:
    """A neighbour as a judge sees it: with the judge's own verdict so far, and no sign of its method."""

    related: str
    label: str
    verdict: str | None = None
    rank: int | None = None
    comment: str = ""


def set_up_study(
    collection: Collection, terms: Iterable[str], methods: Sequence[str], *, top: int = 10
) -> list[TermProgress]:
    """Pool each method's `top` neighbours of the key terms, building the methods if need be.

    A later call adds terms and methods; what is pooled already stays as it is, whatever is rebuilt.
    """
    terms = [term for term in terms if term.strip()]
    if not terms or not methods or top < 1:
        raise EstanteError("A study needs at least one key term, one method and one neighbour of each.")
    proposals = []
    for method in methods:
        with open_thesaurus(collection, method) as thesaurus:
            for entry in (thesaurus.uncurated().entry(term, top) for term in terms):
                term = entry.term
                proposals += [
                    Proposal(term.key, x.key, method, x.rank, term.label, x.label) for x in entry.links
                ]
    Judgements(collection.database).propose(proposals)
    return judging_progress(collection)


def withdraw_term(collection: Collection, term: str) -> None:
    """Take a key term that nobody has judged out of the study."""
    if not Judgements(collection.database).withdraw(term):
        raise EstanteError(f"{term!r} is not in the study, or has judgements, which are never discarded.")


def study_methods(collection: Collection) -> list[str]:
    """The methods in the study; none if there is no study."""
    return sorted({proposal.method for proposal in Judgements(collection.database).pool()})


def judges(collection: Collection) -> list[str]:
    """Everyone who has given a verdict in the study."""
    return Judgements(collection.database).judges()


def judging_progress(collection: Collection, judge: str | None = None) -> list[TermProgress]:
    """The key terms, each with the size of its pool and how much of it `judge` has done."""
    store = Judgements(collection.database)
    proposals = store.pool()
    labels = {proposal.term: proposal.term_label for proposal in proposals}
    totals = Counter(term for term, _ in {(proposal.term, proposal.related) for proposal in proposals})
    judged = Counter(() if judge is None else (each.term for each in store.judgements(_name(store, judge))))
    return [TermProgress(term, label, judged[term], totals[term]) for term, label in labels.items()]


def judging_sheet(collection: Collection, judge: str, term: str) -> list[JudgingItem]:
    """A key term's pool, in a lasting order that is this judge's own and says nothing of methods."""
    store = Judgements(collection.database)
    judge = _name(store, judge)
    pool = _pool(store, term)
    said = {x.related: (x.verdict, x.rank, x.comment) for x in store.judgements(judge) if x.term == term}
    shuffled = sorted(
        pool, key=lambda related: sha256(f"{column_key(judge)}\0{term}\0{related}".encode()).digest()
    )
    return [JudgingItem(related, pool[related], *said.get(related, ())) for related in shuffled]


def record_verdict(
    collection: Collection, judge: str, term: str, related: str, verdict: str, comment: str | None = None
) -> None:
    """Record ``similar``, ``not similar`` or ``not sure``. Without a `comment`, an earlier one is kept."""
    store = Judgements(collection.database)
    if verdict not in VERDICTS:
        raise UnknownNameError("unknown.verdict", verdict, VERDICTS)
    if related not in _pool(store, term):
        raise EstanteError(f"{related!r} is not among the terms to judge for {term!r}.")
    if comment is not None and len(comment) > LONGEST_COMMENT:
        raise EstanteError(f"The comment is longer than {LONGEST_COMMENT:,} characters. Shorten it.")
    store.record(_name(store, judge), term, related, verdict, comment and storable(comment).strip())


def order_similar(collection: Collection, judge: str, term: str, related: Sequence[str]) -> None:
    """Put the judge's similar terms in this order, the most similar first; any left out follow."""
    store = Judgements(collection.database)
    store.order(_name(store, judge), term, related)


def judge_name(collection: Collection, judge: str) -> str:
    """The name that this person's verdicts go under, or an error if it cannot be one."""
    return _name(Judgements(collection.database), judge)


def review_link(
    collection: Collection, thesaurus: Thesaurus, judge: str, term: str, related: str, verdict: str | None
) -> None:
    """Approve (``similar``) or reject (``not similar``) a link outside any study; None takes that back."""
    if verdict not in (SIMILAR, NOT_SIMILAR, None):
        raise UnknownNameError("unknown.verdict", str(verdict), (SIMILAR, NOT_SIMILAR))
    judge = judge_name(collection, judge)
    one, other = (thesaurus.entry(text, 0).term for text in (term, related))
    if one == other:
        raise EstanteError(f"{term!r} and {related!r} are the same term. A link joins two.")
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


def judging_results(source: Collection | str | PathLike[str]) -> StudyResults:
    """The tables of a collection's study, or of one in a file that `export_judgements` could have written."""
    if isinstance(source, Collection):
        return study_results(_study(source))
    if not (study := blind(files.read_study(source))).judgements:
        raise InputError(source_name(source), "it has reviews of links, but no verdict of a blind study.")
    return study_results(study)


def results_plot(results: StudyResults, language: str = "en") -> str:
    """The cumulative plots as an ``<svg>`` element, with axes named in ``en`` or ``pt``."""
    with cumulative_plot(results, language) as drawing:
        return inline_svg(drawing)


def save_results_plot(results: StudyResults, path: str | PathLike[str]) -> None:
    """Write the cumulative plots as PNG or SVG."""
    with cumulative_plot(results) as drawing:
        save_figure(drawing, path)


def export_judgements(collection: Collection, path: str | PathLike[str]) -> None:
    """Write the study as .tsv, .csv, .xlsx, .jsonl or .xml."""
    files.write_study(path, _study(collection))


def _study(collection: Collection) -> Study:
    store = Judgements(collection.database)
    if not (study := blind(Study(store.proposals(), store.judgements()))).judgements:
        raise EstanteError(
            "The collection has no judgements yet. Make some in the web page (estante serve), or name a file."
        )
    return study


def _pool(store: Judgements, term: str) -> dict[str, str]:
    if not (pool := {proposal.related: proposal.related_label for proposal in store.pool(term)}):
        raise EstanteError(f"{term!r} is not a key term of the study. Add it first.")
    return pool


def _name(store: Judgements, judge: str) -> str:
    """A judge's name as first typed: another case or accent is the same person coming back."""
    name = " ".join(judge.split())
    free = files.names_a_judge(name) and not column_key(name).endswith(column_key(REVIEWING))
    if not (len(name) <= LONGEST_NAME and name.isprintable() and free):
        raise EstanteError(
            f"A judge cannot be called {name[:LONGEST_NAME]!r}. Type a name of up to {LONGEST_NAME} letters."
        )
    return next((known for known in store.people() if column_key(known) == column_key(name)), name)
