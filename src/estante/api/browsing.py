"""Paging through the documents with no query."""

from estante.api.categorize import relearn as relearn
from estante.api.filters import Filters, allowed_keys
from estante.api.hits import Hit, SearchResults
from estante.categorize.sorting import required_sorting as required_sorting
from estante.collection import Collection
from estante.search.snippets import Snippet
from estante.text.excerpts import excerpt


def browse_documents(
    collection: Collection, *, within: Filters | None = None, limit: int = 10, skip: int = 0
) -> SearchResults:
    """A page of the documents that pass the filters, oldest first, each with its opening."""
    allowed = allowed_keys(collection, within)
    if allowed is None:
        total, keys = len(collection.documents), collection.documents.page(skip, limit)
    else:
        total, keys = len(allowed), sorted(allowed)[skip : skip + limit]
    documents = collection.documents.by_keys(keys)
    labels = collection.labels.of([document.id for document in documents])
    hits = (
        Hit(rank, each.id, 0.0, Snippet(excerpt(each.text), ()), labels[each.id].category, each.metadata)
        for rank, each in enumerate(documents, skip + 1)
    )
    return SearchResults(total, tuple(hits))
