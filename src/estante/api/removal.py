"""Taking documents out of a collection for good, at once or as soon as it is free."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from estante.collection import Collection
from estante.errors import BusyError, EstanteError
from estante.formats.text import StrPath, open_text
from estante.progress import inform, log


def remove_documents(collection: Collection, ids: str | Iterable[str]) -> int:
    """Remove documents with their labels and answers, and erase their text from every file.

    An id that is no document's is an error, and nothing is then removed. Returns how many were.
    """
    return _remove(collection, _checked(collection, ids))


def owe_removal(collection: Collection, ids: str | Iterable[str]) -> None:
    """Note a removal at once, for `finish_removals` or whoever next opens the collection to do."""
    collection.owe_removal(_checked(collection, ids))


def cancel_removal(collection: Collection, ids: Iterable[str]) -> None:
    """Keep documents whose removal is still owed."""
    collection.owe_removal(ids, owed=False)


def finish_removals(collection: Collection) -> int:
    """Do the removals that are owed, and count the documents."""
    owed = collection.owed_removals()
    return _remove(collection, owed) if owed else 0


def try_to_finish_removals(collection: Collection) -> None:
    """For a collection that is being opened: a failure only warns, and the removal stays owed."""
    if not collection.read_only and collection.owed_removals():
        collection.found_removing = True
        inform("collection.finishing-removal")
        try:
            with suppress(BusyError):
                finish_removals(collection)
        except EstanteError as error:
            log.warning(error.message)


def _checked(collection: Collection, ids: str | Iterable[str]) -> list[str]:
    wanted = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))
    known = collection.documents.keys_of(wanted).keys() | collection.additions.departed(wanted)
    absent = [id_ for id_ in wanted if id_ not in known]
    rerun = collection.found_removing and not known
    if absent and not rerun:
        code = "collection.no-such-ids" if len(absent) > 1 else "collection.no-such-id"
        raise EstanteError(code, path=collection.path, id=absent[0], more=len(absent) - 1)
    return wanted


def _remove(collection: Collection, ids: Sequence[str]) -> int:
    return collection.remove(ids, partial(_withdrawal, collection))


def _withdrawal(collection: Collection, ids: Iterable[str]) -> Callable[[], None]:
    """The work that takes what only these documents say out of people's edits."""
    from estante.entities.names import edits
    from estante.thesaurus.erasure import withdrawal

    steps = [withdrawal(collection, ids), edits.withdrawal(collection, ids)]

    def withdraw() -> None:
        for step in steps:
            step()

    return withdraw


def read_ids(path: StrPath) -> list[str]:
    """The ids in a table's ``id`` column, such as a labels file's, or in a .txt file with one a line."""
    from estante.formats.tables import FILE_NAMES, ID_NAMES, read_rows

    if str(path).lower().endswith((".txt", "-")):
        with open_text(path) as lines:
            return [line.strip() for line in lines if line.strip()]
    return [row["id"] for row in read_rows(path, {"id": (*ID_NAMES, *FILE_NAMES)}) if row["id"]]
