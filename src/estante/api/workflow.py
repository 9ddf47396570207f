"""How far the work on a collection has come, from bringing files to the report."""

from dataclasses import dataclass

from estante.api.audit import audit_sample
from estante.categorize.sorting import last_sorting
from estante.collection import Collection


@dataclass(frozen=True, slots=True)
class WorkDone:
    """Every page shows it, so nothing in it takes a pass over the documents."""

    documents: int
    #: Those that documents can go to.
    categories: int
    sorted: bool
    #: The categories have changed since the sorting.
    outdated: bool
    #: The documents that a person has confirmed or corrected.
    reviewed: int
    #: The audit's sample, and its answers.
    drawn: int
    audited: int


def work_done(collection: Collection) -> WorkDone:
    sorting, sample = last_sorting(collection), audit_sample(collection)
    return WorkDone(
        documents=len(collection.documents),
        categories=len(sorting.names if sorting else collection.labels.scheme.tree().leaves),
        sorted=sorting is not None,
        outdated=sorting is not None and sorting.outdated,
        reviewed=collection.labels.answers.count_corrected(),
        drawn=len(sample),
        audited=sum(each.number is not None for each in sample),
    )
