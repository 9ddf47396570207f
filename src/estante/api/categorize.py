"""Sorting a collection into categories, and classifying new documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from estante.api.categories import save_categories, stored_categories, warn_of_stranded
from estante.categorize.categories import Categories, Category, as_categories
from estante.categorize.example_tables import ExampleRows
from estante.categorize.examples import GivenExamples, example_rows, place_examples, scheme_of
from estante.categorize.fitting import Fitted, fit_sorter
from estante.categorize.learning.suspects import keep_suspects
from estante.categorize.model import SortingTask
from estante.categorize.options import SortOptions
from estante.categorize.saving import load_sorter
from estante.categorize.sorter import Sorter
from estante.categorize.sorting import Sorting, SortingProduct, last_sorting, required_sorting
from estante.collection import Collection
from estante.collection.documents import SHARD_CHARACTERS
from estante.collection.scheme import LEVEL, leaves
from estante.errors import EstanteError
from estante.formats.text import StrPath
from estante.language.profile import profile
from estante.progress import inform, warn
from estante.text.recognition import language_for, other_language

__all__ = ["classify_documents", "last_sorting", "sort_documents", "stored_categories", "suggest_words"]

#: What a parser or an encoder reads in some seconds.
_QUICK_CHARACTERS = 2 * SHARD_CHARACTERS


def sort_documents(
    collection: Collection,
    categories: Categories | None = None,
    *,
    examples: StrPath | Mapping[str, str] | None = None,
    replace_examples: bool = False,
    **options: Any,
) -> Sorting:
    """Give every document a category, learning from the collection itself.

    `categories` is a file, a mapping of names to words or a list of ``Name: word, word`` lines, and is saved
    first, as by `save_categories`. `examples` give a category to ids of the collection or to texts from
    elsewhere, and name the categories if there are no others. They join the collection's, or with
    `replace_examples` take their place. Examples and corrections are kept as given and teach the rest.
    `options` are the fields of `estante.SortOptions`.
    """
    chosen, rows = SortOptions(**options), example_rows(collection, {} if examples is None else examples)
    if not (rows.labelled or examples is None or isinstance(examples, Mapping)):
        warn("categorize.no-examples", source=rows.source)
    return sort_with(collection, categories, rows, chosen, replace_examples)


def sort_with(
    collection: Collection,
    categories: Categories | None,
    rows: ExampleRows,
    chosen: SortOptions,
    replace_examples: bool,
) -> Sorting:
    """`sort_documents`, once its examples are read."""
    if rows.labelled and categories is None and not stored_categories(collection):
        categories = scheme_of(rows)
    scheme = _categories(collection, categories)
    given = place_examples(collection, scheme, rows)
    if given.outside and chosen.method == "end":
        raise EstanteError("learning.outside-and-end")
    with collection.locks.hold("sorting"):
        with collection.database.transaction():
            if categories is not None:
                scheme = list(save_categories(collection, scheme).scheme)
            _keep_examples(collection, leaves(scheme), given, replace_examples)
        return _sort(collection, chosen, borrowed=False)


def relearn(collection: Collection) -> Sorting:
    """Sort again with the stored categories and the same options, learning from the answers.

    The result is that of a new sorting, and comes much sooner if nothing but answers has changed.
    """
    options = required_sorting(collection).options
    with collection.locks.hold("sorting"):
        return _sort(collection, options, _is_borrowed(collection), reuse=True)


def classify_documents(collection: Collection, model: StrPath | Sorter | None = None) -> Sorting:
    """Give every document a category by a saved model, which stays as it is, as do the scheme and answers.

    Without a `model`, the documents that have no label yet get one from the last sorting's.
    """
    if model is None:
        catch_up(collection)
        return required_sorting(collection)
    sorter = model if isinstance(model, Sorter) else load_sorter(model)
    code, names, stored = sorter.model.language, sorter.model.names, collection.labels.scheme
    if (found := other_language(collection, code)) is not None:
        raise EstanteError("categorize.other-language", language=profile(code).name, found=found, option=code)
    with collection.locks.hold("sorting"):
        with collection.database.transaction():
            if not stored.listed():
                paths = (name.split(LEVEL) for name in names)
                save_categories(collection, [Category(name, parents=tuple(above)) for *above, name in paths])
            ids, tree = list(map(stored.id_for, names)), stored.tree()
        borrowed = set(ids) != set(tree.leaves)
        return SortingProduct(collection).record(
            sorter, ids, options=None, scheme=tree.digest, borrowed=borrowed
        )


def catch_up(collection: Collection, *, quickly: bool = False) -> None:
    """Label the documents that lack a label, and no others. A model that was erased is learned again.

    `quickly` refuses what would take a download or a long parse.
    """
    sorting, product = required_sorting(collection), SortingProduct(collection)
    status, slow = product.status(), EstanteError("categories.slow-model", path=collection.path)
    if status.built:
        model = sorting.sorter.model
        language, neural = language_for(collection, model.language), sorting.sorter.method == "neural"
        if quickly and (neural or model.layers(language)):
            if status.characters > _QUICK_CHARACTERS or not (neural or language.is_fetched):
                raise slow
            inform("categories.labelling")
    elif not (collection.labels.sorting or {}).get("options"):
        raise EstanteError("categories.saved-model-erased")
    elif quickly and not collection.labels.unsorted():
        return
    elif quickly and sorting.options.method != "default":
        raise slow
    else:
        inform("categories.learning-again")
        with collection.locks.hold("sorting"):
            fitted = _fit(collection, sorting.options, _is_borrowed(collection))
            product.replace_model(fitted.sorter, fitted.ids)
    product.build()


def suggest_words(
    collection: Collection, categories: Categories | None = None, count: int = 10
) -> dict[str, list[str]]:
    """Words of the collection that could be added to each category.

    They are the nearest by word vectors and, in turn with those, by the thesaurus if one has been built.
    """
    from estante.api.thesaurus import stored_thesaurus
    from estante.categorize.suggesting import interleaved, nearest_words

    listed, language = leaves(_categories(collection, categories)), language_for(collection).code
    near = nearest_words(collection.documents.sample(1_000, 2_000), listed, language, count)
    if (thesaurus := stored_thesaurus(collection)) is not None:
        with thesaurus:
            own = [[category.name, *category.words] for category in listed]
            related = []
            for words in own:
                rivals = [word for other in own if other is not words for word in other]
                related.append(thesaurus.suggest(words, count, avoiding=rivals))
        near = [interleaved(both, language)[:count] for both in zip(near, related, strict=True)]
    return {category.path: words for category, words in zip(listed, near, strict=True)}


def _categories(collection: Collection, given: Categories | None) -> list[Category]:
    language = language_for(collection).code if isinstance(given, str | PathLike) else None
    if listed := stored_categories(collection) if given is None else as_categories(given, language):
        return listed
    raise EstanteError("categorize.name-the-categories")


def _keep_examples(
    collection: Collection, categories: Sequence[Category], given: GivenExamples, replace: bool
) -> None:
    def stored(places: Sequence[int]) -> tuple[int, ...]:
        return tuple(categories[place].id or 0 for place in places)

    answers, ids = collection.labels.answers, collection.documents.ids_of(given.documents)
    answers.add_examples({id_: stored(given.documents[key]) for key, id_ in ids.items()}, replace=replace)
    answers.delete_outside(ids.values())
    answers.add_outside(example._replace(answer=stored(example.answer)) for example in given.outside)
    new = len(ids) + len(given.outside)
    if new and (earlier := len(answers.examples()) + answers.count_outside() - new):
        inform("categories.earlier-examples", n=earlier)


def _is_borrowed(collection: Collection) -> bool:
    """Whether the sorting has a saved model's categories, and the scheme has not been edited since."""
    summary = collection.labels.sorting or {}
    return bool(summary.get("borrowed")) and not required_sorting(collection).outdated


