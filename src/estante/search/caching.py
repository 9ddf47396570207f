"""A cache of what was read from the index, within a bound on its memory."""

from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class BoundedCache(Generic[K, V]):
    """Lets everything go when it is full, which costs a look-up nothing and needs no lock."""

    def __init__(self, most_bytes: int) -> None:
        self.items: dict[K, V] = {}
        self._most, self._bytes = most_bytes, 0

    def add(self, items: dict[K, V], size: int) -> None:
        """Keep `items`, which take about `size` bytes."""
        if self._bytes + size > self._most:
            self.items, self._bytes = {}, 0
        self.items |= items
        self._bytes += size
