"""Who and what a collection mentions."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from estante.api.entities import tagging_language
from estante.collection import Collection
from estante.collection.derived import DerivedDatabase
from estante.collection.filters import in_category
from estante.entities import harem, index
from estante.entities.index import ListedName, NameIndex
from estante.entities.layer import entity_layer
from estante.entities.model_file import load_tagger
from estante.entities.roots import settle_roots
from estante.errors import EstanteError, UnknownNameError
from estante.formats.entities.model import label_name
from estante.formats.text import StrPath
from estante.tabulation.conditions import meeting
from estante.tabulation.spelling import Spelling

R = TypeVar("R")


def list_entities(
    collection: Collection,
    *,
    top: int | None = 50,
    kind: str | Iterable[str] = (),
    category: str | None = None,
    where: Mapping[str, Any] | None = None,
    spelling: Spelling | None = None,
    document: str | None = None,
    model: StrPath | None = None,
) -> list[ListedName]:
    """Who and what is mentioned most, with the variants of each name together.

    `kind` keeps entity categories such as ``PESSOA``; without it, dates and amounts are left out.
    `category` keeps the documents that were sorted into it, and `document` the one with that id.
    `where` and `spelling` choose documents by their columns, as in `Filters`.
    """
    kinds = [label_name(name) for name in ([kind] if isinstance(kind, str) else kind)]
    known = load_tagger(model).scheme.categories if model else harem.TYPES
    for name in kinds:
        if name not in known:
            raise UnknownNameError("unknown.kind-of-name", name, known)
    try:
        docs = None if category is None else in_category(collection, category)
    except EstanteError:
        if (meant := label_name(category or "")) not in known:
            raise
        raise EstanteError("entities.kind-for-category", kind=meant) from None
    for keys in meeting(collection, where or {}, spelling or Spelling()):
        docs = keys if docs is None else docs & keys
    if document is not None:
        one = {collection.documents[document].key}
        docs = one if docs is None else docs & one
    return _indexed(collection, model, lambda names: names.names(top, kinds, docs))


def documents_mentioning(collection: Collection, name: str, *, model: StrPath | None = None) -> list[int]:
    """The keys, ascending, of the documents that have `name` in any of its variants."""
    return _indexed(collection, model, lambda names: names.documents(name))


def stored_names(collection: Collection, model: StrPath | None = None) -> DerivedDatabase:
    """The collection's index of names as a product."""
    language = tagging_language(collection, model)
    layers, layer = collection.layers, entity_layer(language, model)
    count = partial(index.count_names, language)
    return DerivedDatabase(
        collection,
        f"{layer.name}-index",
        f"{index.VERSION}-{language.code}-{layer.lineage}",
        index.SCHEMA,
        lambda shards: layers.map(count, layer, doing="entities.indexing", cost=0.2, shards=shards),
        index.write_shards,
        partial(settle_roots, language.code),
    )


def _indexed(collection: Collection, model: StrPath | None, ask: Callable[[NameIndex], R]) -> R:
    language = tagging_language(collection, model)
    return stored_names(collection, model).read(lambda connection: ask(NameIndex(connection, language)))