def _sort(collection: Collection, options: SortOptions, borrowed: bool, reuse: bool = False) -> Sorting:
    labels = collection.labels
    last_key, digest, mark = labels.last_key(), labels.scheme.tree().digest, labels.answers.mark()
    fitted = _fit(collection, options, borrowed, reuse)
    summary = {"options": options.portable(), "scheme": digest, "borrowed": borrowed}
    summary |= {"answers": mark, "basis": fitted.basis}
    sorting = SortingProduct(collection).record(
        fitted.sorter, fitted.ids, fitted.predicted, last_key, **summary
    )
    keep_suspects(collection, fitted.doubted, fitted.ids)
    warn_of_stranded(collection)
    return sorting


def _fit(collection: Collection, options: SortOptions, borrowed: bool, reuse: bool = False) -> Fitted:
    """A sorter for the stored categories and answers."""
    tree = collection.labels.scheme.tree()
    scheme, listed = list(tree.listed.values()), list(tree.leaves.values())
    if borrowed:
        scheme = listed = list(filter(None, map(tree.find, collection.labels.names())))
    if len(listed) < 2:
        raise EstanteError("categories.too-few")

    def with_synonyms(task: SortingTask) -> SortingTask:
        if options.method != "end":
            return task
        from estante.api.synonyms import category_synonyms

        return replace(
            task, synonyms=category_synonyms(collection, listed, task.sample.texts, options.synonyms)
        )

    return fit_sorter(collection, options, scheme, listed, prepare=with_synonyms, reuse=reuse)
