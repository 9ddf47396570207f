"""Which language a collection is mainly in, and which of its documents are surely in another."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from estante.collection import Collection
from estante.errors import EstanteError
from estante.language.models import Language, Mixture
from estante.language.profile import LANGUAGES, profile
from estante.messages import Message
from estante.progress import inform, warn
from estante.text.census import Census
from estante.text.identification import (
    LONG_SAMPLE,
    SAMPLE_CHARACTERS,
    VERSION,
    reading_languages,
    recognise,
    recogniser,
)

SAMPLE_TEXTS = 300
#: The share at which another becomes the main one. It is well over half, as all is then analysed again.
TAKING_OVER = 2 / 3


def language_for(collection: Collection, main: str | None = None) -> Language:
    """The language that the user gave the collection, else its main one, with the others of its documents.

    Asked for with another `main`, as a saved model may, it is that language alone.
    """
    given, folder = collection.database.setting("language"), language_model_of(collection)
    try:
        code = given or _main_language(collection)
    except EstanteError:
        if main is None:
            raise
        return Language(main, folder)
    if given or main not in (None, code):
        return Language(main or code, folder)
    census = census_of(collection, code)
    if not (counts := {other: count for other, count in census.counts().items() if other in LANGUAGES}):
        return Language(code, folder)
    commonest, total = max(counts, key=counts.__getitem__), len(collection.documents)
    if counts[commonest] >= TAKING_OVER * total:
        collection.database.set("recognised", [commonest, total])
        return language_for(collection, main)
    examples = {other: census.examples(other) for other in counts}
    shards = {shard: ours for shard, own in census.shards.items() if (ours := sorted(own.keys() & counts))}
    folders = {each: language_model_of(collection, each) for each in (code, *counts)}
    mixture = Mixture(partial(reading_languages, main=code), VERSION, counts, examples, shards, folders)
    # The model that was named last may be another language's.
    return Language(code, folders[code] if folder and folder in folders.values() else folder, mixture)


def language_of_texts(texts: Sequence[str]) -> Language:
    """`language_for`, of texts that are in no collection."""
    main = recognise(texts[:: len(texts) // SAMPLE_TEXTS + 1])
    counts = Counter(code for code in reading_languages(texts, main) if code != main)
    return Language(
        main, None, Mixture(partial(reading_languages, main=main), VERSION, counts) if counts else None
    )


def census_of(collection: Collection, main: str) -> Census:
    """The documents that are not in the main language. New ones are counted and named to the user."""
    census = Census(collection, main, VERSION, lambda text: recogniser(main)(text))
    for code in census.grown:
        which = {"n": census.counts()[code], "ids": census.examples(code), "main": profile(main).name}
        if code in LANGUAGES:
            inform("language.also", language=profile(code).name, **which)
        else:
            warn("language.foreign-documents", language=Message(f"language.name.{code}"), **which)
    return census


def _main_language(collection: Collection) -> str:
    """Recognised again as the collection doubles, so that the first document does not settle it for good."""
    code, size = collection.database.setting("recognised", [None, 0])
    if (count := len(collection.documents)) == 0:
        raise EstanteError("text.empty-collection", path=collection.path)
    if code is None or (size < SAMPLE_TEXTS and count >= 2 * size):
        code = recognise(collection.documents.sample(SAMPLE_TEXTS, SAMPLE_CHARACTERS))
        collection.database.set("recognised", [code, count])
    return str(code)


def other_language(collection: Collection, expected: str) -> str | None:
    """The name of the collection's language, if it is surely not the one expected."""
    code = collection.database.setting("language")
    if code is None:
        texts = collection.documents.sample(SAMPLE_TEXTS, SAMPLE_CHARACTERS)
        code = recognise(texts) if len(" ".join(texts).split()) >= LONG_SAMPLE else expected
    return None if code == expected else profile(code).name


def language_model_of(collection: Collection, code: str | None = None) -> Path | None:
    """The folder of the spaCy model that the user last named for the collection, or for one language."""
    folder = collection.database.setting(f"language_model/{code}" if code else "language_model")
    return None if folder is None else Path(folder)
