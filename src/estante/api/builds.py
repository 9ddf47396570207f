"""Asking whether an index, a thesaurus or a layer is ready, and building it before it is needed."""

from itertools import filterfalse
from pkgutil import resolve_name

from estante.collection import Collection
from estante.collection.products import BuildStatus, Product
from estante.errors import UnknownNameError
from estante.language.mixture import given_up
from estante.text.recognition import language_for

#: The function that gives each product or layer, imported only when it is asked for.
PRODUCTS = {
    "index": "search.index:stored_index",
    "semantic": "search.encodings:stored_encodings",
    "names": "api.name_lookup:stored_names",
    "thesaurus": "api.thesaurus:thesaurus_product",
    "sorting": "categorize.sorting:SortingProduct",
    "duplicates": "text.duplicate_groups:StoredDuplicates",
    "map": "categorize.sorting_map:StoredMap",
    "entities": "entities.layer:entity_layer",
    "discourse": "api.discourse:stored_discourse",
}


def build_status(collection: Collection, product: str, subject: str | None = None) -> BuildStatus:
    """Whether a product is built and fresh, and how much text it lags by. Nothing is built or fetched.

    `product` is ``index``, ``semantic``, ``names``, ``thesaurus``, ``sorting``, ``duplicates``, ``map``,
    ``entities`` or ``discourse``. The `subject` of a thesaurus is its method; that of the last two is a
    document's id, if only one is wanted.
    """
    if awaits_download(collection, product) or not len(collection.documents):
        return BuildStatus(False, collection.documents.shards())
    return _product(collection, product, subject).status()


def awaits_download(collection: Collection, product: str) -> bool:
    """Whether building a product would begin by fetching a language's model."""
    _check(product)
    if product == "duplicates" or not len(collection.documents):
        return False
    main, *others = language_for(collection).each()
    return any(
        (product == "discourse" or (product in ("names", "entities") and language.profile.tagger is None))
        and not language.is_fetched
        for language in (main, *filterfalse(given_up, others))
    )


def build(collection: Collection, product: str, subject: str | None = None) -> None:
    """Make one of `build_status`'s products fresh, as every call that needs one does by itself.

    A sorting labels the documents that came since, by its model; it must have been made first.
    """
    _check(product)
    _product(collection, product, subject).build()


def _product(collection: Collection, product: str, subject: str | None) -> Product:
    find = resolve_name(f"estante.{PRODUCTS[product]}")
    if product == "thesaurus":
        return find(collection, subject or None)
    if product not in ("entities", "discourse"):
        return find(collection)
    layer = find(language_for(collection) if product == "entities" else collection)
    documents = collection.documents
    return collection.layers.product(layer, [documents.shard(documents[subject].shard)] if subject else None)


def _check(product: str) -> None:
    if product not in PRODUCTS:
        raise UnknownNameError("unknown.build", product, PRODUCTS)
