"""Measures of one ranked list, as trec_eval defines them. An item that comes again earns nothing more."""

from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from math import log2
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def reciprocal_rank(ranked: Iterable[Item], relevant: Container[Item], k: int | None = None) -> float:
    """One over the rank of the first relevant item; 0 if the first `k` hold none."""
    return next((1 / rank for rank, item in _ranks(ranked, k) if item in relevant), 0.0)


def precision_at(ranked: Iterable[Item], relevant: Container[Item], k: int) -> float:
    """The share of the first `k` places that hold a relevant item; an empty place counts against."""
    return sum(item in relevant for _, item in _ranks(ranked, k)) / k


def recall_at(ranked: Iterable[Item], relevant: Collection[Item], k: int) -> float:
    """The share of the relevant items that are among the first `k`; 0 if there are none."""
    return sum(item in relevant for _, item in _ranks(ranked, k)) / max(len(relevant), 1)


def average_precision(ranked: Iterable[Item], relevant: Collection[Item]) -> float:
    """The mean, over all the relevant items, of the precision at each one's rank; 0 for one not found."""
    ranks = [rank for rank, item in _ranks(ranked, None) if item in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / max(len(relevant), 1)


def ndcg(ranked: Iterable[Item], grades: Mapping[Item, float], k: int = 10) -> float:
    """Normalised discounted cumulative gain (Järvelin and Kekäläinen 2002), with the grade as the gain.

    It is 0 when nothing has a positive grade.
    """
    best = sorted((grade for grade in grades.values() if grade > 0), reverse=True)[:k]
    ideal = _discounted(enumerate(best, 1))
    gained = _discounted((rank, max(grades.get(item, 0), 0)) for rank, item in _ranks(ranked, k))
    return gained / ideal if ideal else 0.0


def _discounted(gains: Iterable[tuple[int, float]]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in gains)


def _ranks(ranked: Iterable[Item], k: int | None) -> Iterator[tuple[int, Item]]:
    seen: set[Item] = set()
    for rank, item in enumerate(islice(ranked, k), 1):
        if item not in seen:
            seen.add(item)
            yield rank, item
