"""The documents whose category a person has given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import fspath

from estante.categorize.categories import Category
from estante.collection import Collection
from estante.errors import InputError
from estante.formats.grid import listed
from estante.formats.tables import read_labels
from estante.formats.text import StrPath, typed_key
from estante.progress import warn


def gather_examples(
    collection: Collection, categories: Sequence[Category], labels: StrPath | Mapping[str, str], name: str
) -> dict[int, int]:
    """Each labelled document's key and its category's place, from a file or from a mapping called `name`."""
    source, rows = (name, labels) if isinstance(labels, Mapping) else (fspath(labels), read_labels(labels))
    places, given = _places(categories), {id_: category for id_, category in rows.items() if category}
    for id_, category in given.items():
        if typed_key(category) not in places:
            known = listed(each.name for each in categories)
            raise InputError(source, "categorize.unlisted-category", id=id_, name=category, known=known)
    keys = collection.documents.keys_of(given)
    keys = _respelt(collection, given.keys() - keys.keys()) | keys
    if absent := [id_ for id_ in given if id_ not in keys]:
        if not keys:
            raise InputError(source, "categorize.no-known-id", id=absent[0])
        warn("categorize.unknown-ids", source=source, id=absent[0], n=len(absent))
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
