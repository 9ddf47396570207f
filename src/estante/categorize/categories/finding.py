"""The category that a person means by what they typed."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from estante.collection.scheme import LEVEL, Category, leaves, path_key
from estante.errors import EstanteError
from estante.formats.text import shorten
from estante.messages import abridged

_SHOWN = 8


def find_category(scheme: Sequence[Category], typed: str, *, leaf: bool = False) -> Category:
    """The category with this path, name or code, in any case, accents and spacing.

    A name, or the end of a path, must fit one category only. With `leaf`, a parent is refused.
    """
    return category_finder(scheme, leaf=leaf)(typed)


def category_finder(scheme: Sequence[Category], *, leaf: bool = False) -> Callable[[str], Category]:
    """`find_category` for many look-ups in one scheme."""
    ends = {category.levels for category in leaves(scheme)}
    # For each key, what it may mean, with the rank of that reading: a whole path, its end, then a code.
    meanings: defaultdict[str, list[tuple[int, Category]]] = defaultdict(list)
    for category in scheme:
        behind = 0 if category.levels in ends else 10 if leaf else 1
        for start in range(len(category.levels)):
            meanings[path_key(LEVEL.join(category.levels[start:]))].append(
                (behind + 2 * bool(start), category)
            )
        if code := category.code:
            for form in (code, *(f"{code}{stop} {category.name}" for stop in ("", ".", " -", " –"))):
                meanings[path_key(form)].append((behind + 4 - (behind == 1), category))

    @cache
    def find(typed: str) -> Category:
        key = path_key(typed)
        if not (readings := meanings.get(key) or meanings.get(key.rstrip("."))):
            close = [meanings[near][0][1].path for near in difflib.get_close_matches(key[:200], meanings, 3)]
            if close:
                raise EstanteError(
                    "schemes.unknown-near", name=shorten(typed, 80), near=list(dict.fromkeys(close))
                )
            raise EstanteError("schemes.unknown", name=shorten(typed, 80), known=_paths(leaves(scheme)))
        best = min(rank for rank, _ in readings)
        found, *others = dict.fromkeys(category for rank, category in readings if rank == best)
        if others:
            raise EstanteError("schemes.ambiguous", name=typed, known=_paths([found, *others]))
        if leaf and found.levels not in ends:
            below = [each for each in leaves(scheme) if each.parents[: len(found.levels)] == found.levels]
            raise EstanteError("schemes.not-a-leaf", name=found.path, known=_paths(below))
        return found

    return find


def _paths(categories: Sequence[Category]) -> list[str]:
    return abridged([category.path for category in categories], _SHOWN)
