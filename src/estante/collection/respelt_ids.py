"""Finding the documents whose ids came back changed in a table of answers."""

from collections import defaultdict
from collections.abc import Iterable

from estante.collection.store import Collection
from estante.formats.text import typed_key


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
