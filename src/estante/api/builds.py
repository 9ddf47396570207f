"""Asking whether an index, a thesaurus or a layer is ready, and building it before it is needed."""

from collections.abc import Callable

from estante.collection import Collection, Layer
from estante.collection.products import BuildStatus, Product
from estante.errors import UnknownNameError
from estante.text.recognition import language_for


def build_status(collection: Collection, product: str, subject: str | None = None) -> BuildStatus:
    """Whether a product is built and fresh, and how much text it lags by. Nothing is built or fetched.

    `product` is ``index``, ``names``, ``thesaurus``, ``sorting``, ``entities`` or ``discourse``. The
    `subject` of a thesaurus is its method; that of the last two is a document's id, if only one is wanted.
    """
    if awaits_download(collection, product) or not len(collection.documents):
        return BuildStatus(False, collection.documents.shards())
    return PRODUCTS[product](collection, subject or None).status()


def awaits_download(collection: Collection, product: str) -> bool:
    """Whether building a product would begin by fetching the language's model."""
    _check(product)
    if not len(collection.documents):
        return False
    language = language_for(collection)
    tagged_by_spacy = product in ("names", "entities") and language.profile.tagger is None
    return (product == "discourse" or tagged_by_spacy) and not language.is_fetched


def build(collection: Collection, product: str, subject: str | None = None) -> None:
    """Make one of `build_status`'s products fresh, as every call that needs one does by itself.

    A sorting labels the documents that came since, by its model; it must have been made first.
    """
    _check(product)
    PRODUCTS[product](collection, subject or None).build()


def _check(product: str) -> None:
    if product not in PRODUCTS:
        raise UnknownNameError("unknown.build", product, PRODUCTS)


def _index(collection: Collection, _: str | None) -> Product:
    from estante.search.index import stored_index

    return stored_index(collection)


def _names(collection: Collection, _: str | None) -> Product:
    from estante.api.entities import stored_names

    return stored_names(collection)


def _thesaurus(collection: Collection, method: str | None) -> Product:
    from estante.api.thesaurus import thesaurus_product

    return thesaurus_product(collection, method)


def _sorting(collection: Collection, _: str | None) -> Product:
    from estante.api.review import sorting_product

    return sorting_product(collection)


def _entities(collection: Collection, document: str | None) -> Product:
    from estante.entities.layer import entity_layer

    return _layer(collection, entity_layer(language_for(collection)), document)


def _discourse(collection: Collection, document: str | None) -> Product:
    from estante.api.discourse import stored_discourse

    return _layer(collection, stored_discourse(collection), document)


def _layer(collection: Collection, layer: Layer, document: str | None) -> Product:
    documents = collection.documents
    shards = None if document is None else [documents.shard(documents[document].shard)]
    return collection.layers.product(layer, shards)


PRODUCTS: dict[str, Callable[[Collection, str | None], Product]] = {
    "index": _index,
    "names": _names,
    "thesaurus": _thesaurus,
    "sorting": _sorting,
    "entities": _entities,
    "discourse": _discourse,
}
