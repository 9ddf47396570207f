"""Some documents' running words as numbers: what the index is counted from, and what a concordance scans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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

    def without(self, other: "TokenStream") -> "TokenStream":
        """The documents that `other` lacks."""
        kept = ~np.isin(self.keys, other.keys)
        return TokenStream(self.keys[kept], self.sizes[kept], self.words[np.repeat(kept, self.sizes)])


def distinct(numbers: Numbers) -> tuple[list[int], Numbers]:
    """The different numbers, ascending, and the place of each of `numbers` among them. It does not sort."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present).tolist(), (np.cumsum(present) - 1)[numbers]
