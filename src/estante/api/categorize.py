"""Sorting a collection into categories, and classifying new documents."""

from collections.abc import Mapping
from dataclasses import asdict
from os import fspath
from typing import Any

from estante.categorize.categories import Categories, Category, as_categories
from estante.categorize.examples import gather_examples, with_corrections
from estante.categorize.model import SortingTask, load_method
from estante.categorize.options import SortOptions
from estante.categorize.parameters import PARAMETERS
from estante.categorize.saving import load_sorter
from estante.categorize.sorter import Sorter
from estante.categorize.sorting import Sorting, SortingProduct, last_sorting
from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.text import StrPath
from estante.language.profile import profile
from estante.progress import warn
from estante.text.recognition import language_for, other_language
from estante.text.sampling import draw_sample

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
    given = gather_examples(collection, listed, {} if examples is None else examples, "examples")
    if not (given or examples is None or isinstance(examples, Mapping)):
        warn("categorize.no-examples", source=fspath(examples))
    language = language_for(collection)
    with collection.locks.hold("sorting"):
        collection.database.set("categories", [asdict(category) for category in listed])
        taught, synonyms = with_corrections(collection, listed, given), None
        sample = draw_sample(collection, list(taught), PARAMETERS.sampling)
        rows = {sample.rows[key]: place for key, place in sorted(taught.items()) if key in sample.rows}
        if chosen.method == "end":
            from estante.api.synonyms import category_synonyms

            synonyms = category_synonyms(collection, listed, sample.texts, chosen.synonyms)
        task = SortingTask(listed, language, chosen, sample, rows, synonyms, PARAMETERS)
        model, predicted = load_method(chosen.method).fit(collection, task)
        sorter = Sorter(chosen.method, model, chosen.allow_none, chosen.multi_label)
        return SortingProduct(collection).record(sorter, given, chosen, predicted)


def classify_documents(collection: Collection, model: StrPath | Sorter) -> Sorting:
    """Give every document a category by a saved model, which stays as it is."""
    sorter = model if isinstance(model, Sorter) else load_sorter(model)
    code = sorter.model.language
    if (found := other_language(collection, code)) is not None:
        raise EstanteError("categorize.other-language", language=profile(code).name, found=found, option=code)
    with collection.locks.hold("sorting"):
        return SortingProduct(collection).record(sorter, {})


def stored_categories(collection: Collection) -> list[Category]:
    """The categories that the collection was last sorted into."""
    stored = collection.database.setting("categories", [])
    return [Category(each["name"], tuple(each["words"])) for each in stored]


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
            related = []
            for words in own:
                rivals = [word for other in own if other is not words for word in other]
                related.append(thesaurus.suggest(words, count, avoiding=rivals))
        near = [interleaved(both, language)[:count] for both in zip(near, related, strict=True)]
    return {category.name: words for category, words in zip(listed, near, strict=True)}


def _categories(collection: Collection, given: Categories | None) -> list[Category]:
    if listed := stored_categories(collection) if given is None else as_categories(given):
        return listed
    raise EstanteError("categorize.name-the-categories")
