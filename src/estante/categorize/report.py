"""A sorting as one HTML page."""

from os import PathLike

from estante.categorize.sorting import Sorting, excerpt
from estante.formats.pages import write_page

LEAST_SURE = 30
#: A confidence from which a label is called sure.
SURE = 0.8


def write_report(sorting: Sorting, path: str | PathLike[str]) -> None:
    collection, counts = sorting.collection, sorting.counts()
    doubtful = collection.labels.least_sure(LEAST_SURE)
    confidences = [label.confidence or 0 for label in sorting if label.category is not None]
    write_page(
        path,
        "estante.categorize",
        "report.html",
        total=sum(counts.values()),
        counts=counts,
        keywords=sorting.keywords(),
        expected=sum(confidences) / max(len(confidences), 1),
        unsure=sum(confidence < SURE for confidence in confidences),
        sure=SURE,
        language=sorting.sorter.model.language,
        doubtful=[(label, excerpt(collection.documents[label.id].text)) for label in doubtful],
    )
