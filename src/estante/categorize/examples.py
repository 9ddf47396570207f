"""The documents whose category a person has given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import fspath

from estante.categorize.categories import Category, category_finder
from estante.collection import Collection
from estante.collection.scheme import leaves
from estante.errors import EstanteError, InputError
from estante.formats.grid import listed
from estante.formats.tables import read_labels
from estante.formats.text import StrPath, typed_key
from estante.progress import warn


def gather_examples(
    collection: Collection, scheme: Sequence[Category], labels: StrPath | Mapping[str, str], name: str
) -> dict[int, int]:
    """Each labelled document's key and its leaf's place, from a file or from a mapping called `name`."""
    source, rows = (name, labels) if isinstance(labels, Mapping) else (fspath(labels), read_labels(labels))
    places = {leaf.levels: place for place, leaf in enumerate(leaves(scheme))}
    find, given = category_finder(scheme, leaf=True), dict[str, int]()
    for id_, category in rows.items():
        try:
            given |= {id_: places[find(category).levels]} if category else {}
        except EstanteError as error:
            if error.code not in ("schemes.unknown", "schemes.unknown-near"):
                raise InputError(source, "categories.bad-example", id=id_, problem=error) from error
            known = listed(each.path for each in leaves(scheme))
            raise InputError(
                source, "categorize.unlisted-category", id=id_, name=category, known=known
            ) from error
    keys = collection.documents.keys_of(given)
    keys = respelt(collection, given.keys() - keys.keys()) | keys
    if absent := [id_ for id_ in given if id_ not in keys]:
        if not keys:
            raise InputError(source, "categorize.no-known-id", id=absent[0])
        warn("categorize.unknown-ids", source=source, id=absent[0], n=len(absent))
    return {key: given[id_] for id_, key in keys.items()}


def teaching_answers(collection: Collection, categories: Sequence[Category]) -> dict[int, int]:
    """The key of each document that was answered with one of these stored categories, and its place."""
    tree, answers = collection.labels.scheme.tree(), collection.labels.answers.latest()
    places = {category.id: place for place, category in enumerate(categories)}
    given = {id_: places.get(tree.heir(answer[0])) for id_, answer in answers.items() if answer}
    keys = collection.documents.keys_of(given)
    return {key: place for id_, key in keys.items() if (place := given[id_]) is not None}


def respelt(collection: Collection, ids: Iterable[str]) -> dict[str, int]:
    """The keys of ids that a spreadsheet or a typist has changed, as "007" to 7, where only one fits."""
    wanted = {_loosely(id_): id_ for id_ in ids}
    fitting = defaultdict(list)
    for id_, key in collection.documents.ids() if wanted else ():
        if (typed := wanted.get(_loosely(id_))) is not None:
            fitting[typed].append(key)
    return {id_: keys[0] for id_, keys in fitting.items() if len(keys) == 1}


def _loosely(id_: str) -> str:
    return typed_key(id_).replace("\\", "/").lstrip("0")
