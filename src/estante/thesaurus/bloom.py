"""Telling a mention's first setting from its repeats, in bounded memory."""

import numpy as np

#: The filter's size. A mention comes about every 15 characters, so one in a thousand is taken for a repeat.
BITS_PER_CHARACTER = 4
#: 256 MiB; beyond about a hundred million words, false repeats slowly grow more common.
MOST_BITS = 2**31


class BloomFilter:
    """A Bloom filter (Bloom 1970) over the 64-bit digests of settings, with a probe from each half.

    It tells a mention's first setting from its repeats, so that boilerplate counts once.
    """

    def __init__(self, characters: int) -> None:
        # A power of two, so that a few more documents do not change which settings collide.
        self._bits = min(1 << max(characters * BITS_PER_CHARACTER, 2**23).bit_length(), MOST_BITS)
        self._filter = np.zeros(self._bits // 8, dtype=np.uint8)

    def fresh(self, digests: np.ndarray) -> np.ndarray:
        """Which digests were never met before, here or in an earlier call."""
        distinct, first = np.unique(digests, return_index=True)
        probes = np.stack([distinct, distinct >> np.uint64(32)]) % np.uint64(self._bits)
        byte, bit = (probes // 8).astype(np.intp), np.uint8(1) << (probes % 8).astype(np.uint8)
        fresh = np.zeros(len(digests), dtype=bool)
        fresh[first] = ~(self._filter[byte] & bit).all(axis=0)
        np.bitwise_or.at(self._filter, byte, bit)
        return fresh
