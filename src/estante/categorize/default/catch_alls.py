"""Categories such as "Other", which take the documents that their siblings do not."""

from collections.abc import Sequence

import numpy as np

from estante.categorize.algebra import TINY, sigmoid
from estante.categorize.categories import Category, is_catch_all


def find_catch_alls(leaves: Sequence[Category]) -> tuple[int | None, np.ndarray]:
    """The place of the catch-all at the top; and (leaves,), that of the nearest one under each's ancestors.

    A leaf that has none, or is one, has its own place.
    """
    by_parents = {leaf.parents: place for place, leaf in enumerate(leaves) if is_catch_all(leaf)}
    nested = np.arange(len(leaves))
    for place, leaf in enumerate(leaves):
        branches = (leaf.parents[:depth] for depth in range(len(leaf.parents), 0, -1))
        nested[place] = next((by_parents[each] for each in branches if each in by_parents), place)
    return by_parents.get(()), nested


def own_matches(matches: np.ndarray, keyword_weights: np.ndarray, best: np.ndarray) -> np.ndarray:
    """(documents,): the (documents, keywords) `matches`, weighted as each one's `best` category has them."""
    return np.asarray(np.einsum("dk,dk->d", matches, keyword_weights.T[best]))


def typical_matches(own: np.ndarray, best: np.ndarray, categories: int, quantile: float) -> np.ndarray:
    """(categories,): this quantile of `own_matches` among each one's documents; at least half that of all."""
    overall = max(float(np.quantile(own, quantile)), TINY)
    groups = (own[best == place] for place in range(categories))
    typical = np.array([np.quantile(group, quantile) if len(group) else overall for group in groups])
    return np.asarray(np.maximum(typical, overall / 2))


def with_catch_alls(probabilities: np.ndarray, odds: np.ndarray, heirs: np.ndarray) -> np.ndarray:
    """(documents, categories): each category keeps a share of its probability, and its heir gets the rest.

    The share is ``sigmoid(odds - log best probability)`` for the (documents,) log `odds` of fitting, so a
    catch-all wins about where those are negative. `heirs` is (categories,) places.
    """
    kept = sigmoid(odds - np.log(probabilities.max(axis=1)))[:, None]
    moved = kept * probabilities
    for heir in np.unique(heirs):
        moved[:, heir] += (1 - kept[:, 0]) * np.ascontiguousarray(probabilities[:, heirs == heir]).sum(axis=1)
    return np.asarray(moved)
