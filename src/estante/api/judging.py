"""Judging a thesaurus's links: in a blind study of its methods, or by reviewing one link at a time."""

from collections.abc import Iterable, Sequence
from os import PathLike

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import EstanteError, InputError
from estante.formats.text import source_name
from estante.thesaurus.judging import blind, files
from estante.thesaurus.judging.blind import (
    LONGEST_NAME,
    JudgingItem,
    TermProgress,
    judge_name,
    judges,
    judging_progress,
    judging_sheet,
    order_similar,
    record_verdict,
    study_methods,
    withdraw_term,
)
from estante.thesaurus.judging.model import VERDICTS
from estante.thesaurus.judging.plots import results_plot, save_results_plot
from estante.thesaurus.judging.results import StudyResults, study_results
from estante.thesaurus.judging.reviews import link_reviews, review_link
from estante.thesaurus.judging.store import Judgements

__all__ = [
    "LONGEST_NAME",
    "VERDICTS",
    "JudgingItem",
    "StudyResults",
    "TermProgress",
    "export_judgements",
    "judge_name",
    "judges",
    "judging_progress",
    "judging_results",
    "judging_sheet",
    "link_reviews",
    "order_similar",
    "record_verdict",
    "results_plot",
    "review_link",
    "save_results_plot",
    "set_up_study",
    "study_methods",
    "withdraw_term",
]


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
            proposals += blind.proposals_of(thesaurus, terms, top)
    Judgements(collection.database).propose(proposals)
    return judging_progress(collection)


def judging_results(source: Collection | str | PathLike[str]) -> StudyResults:
    """The tables of a collection's study, or of one in a file that `export_judgements` could have written."""
    if isinstance(source, Collection):
        return study_results(blind.judged_pool(source))
    if not (study := files.read_study(source).blind()).judgements:
        raise InputError(source_name(source), "thesaurus.only-reviews")
    return study_results(study)


def export_judgements(collection: Collection, path: str | PathLike[str]) -> None:
    """Write the study, without the reviews, as .tsv, .csv, .xlsx, .jsonl or .xml."""
    files.write_study(path, blind.judged_pool(collection))
