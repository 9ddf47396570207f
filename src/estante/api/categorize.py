"""Sorting a collection into categories, and classifying new documents."""

from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike, fspath
from typing import Any

from estante.categorize.categories import Categories, Category, as_categories
from estante.categorize.examples import gather_examples, with_corrections
from estante.categorize.model import Task, load_method
from estante.categorize.options import SortOptions
from estante.categorize.saving import load_sorter
from estante.categorize.sorter import Sorter
from estante.categorize.sorting import Sorting, last_sorting, record
from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.labels import read_labels
from estante.formats.text import StrPath
from estante.language.profile import profile
from estante.progress import log
from estante.text.recognition import language_for, other_language

__all__ = ["classify_documents", "last_sorting", "sort_documents", "stored_categories", "suggest_words"]


def sort_documents(
    collection: Collection,
    categories: Categories | None = None,
    *,
    examples: StrPath | Mapping[str, str] | None = None,
    **options: Any,
) -> Sorting:
    """Give every document a category, learning from the collection itself.

    `categories` is a file, a mapping of names to words or a list of ``Name: word, word`` lines; the
    collection remembers them. `examples` (``id,category``) and the collection's corrections are kept as
    given and teach the rest. `options` are the fields of `estante.SortOptions`.
    """
    chosen = SortOptions(**options)
    listed = _categories(collection, categories)
    if isinstance(examples, str | PathLike):
        given = gather_examples(collection, listed, read_labels(examples), fspath(examples))
        if not given:
            log.warning("%s gives no document a category, so it teaches nothing.", fspath(examples))
    else:
        given = gather_examples(collection, listed, examples or {}, "examples")
    language = language_for(collection)
    with collection.locks.hold("sorting"):
        collection.database.set("categories", [asdict(category) for category in listed])
        synonyms = None
        if chosen.method == "end":
            from estante.api.synonyms import category_synonyms

            synonyms = category_synonyms(collection, listed, chosen.synonyms)
        task = Task(listed, language, chosen, with_corrections(collection, listed, given), synonyms)
        fitted = load_method(chosen.method).fit(collection, task)
        sorter = Sorter(chosen.method, fitted.model, chosen.allow_none, chosen.multi_label)
        return record(collection, sorter, fitted.judged, given, chosen)


def classify_documents(collection: Collection, model: StrPath | Sorter) -> Sorting:
    """Give every document a category by a saved model, which stays as it is."""
    sorter = model if isinstance(model, Sorter) else load_sorter(model)
    if (found := other_language(collection, sorter.model.language)) is not None:
        raise EstanteError(
            f"The model is for {profile(sorter.model.language).name}, "
            f"and the documents seem to be in {found}. "
            f"Use another model, or add --language {sorter.model.language} if they are not."
        )
    with collection.locks.hold("sorting"):
        return record(collection, sorter, None, {})


def stored_categories(collection: Collection) -> list[Category]:
    """The categories that the collection was last sorted into."""
    return [
        Category(each["name"], tuple(each["words"])) for each in collection.database.setting("categories", [])
    ]


def suggest_words(
    collection: Collection, categories: Categories | None = None, count: int = 10
) -> dict[str, list[str]]:
    """Words of the collection that could be added to each category.

    They are the nearest by word vectors and, in turn with those, by the thesaurus if one has been built.
    """
    from estante.api.thesaurus import stored_thesaurus
    from estante.categorize.suggesting import interleaved, nearest_words

    listed, language = _categories(collection, categories), language_for(collection).code
    near = nearest_words(collection.documents.sample(1_000, 2_000), listed, language, count)
    if (thesaurus := stored_thesaurus(collection)) is not None:
        with thesaurus:
            own = [[category.name, *category.words] for category in listed]
            rivals = [[word for other in own if other is not words for word in other] for words in own]
            related = [
                thesaurus.suggest(words, count, avoiding=rest)
                for words, rest in zip(own, rivals, strict=True)
            ]
        near = [interleaved(both, language)[:count] for both in zip(near, related, strict=True)]
    return {category.name: words for category, words in zip(listed, near, strict=True)}


def _categories(collection: Collection, given: Categories | None) -> list[Category]:
    if listed := stored_categories(collection) if given is None else as_categories(given):
        return listed
    raise EstanteError(
        "Name the categories: --categories FILE, with one a line as in 'Esporte: futebol, jogador'."
    )
