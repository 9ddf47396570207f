"""A collection's categories: saving, renaming, moving, merging and removing them, with their answers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

from estante.collection import Collection
from estante.collection.categories import CategoryTree, new_id
from estante.collection.scheme import LEVEL, Category, branch, in_tree_order, leaves, path_key
from estante.errors import EstanteError
from estante.progress import warn

if TYPE_CHECKING:
    from estante.categorize.categories import Categories

#: Stranded categories beyond this many are only counted.
_NAMED = 10


@dataclass(frozen=True, slots=True)
class Stranded:
    """Answers kept for a category that takes no documents now. Their documents are back in review."""

    category: Category
    answers: int
    #: Whether it was given subcategories; otherwise it was removed.
    divided: bool


@dataclass(frozen=True, slots=True)
class SchemeChanges:
    """What saving a scheme did, by paths."""

    #: The scheme as it now is, with ids.
    scheme: tuple[Category, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    #: From the old path to the new one, for those that were renamed or moved, and those that were merged.
    renamed: dict[str, str]
    merged: dict[str, str]
    #: All the answers that are stranded now.
    stranded: tuple[Stranded, ...]


def stored_categories(collection: Collection) -> list[Category]:
    """The collection's scheme, with each parent before its children."""
    return collection.labels.scheme.listed()


def save_categories(
    collection: Collection, categories: "Categories", *, merges: Mapping[int, int] | None = None
) -> SchemeChanges:
    """Make these the collection's categories, in one transaction and without sorting.

    A `Category` with an `id` is that category, whatever it is now called. One without is matched by its path,
    or else by its code or name where that is safe. `merges` goes from an id left out to the id that takes its
    answers. The answers of any other that is left out are kept, and return with it.
    """
    from estante.categorize.identities import identify

    if not isinstance(categories, str | PathLike | Mapping):
        categories = list(categories)
    # A list of `Category` may be unfinished work, with too few for `as_categories`.
    given = (
        [each for each in categories if isinstance(each, Category)] if isinstance(categories, list) else None
    )
    if given is None or given != categories:
        given = _read(collection, categories)
    scheme, merges = _checked(given), merges or {}
    stored = collection.labels.scheme
    with collection.database.transaction():
        before = stored.tree()
        doubtful = _traded(scheme, before) & answer_counts(collection).keys()
        stored.write(scheme, identify(scheme, before, {*merges, *doubtful}), merges)
        if merges:
            collection.labels.runs.settle_merges()
        return _changes(before, stored.tree(), stranded_answers(collection))


def rename_category(collection: Collection, category: int | str, name: str) -> SchemeChanges:
    """Give a category, by its id or path, another name. Its labels and answers show it at once."""
    with collection.database.transaction():
        found = _listed(collection, category)
        if LEVEL.strip() in name.split():
            raise EstanteError("categories.path-as-name", name=name)
        return _place(collection, found, (*found.parents, " ".join(name.split())))


def move_category(collection: Collection, category: int | str, parent: int | str | None) -> SchemeChanges:
    """Put a category, with all under it, under another or, with None, at the top. Its answers go with it."""
    with collection.database.transaction():
        found = _listed(collection, category)
        above = () if parent is None else _listed(collection, parent).levels
        if above[: len(found.levels)] == found.levels:
            raise EstanteError("categories.under-itself", name=found.path)
        return _place(collection, found, (*above, found.name))


def merge_categories(
    collection: Collection, sources: int | str | Iterable[int | str], into: int | str
) -> SchemeChanges:
    """Give one category the documents, answers and words of others, and of all under them. It is final.

    A source may be a category with stranded answers: a removed one, or a parent of `into`, which then stays.
    """
    with collection.database.transaction():
        scheme, target = stored_categories(collection), _listed(collection, into)
        gone: dict[int | None, Category] = {}
        emptied = set()
        for each in [sources] if isinstance(sources, int | str) else sources:
            source = _find(collection, each)
            if source.id == target.id:
                if each != source.id and isinstance(each, int):  # it was merged a moment ago
                    continue
                raise EstanteError("categories.into-itself", name=target.path)
            if source.id not in {x.id for x in scheme} or target in branch(scheme, source):
                emptied.add(source.id)
            else:
                gone |= {x.id: x for x in branch(scheme, source)}
        joined = _joined(target, gone.values())
        # A parent's answers hang on its id, so the id is what is merged, and the parent gets another.
        kept = [joined if x is target else replace(x, id=new_id()) if x.id in emptied else x for x in scheme]
        kept = [each for each in kept if each.id not in gone]
        if joined not in leaves(kept):
            raise EstanteError("categories.into-parent", name=target.path)
        return save_categories(collection, kept, merges={x: target.id or 0 for x in (*gone, *emptied) if x})


def remove_category(collection: Collection, category: int | str) -> SchemeChanges:
    """Take a category out of the scheme, with all under it. Its answers are kept, and return with it."""
    with collection.database.transaction():
        scheme = stored_categories(collection)
        gone = branch(scheme, _listed(collection, category))
        return save_categories(collection, [each for each in scheme if each not in gone])


def answer_counts(collection: Collection) -> dict[int, int]:
    """How many documents have an example or a correction in each category, by its id."""
    tree, counts = collection.labels.scheme.tree(), Counter[int]()
    for id_, count in collection.labels.answers.tally().items():
        counts[tree.heir(id_)] += count
    return dict(counts)


