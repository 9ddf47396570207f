"""The documents whose category a person has given."""

from collections.abc import Mapping, Sequence

from estante.collection import Collection
from estante.errors import InputError
from estante.formats.categories import Category
from estante.formats.text import fold
from estante.progress import log


def gather_examples(
    collection: Collection, categories: Sequence[Category], given: Mapping[str, str], source: str
) -> dict[int, int]:
    """Each example's key and its category's place: those `given`, then the collection's corrections."""
    places = {fold(category.name): place for place, category in enumerate(categories)}
    given = {id_: name for id_, name in given.items() if name}
    for id_, name in given.items():
        if fold(name) not in places:
            known = ", ".join(category.name for category in categories)
            raise InputError(
                source,
                f"the example {id_!r} has the category {name!r}, which is not among {known}. "
                "Correct it, or add that category.",
            )
    labelled = given | collection.labels.corrections()
    keys = collection.documents.keys_of(labelled)
    if absent := [id_ for id_ in given if id_ not in keys]:
        if len(absent) == len(given):
            raise InputError(
                source,
                f"none of its ids, such as {absent[0]!r}, is a document's. Use the ids of the labels file.",
            )
        log.warning(
            "%s: %d ids, such as %r, are no document's and were left out.", source, len(absent), absent[0]
        )
    return {key: places[fold(labelled[id_])] for id_, key in keys.items() if fold(labelled[id_]) in places}
