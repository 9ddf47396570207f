"""The map of a sorted collection, and the documents behind any map's points."""

from collections.abc import Sequence

from estante.collection import Collection
from estante.reports.maps import DocumentMap
from estante.text.excerpts import excerpt


def sorting_map(collection: Collection) -> DocumentMap:
    """The documents as points coloured by category. They are laid out first if need be."""
    from estante.categorize.sorting_map import StoredMap

    return StoredMap(collection).read()


def openings(collection: Collection, keys: Sequence[int]) -> dict[int, tuple[str, str]]:
    """The id and opening of each of these points' documents that is still in the collection."""
    return {each.key: (each.id, excerpt(each.text)) for each in collection.documents.by_keys(keys)}