def stranded_answers(collection: Collection) -> list[Stranded]:
    """The removed or divided categories that have answers. `merge_categories` gives these to another."""
    tree, counts = collection.labels.scheme.tree(), answer_counts(collection)
    return [
        Stranded(_as_called(tree, id_), counts[id_], id_ in tree.listed)
        for id_ in tree.categories
        if id_ in counts and id_ not in tree.paths
    ]


def warn_of_stranded(collection: Collection) -> None:
    """Name the stranded answers, with the command that moves them, on the ``estante`` logger."""
    stranded = stranded_answers(collection)
    for each in stranded[:_NAMED]:
        code = "categories.stranded-divided" if each.divided else "categories.stranded"
        warn(code, n=each.answers, name=each.category.path, path=collection.path)
    if len(stranded) > _NAMED:
        warn("categories.stranded-more", n=len(stranded) - _NAMED)


def _read(collection: Collection, categories: "Categories") -> list[Category]:
    """A scheme in any form. One with labels in several languages is read in that of the documents."""
    from estante.categorize.categories import as_categories
    from estante.text.recognition import language_for

    language = None
    if isinstance(categories, str | PathLike):
        with suppress(EstanteError):  # there are no documents yet, or none in a language that Estante reads
            language = language_for(collection).code
    return as_categories(categories, language)


def _find(collection: Collection, category: int | str) -> Category:
    """A category by its id or whole path, in the scheme or not, or else by its name or code."""
    from estante.categorize.categories import find_category

    tree = collection.labels.scheme.tree()
    if found := tree.find(category):
        return found
    if isinstance(category, int):
        raise EstanteError("categories.changed-meanwhile")
    if not tree.listed:
        raise EstanteError("categorize.not-sorted")
    return find_category(stored_categories(collection), category)


def _listed(collection: Collection, category: int | str) -> Category:
    from estante.categorize.categories import find_category

    scheme = stored_categories(collection)
    if isinstance(category, str) and scheme:
        return find_category(scheme, category)
    if (found := _find(collection, category)).id not in {each.id for each in scheme}:
        raise EstanteError("categories.changed-meanwhile" if scheme else "categorize.not-sorted")
    return found


def _place(collection: Collection, top: Category, levels: tuple[str, ...]) -> SchemeChanges:
    """Save the scheme with a category at other `levels`, and its descendants under it."""

    def placed(category: Category) -> Category:
        *parents, name = (*levels, *category.levels[len(top.levels) :])
        return replace(category, name=name, parents=tuple(parents))

    scheme = stored_categories(collection)
    moved = {each.id: placed(each) for each in branch(scheme, top)}
    if levels[:-1] == top.parents:
        return save_categories(collection, [moved.get(each.id, each) for each in scheme])
    return save_categories(collection, [*(each for each in scheme if each.id not in moved), *moved.values()])


def _joined(target: Category, others: Iterable[Category]) -> Category:
    """The names of the others become words, so that the next sorting still finds their documents."""
    others = list(others)
    words = [*target.words, *(word for each in others for word in (each.name, *each.words))]
    definition = " ".join(filter(None, (each.definition for each in (target, *others))))
    return replace(target, words=tuple(dict.fromkeys(words)), definition=definition)


def _checked(categories: Sequence[Category]) -> list[Category]:
    from estante.formats.limits import CATEGORIES

    if not categories:
        raise EstanteError("categories.none-left")
    for listed in (categories, scheme := in_tree_order(categories)):
        seen = set()
        for category in listed:
            if not all(map(path_key, category.levels)):
                raise EstanteError("categories.nameless")
            if (key := path_key(category.path)) in seen:
                raise EstanteError("categories.name-taken", name=category.path)
            seen.add(key)
    if len(leaves(scheme)) > CATEGORIES:
        raise EstanteError("categorize.too-many", limit=CATEGORIES)
    return scheme


def _traded(scheme: Sequence[Category], stored: CategoryTree) -> set[int]:
    """The stored leaves whose path has none of its words left, since they or it went to another category.

    Either the names or the words were exchanged, and only their owner knows which.
    """

    def words(category: Category) -> frozenset[str]:
        return frozenset(filter(None, map(path_key, (*category.words, category.definition))))

    before, after = ({words(each) for each in side} for side in (stored.leaves.values(), scheme))
    unnamed, traded = stored.leaves.keys() - {each.id for each in scheme}, set()
    for new in scheme:
        if new.id is None and (old := stored.find(new.path)) and old.id in unnamed:
            ours, theirs = words(old), words(new)
            if ours and theirs and ours.isdisjoint(theirs) and (ours in after or theirs in before):
                traded.add(old.id or 0)
    return traded


def _as_called(tree: CategoryTree, id_: int) -> Category:
    """The category under a path that no other has."""
    category = tree.categories[id_]
    return replace(category, name=category.name + tree.names[id_].removeprefix(category.path))


def _changes(before: CategoryTree, after: CategoryTree, stranded: Iterable[Stranded]) -> SchemeChanges:
    old, new = before.listed, after.listed
    merged = [x for x in before.categories if x in after.merged]
    # A parent whose answers were moved has a new id, and is no news.
    same = {before.names[x] for x in merged if x in old and x not in before.leaves}
    return SchemeChanges(
        tuple(new.values()),
        added=tuple(each.path for x, each in new.items() if x not in old and each.path not in same),
        removed=tuple(each.path for x, each in old.items() if x not in new and x not in after.merged),
        renamed={old[x].path: each.path for x, each in new.items() if x in old and old[x].path != each.path},
        merged={before.names[x]: after.names[after.heir(x)] for x in merged},
        stranded=tuple(stranded),
    )
