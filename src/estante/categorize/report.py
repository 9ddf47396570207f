"""A sorting as one HTML page."""

from collections.abc import Mapping
from os import PathLike

from estante.categorize.model import Model
from estante.categorize.sheet import excerpt
from estante.collection import Collection
from estante.reports.pages import write_page

LEAST_SURE = 30
#: A confidence from which a label is called sure.
SURE = 0.8


def write_report(
    collection: Collection, counts: Mapping[str, int], model: Model, path: str | PathLike[str]
) -> None:
    doubtful = collection.labels.least_sure(LEAST_SURE)
    confidences = [label.confidence or 0 for label in collection.labels if label.category is not None]
    write_page(
        path,
        "estante.categorize",
        "report.html",
        total=sum(counts.values()),
        counts=counts,
        keywords=dict(zip(model.names, model.keywords, strict=True)),
        expected=sum(confidences) / max(len(confidences), 1),
        unsure=sum(confidence < SURE for confidence in confidences),
        sure=SURE,
        language=model.language,
        doubtful=[(label, excerpt(collection.documents[label.id].text)) for label in doubtful],
    )
