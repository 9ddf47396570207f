"""Opening a collection, and taking documents out of it for good, which opening may have to finish."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from estante.collection import Collection, Runner
from estante.errors import BusyError, EstanteError
from estante.formats.text import StrPath, open_text
from estante.progress import inform, log


def open_collection(
    path: StrPath | None = None,
    *,
    create: bool = False,
    language: str | None = None,
    language_model: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    finish_removals: bool = True,
) -> Collection:
    """Open the collection in a folder, or a temporary one. Use it in a ``with`` block.

    A `language` (``pt`` or ``en``) has every document read in it, and ``auto`` each in its own, as at first.
    The collection remembers that, and a `language_model` (a spaCy model's folder).
    Long work runs on `workers` processes, every core by default, or on a Dask `scheduler`.
    A removal that was asked for and never done is done now, unless `finish_removals` is false.
    """
    folder = None if language_model is None else Path(language_model).resolve()
    forget, language = language == "auto", None if language == "auto" else language
    if folder is not None or language is not None:
        from estante.language.models import Language, language_of, model_in

        if folder is not None:
            Language(language or language_of(model_in(folder)), folder).model()
        elif language is not None:
            Language(language)
    collection = Collection(path, create=create, runner=Runner(workers, scheduler))
    if (forget or language is not None) and language != collection.database.setting("language"):
        collection.database.set("language", language)
    if folder is not None:
        for name in ("language_model", f"language_model/{language_of(model_in(folder))}"):
            collection.database.set(name, str(folder))
    if finish_removals:
        _try_to_finish_removals(collection)
    return collection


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


def _try_to_finish_removals(collection: Collection) -> None:
    """The collection opens either way, and the removal stays owed."""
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
