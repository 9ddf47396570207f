"""Taking documents out of a collection for good."""

from collections.abc import Iterable
from functools import partial
from os import PathLike

from estante.collection import Collection
from estante.errors import EstanteError
from estante.thesaurus.judging.erasure import withdrawal


def remove_documents(collection: Collection, ids: str | Iterable[str]) -> int:
    """Remove documents with their labels and corrections, and erase their text from every file.

    An id that is no document's is an error, and nothing is then removed. Returns how many were.
    """
    wanted = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))
    known = collection.documents.keys_of(wanted)
    absent = [id_ for id_ in wanted if id_ not in known]
    rerun = collection.found_removing and not known
    if absent and not rerun:
        code = "collection.no-such-ids" if len(absent) > 1 else "collection.no-such-id"
        raise EstanteError(code, path=collection.path, id=absent[0], more=len(absent) - 1)
    return collection.remove(known, partial(withdrawal, collection))


def read_ids(path: str | PathLike[str]) -> list[str]:
    """The ids in a table's ``id`` column, such as a labels file's, or in a .txt file with one a line."""
    from estante.formats.labels import FILE_NAMES, ID_NAMES
    from estante.formats.tables import read_rows
    from estante.formats.text import open_text

    if str(path).lower().endswith((".txt", "-")):
        with open_text(path) as lines:
            return [line.strip() for line in lines if line.strip()]
    return [row["id"] for row in read_rows(path, {"id": (*ID_NAMES, *FILE_NAMES)}) if row["id"]]
