"""The documents whose category a person has given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from estante.categorize.categories import Category
from estante.collection import Collection
from estante.errors import InputError
from estante.formats.grid import listed
from estante.formats.text import typed_key
from estante.progress import log


def gather_examples(
    collection: Collection, categories: Sequence[Category], given: Mapping[str, str], source: str
) -> dict[int, int]:
    """Each example's key and its category's place. A row with no category is no example."""
    places = _places(categories)
    given = {id_: name for id_, name in given.items() if name}
    for id_, name in given.items():
        if typed_key(name) not in places:
            raise InputError(
                source,
                f"the example {id_!r} has the category {name!r}, which is not among "
                f"{listed(category.name for category in categories)}. Correct it, or add that category.",
            )
    keys = collection.documents.keys_of(given)
    keys = _respelt(collection, given.keys() - keys.keys()) | keys
    if absent := [id_ for id_ in given if id_ not in keys]:
        if len(absent) == len(given):
            raise InputError(
                source,
                f"none of its ids, such as {absent[0]!r}, is a document's. Use the ids of the labels file.",
            )
        log.warning(
            "%s: ids that are no document's, such as %r, were left out: %d.", source, absent[0], len(absent)
        )
    return {key: places[typed_key(given[id_])] for id_, key in keys.items()}


def with_corrections(
    collection: Collection, categories: Sequence[Category], examples: Mapping[int, int]
) -> dict[int, int]:
    """The examples as the collection's corrections add to them, change them or leave them in no category."""
    places, corrections = _places(categories), collection.labels.corrections()
    keys = collection.documents.keys_of(corrections)
    merged = {**examples, **{key: places.get(typed_key(corrections[id_])) for id_, key in keys.items()}}
    return {key: place for key, place in merged.items() if place is not None}


def _respelt(collection: Collection, ids: Iterable[str]) -> dict[str, int]:
    """The keys of ids that a spreadsheet or a typist has changed, as "007" to 7, where only one fits."""
    wanted = {_loosely(id_): id_ for id_ in ids}
    fitting = defaultdict(list)
    for id_, key in collection.documents.ids() if wanted else ():
        if (typed := wanted.get(_loosely(id_))) is not None:
            fitting[typed].append(key)
    return {id_: keys[0] for id_, keys in fitting.items() if len(keys) == 1}


def _loosely(id_: str) -> str:
    return typed_key(id_).replace("\\", "/").lstrip("0")


def _places(categories: Sequence[Category]) -> dict[str, int]:
    return {typed_key(category.name): place for place, category in enumerate(categories)}
