"""Some documents' running words as numbers: what the index is counted from, and what a concordance scans."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from estante.search.patterns import Pattern, Slots
from estante.text.numbering import Numbers


@dataclass(frozen=True, slots=True)
class TokenStream:
    """The words of documents, end to end, each as the number of its token."""

    #: Each document's key, and how many words it has.
    keys: Numbers
    sizes: Numbers
    words: Numbers

    @classmethod
    def joined(cls, streams: Sequence["TokenStream"]) -> "TokenStream":
        columns = zip(*((each.keys, each.sizes, each.words) for each in streams), strict=True)
        return cls(*map(np.concatenate, columns))

    @classmethod
    def unpacked(cls, keys: bytes, packed: bytes) -> "TokenStream":
        numbers, documents = np.frombuffer(packed, np.uint32), len(keys) // 4
        return cls(np.frombuffer(keys, np.uint32), numbers[:documents], numbers[documents:])

    def packed(self) -> tuple[bytes, bytes]:
        """The keys, and the rest, as 32-bit numbers."""
        rest = np.r_[self.sizes, self.words]
        return self.keys.astype(np.uint32).tobytes(), rest.astype(np.uint32).tobytes()

    def bounds(self) -> Numbers:
        """Where each document starts among the words, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.sizes, dtype=np.int64)])

    def find(
        self, pattern: Pattern, numbers: Callable[[frozenset[str]], list[int]]
    ) -> tuple[Numbers, Numbers, Numbers]:
        """Where a pattern's first step is: each time, its document's place, first word and length."""
        bounds = self.bounds()

        def starts(slots: Slots) -> Numbers:
            """Each as its document's place << 32 | its word, so that no two documents' words are near."""
            places = np.flatnonzero(_among(self.words, numbers(slots[0])))
            owners = np.searchsorted(bounds, places, "right") - 1
            for step, slot in enumerate(slots[1:], 1):
                following = self.words.take(places + step, mode="clip")
                goes_on = (places + step < bounds[owners + 1]) & _among(following, numbers(slot))
                places, owners = places[goes_on], owners[goes_on]
            return owners.astype(np.int64) << 32 | places - bounds[owners]

        if len(pattern.steps) == len(pattern.steps[0]) == 1:  # a common word has too many places for a list
            places = starts(slots := pattern.steps[0][0])
            counts = np.full(len(places), len(slots))
        else:
            spans = pattern.spans(lambda slots: starts(slots).tolist())[0]
            places, counts = np.array(spans, np.int64).reshape(-1, 2).T
        return places >> 32, places & 0xFFFFFFFF, counts

    def without(self, other: "TokenStream") -> "TokenStream":
        """The documents that `other` lacks."""
        kept = ~np.isin(self.keys, other.keys)
        return TokenStream(self.keys[kept], self.sizes[kept], self.words[np.repeat(kept, self.sizes)])


def _among(words: Numbers, numbers: list[int]) -> NDArray[np.bool_]:
    # For a few numbers "sort" compares with each in turn, and is the quicker.
    return np.isin(words, np.array(numbers, words.dtype), kind="sort" if len(numbers) < 10 else "table")


def distinct(numbers: Numbers) -> tuple[list[int], Numbers]:
    """The different numbers, ascending, and the place of each of `numbers` among them. It does not sort."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present).tolist(), (np.cumsum(present) - 1)[numbers]
