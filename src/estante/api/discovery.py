"""Discovering what documents are about, what a scheme misses, and the parts of one category."""

from collections.abc import Sequence
from os import PathLike

from estante.api.categories import stored_categories
from estante.api.filters import Filters, allowed_keys
from estante.categorize.categories import Categories, Category, as_categories, find_category
from estante.categorize.categories.writing import check_categories_path
from estante.categorize.discovery.groups import Group, TypicalDocument
from estante.categorize.discovery.method import Discoverer
from estante.categorize.discovery.result import Discovery
from estante.categorize.options import SortOptions
from estante.collection import Collection
from estante.collection.filters import in_category
from estante.collection.scheme import leaves
from estante.errors import EstanteError
from estante.text.recognition import language_for

__all__ = ["Discovery", "Group", "TypicalDocument", "check_categories_path", "discover", "split_group"]


def discover(
    collection: Collection,
    count: int | None = None,
    *,
    categories: Categories | None = None,
    split: str | None = None,
    within: Filters | None = None,
    method: str = "default",
    encoder: str | None = None,
) -> Discovery:
    """Find the groups of the documents, or of those `within` some filters, and name them. Nothing is stored.

    `count` is the number of groups that documents go to; without it, Estante chooses. Given `categories`, it
    finds only the groups that they miss. With `split`, it finds the parts of that one of them, or of that
    category of the collection's sorting. The `method` ``neural`` adds the view of an `encoder`.
    """
    if method == "end":
        raise EstanteError("discovery.other-method")
    options, among = SortOptions(method, encoder=encoder), allowed_keys(collection, within)
    if not len(collection.documents) or among == set():
        raise EstanteError("discovery.no-documents")
    language = language_for(collection, within.language if within else None)
    scheme: Sequence[Category] = []
    if categories is not None:
        scheme = as_categories(categories, language.code if isinstance(categories, str | PathLike) else None)
    if split is None:
        discoverer = Discoverer(collection, among, language, options)
        return discoverer.missed(count, scheme) if scheme else discoverer.groups(count)
    if scheme:
        parent, known = find_category(scheme, split, leaf=True), leaves(scheme)
        _, placed = Discoverer(collection, among, language, options).sort(scheme, known)
        keys = set(placed.keys[placed.places[:, 0] == known.index(parent)].tolist())
    else:
        keys, scheme = in_category(collection, split), stored_categories(collection)
        parent, keys = find_category(scheme, split, leaf=True), keys if among is None else keys & among
    return Discoverer(collection, keys, language, options).groups(count, scheme, parent)


def split_group(discovery: Discovery, path: str, count: int | None = 2) -> Discovery:
    """The discovery with one group's documents divided into `count` groups, or as many as Estante chooses.

    A group at the top becomes the parent of its parts; a child's parts take its place.
    """
    collection, model, scheme = discovery.collection, discovery.sorter.model, discovery.categories()
    parent, keys = find_category(discovery.found, path, leaf=True), set(discovery.keys(path).tolist())
    options = SortOptions(discovery.sorter.method, encoder=getattr(model, "encoder", None))
    discoverer = Discoverer(collection, keys, language_for(collection, model.language), options)
    return discovery.with_parts(discoverer.groups(count, scheme, parent))
