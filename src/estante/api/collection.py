"""Opening a collection."""

from pathlib import Path

from estante.api.removal import try_to_finish_removals
from estante.collection import Collection, Runner
from estante.formats.text import StrPath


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
        try_to_finish_removals(collection)
    return collection
