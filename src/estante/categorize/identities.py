"""Which stored category each one of a new scheme is.

A wrong match moves people's answers in silence, whereas a missed one strands them and says so. So all but
an id or a path must be backed by something else.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Sequence

from estante.categorize.categories import is_catch_all
from estante.collection.categories import CategoryTree
from estante.collection.scheme import LEVEL, Category, path_key
from estante.formats.text import typed_key


def identify(scheme: Sequence[Category], tree: CategoryTree, gone: Container[int] = ()) -> list[int | None]:
    """The id of each category of a `scheme` in tree order, or None for a new one. None is one of `gone`."""
    matching = _Matching(scheme, tree, gone)
    matching.by_id()
    matching.by_place()
    matching.by_code()
    matching.by_name()
    matching.by_children()
    matching.by_place()
    taken = {*tree.categories, *tree.merged}
    for category in matching.open():  # an id from another collection stays the category's
        if category.id and category.id not in taken:
            taken.add(category.id)
            matching.ids[category.levels] = category.id
    return [matching.ids.get(category.levels) for category in scheme]


class _Matching:
    def __init__(self, scheme: Sequence[Category], tree: CategoryTree, gone: Container[int]) -> None:
        self.scheme, self.tree, self.old = scheme, tree, list(tree.listed.values())
        self.free = {id_: category for id_, category in tree.categories.items() if id_ not in gone}
        self.ids: dict[tuple[str, ...], int] = {}

    def open(self) -> list[Category]:
        return [category for category in self.scheme if category.levels not in self.ids]

    def claim(self, category: Category, id_: int | None) -> bool:
        if id_ is None or self.free.pop(id_, None) is None:
            return False
        self.ids[category.levels] = id_
        return True

    def by_id(self) -> None:
        for category in self.scheme:
            self.claim(category, category.id)

    def by_place(self) -> None:
        """The same name under the same parent, or else the same path. A removed category returns so."""
        by_path = defaultdict(list)
        for id_, category in self.free.items():
            by_path[path_key(category.path)].append(id_)
        for category in self.open():
            parent = self.tree.categories.get(self.ids.get(category.parents, 0))
            paths = [parent.path + LEVEL + category.name] if parent else []
            # A parent that took the name of another does not take its children with it.
            if parent is None or not self._was_anothers(category.parents):
                paths.append(category.path)
            any(self.claim(category, id_) for path in paths for id_ in by_path[path_key(path)])

    def by_code(self) -> None:
        """The same code under a name that is new. A code that only counts the lines needs the same words."""
        known = ((each, self.tree.listed.get(self.ids.get(each.levels, 0))) for each in self.scheme)
        renumbered = any(old and old.code and new.code != old.code for new, old in known)
        old_names, new_names = ({typed_key(each.name) for each in side} for side in (self.old, self.scheme))
        counting = _counts_lines(self.old)
        for new, old in self._unique_pairs(lambda each: each.code):
            if typed_key(new.name) == typed_key(old.name):
                safe = not is_catch_all(new)
            elif typed_key(new.name) in old_names or typed_key(old.name) in new_names:
                safe = False
            else:
                safe = _alike(new, old) or not (renumbered or counting or _unlike(new, old))
            if safe:
                self.claim(new, old.id)

    def by_name(self) -> None:
        """A name that only one category had and only one has, unless they are described differently.

        "Others" means something else under every parent.
        """
        for new, old in self._unique_pairs(lambda each: typed_key(each.name)):
            if not (is_catch_all(new) or _unlike(new, old)):
                self.claim(new, old.id)

    def by_children(self) -> None:
        """A new parent is an old one renamed if the children that it has kept all come from that one."""
        old_ids = {each.levels: each.id for each in self.old}
        origins: defaultdict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for category in reversed(self.scheme):
            if category.levels not in self.ids and len(origins[category.levels]) == 1:
                self.claim(category, old_ids.get(origins[category.levels].pop()))
            if old := self.tree.listed.get(self.ids.get(category.levels, 0)):
                origins[category.parents].add(old.parents)

    def _was_anothers(self, levels: tuple[str, ...]) -> bool:
        holder = self.tree.find(LEVEL.join(levels))
        return holder is not None and holder.id != self.ids[levels] and holder.id not in self.free

    def _unique_pairs(self, key: Callable[[Category], Hashable]) -> list[tuple[Category, Category]]:
        """The unmatched new and old categories that share a key which no other on either side has."""
        new, old = _unique(self.scheme, key), _unique(self.old, key)
        return [(each, old[x]) for x, each in new.items() if x in old and each.levels not in self.ids]


def _unique(scheme: Sequence[Category], key: Callable[[Category], Hashable]) -> dict[Hashable, Category]:
    counts = Counter(map(key, scheme))
    return {key(each): each for each in scheme if key(each) and counts[key(each)] == 1}


def _counts_lines(scheme: Sequence[Category]) -> bool:
    """Whether every code ends in its category's place among its siblings, as an outline's numbers do."""
    places = Counter[tuple[str, ...]]()
    for category in scheme:
        places[category.parents] += 1
        if category.code and not re.search(rf"(?<!\d)0*{places[category.parents]}\W*$", category.code):
            return False
    return True


def _description(category: Category) -> set[str]:
    return set(re.findall(r"\w{3,}", typed_key(" ".join([*category.words, category.definition]))))


def _alike(one: Category, other: Category) -> bool:
    """Whether most of the words that describe either describe both."""
    ours, theirs = _description(one), _description(other)
    return 2 * len(ours & theirs) > len(ours | theirs)


def _unlike(one: Category, other: Category) -> bool:
    """Whether both are described, and under half of the shorter description is in the other."""
    ours, theirs = _description(one), _description(other)
    return 2 * len(ours & theirs) < min(len(ours), len(theirs))
