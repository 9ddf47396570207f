"""Folding the copies among some results into the best of each group."""

from collections.abc import Iterable, Mapping


def fold_copies(ranked: Iterable[int], groups: Mapping[int, int]) -> dict[int, list[int]]:
    """The first key of each group, and each key that is in none, in order; each with those that it hides."""
    folded: dict[int, list[int]] = {}
    copies: dict[int, list[int]] = {}
    for key in ranked:
        if (group := groups.get(key)) is None:
            folded[key] = []
        elif group in copies:
            copies[group].append(key)
        else:
            folded[key] = copies[group] = []
    return folded
