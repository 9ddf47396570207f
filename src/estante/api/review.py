"""Looking through a collection's documents, and correcting their categories."""

from dataclasses import asdict, dataclass
from typing import Any

from estante.api.categorize import last_sorting, sort_documents, stored_categories
from estante.api.search import Filters, Hit, SearchResults, allowed_keys
from estante.categorize.categories import Categories, as_categories
from estante.categorize.sheet import excerpt
from estante.categorize.sorting import Sorting, SortingProduct
from estante.categorize.sorting import required_sorting as required_sorting
from estante.collection import Collection
from estante.collection.labels import Label
from estante.collection.products import Product
from estante.errors import UnknownNameError
from estante.formats.text import typed_key
from estante.search.snippets import Snippet
from estante.text.analyser import analyser_for, stem_of
from estante.text.recognition import language_for


@dataclass(frozen=True, slots=True)
class Doubt:
    """A document that awaits a person's look."""

    label: Label
    excerpt: str


def review_queue(
    collection: Collection, count: int = 10, *, category: str | None = None, skip: int = 0
) -> list[Doubt]:
    """The documents that nobody has corrected, the least sure first."""
    labels = collection.labels.least_sure(count, category, skip)
    return [Doubt(label, excerpt(collection.documents[label.id].text)) for label in labels]


def label_of(collection: Collection, document_id: str) -> Label:
    """A document's label, as corrected."""
    return collection.labels.of([collection.documents[document_id].id])[document_id]


def deciding_spans(collection: Collection, label: Label, text: str) -> list[tuple[int, int]]:
    """Where the words that decided a label stand in `text`, in any inflection."""
    if not label.words:
        return []
    reader = analyser_for(language_for(collection).code)
    deciding, words = set(reader.key(reader.tokens(" ".join(label.words)))), reader.locate(text)
    return [
        words.span(place)
        for place, token in enumerate(words.tokens)
        if stem_of(token) in deciding and not reader.is_stop(token)
    ]


def correct_label(collection: Collection, document_id: str, category: str | None) -> None:
    """Give a document one of the sorting's categories, or none. It is on disk when this returns."""
    names = required_sorting(collection).names
    if category is not None and category not in names:
        raise UnknownNameError("unknown.category", category, names)
    collection.labels.correct({collection.documents[document_id].id: category or ""})


def last_correction(collection: Collection) -> Label | None:
    """The label of the document corrected last: the one that `collection.labels.undo` would take back."""
    document_id = collection.labels.last_corrected()
    return None if document_id is None else collection.labels.of([document_id]).get(document_id)


def relearn(collection: Collection) -> Sorting:
    """Sort again with the same categories, options and examples, learning from the corrections."""
    sorting = required_sorting(collection)
    stored = {category.name: category.words for category in stored_categories(collection)}
    categories = {name: stored.get(name) for name in sorting.names}
    return sort_anew(collection, categories, **asdict(sorting.options))


def sort_anew(collection: Collection, categories: Categories, **options: Any) -> Sorting:
    """`sort_documents`, keeping those of the last sorting's examples whose category is still there."""
    listed, last = as_categories(categories), last_sorting(collection)
    names = {typed_key(category.name) for category in listed}
    examples = (
        {id_: name for id_, name in last.examples().items() if typed_key(name) in names} if last else {}
    )
    return sort_documents(collection, listed, examples=examples, **options)


def sorting_product(collection: Collection) -> Product:
    """The sorting. Its backlog is the shards with unlabelled documents, which `build` labels by its model."""
    return SortingProduct(collection)


def has_model(collection: Collection) -> bool:
    """Whether the last sorting's model is there: removing a document erases it."""
    return sorting_product(collection).status().built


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
