"""Near duplicates, by MinHash and locality-sensitive hashing (Broder 1997; Indyk and Motwani 1998)."""

from collections.abc import Sequence
from math import log

import numpy as np
from rensa import RMinHash
from scipy.sparse import csr_array

from estante.text.bags import Bags, read_bags
from estante.text.sparse import summed

#: A pair at the threshold shares a band with about this probability, and so one of the bands 99 times in 100.
_BAND_PROBABILITY, _BANDS, _MAX_BAND_ROWS = 0.25, 16, 12
#: A candidate is not checked if its signatures agree by this much less than the threshold.
_ESTIMATE_MARGIN = 0.25
#: The signatures made, and the pairs checked, at a time.
_BLOCK = 10_000
#: Odd, with evenly mixed bits: 2⁶⁴ over the golden ratio.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def duplicate_groups(
    texts: Sequence[str], language: str, threshold: float = 0.8, shingle_words: int = 3
) -> list[list[int]]:
    """The places of the texts that are near duplicates, in groups of two or more, in the order first met.

    Two texts are, if their sets of `shingle_words` consecutive words have a Jaccard similarity of
    `threshold`. Case, spacing and punctuation do not count; a text shorter than a shingle must be equal.
    """
    bags = read_bags(texts, language, every_word=True)
    lengths = bags.lengths()
    owners, hashes = [], []
    for size in range(1, shingle_words + 1):
        part = bags.where((np.minimum(lengths, shingle_words) == size)[bags.text])
        starts, found = shingles(part, size)
        owners.append(part.text[starts])
        hashes.append(found)
    distinct, columns = np.unique(np.concatenate(hashes), return_inverse=True)
    sets = summed(np.ones(len(columns)), np.concatenate(owners), columns, (len(bags), len(distinct)))
    groups: dict[int, list[int]] = {}
    for place, first in enumerate(first_duplicates(sets.sign(), distinct, threshold).tolist()):
        groups.setdefault(first, []).append(place)
    return [group for group in groups.values() if len(group) > 1]


def shingles(bags: Bags, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The first token and a 64-bit hash of every `size` consecutive words within a text."""
    keys = bags.hashes.astype(np.uint64)[bags.word]
    count = max(len(keys) - size + 1, 0)
    starts = np.flatnonzero(bags.text[:count] == bags.text[size - 1 :])
    return starts, _combined([keys[step : step + count] for step in range(size)])[starts]


def first_duplicates(sets: csr_array, hashes: np.ndarray, threshold: float) -> np.ndarray:
    """(documents,): the first row of each one's group, for (documents, items) `sets` of ones.

    `hashes` has a number for each item. A group is connected by pairs whose Jaccard similarity,
    ``|A ∩ B| / |A ∪ B|``, is at least `threshold`. Each pair is checked exactly; empty sets stay alone.
    """
    sizes = np.diff(sets.indptr)
    filled, first = np.flatnonzero(sizes), np.arange(len(sizes))
    if len(filled) < 2:
        return first
    pairs = filled[_candidates(sets[filled], hashes.astype(np.uint64), threshold)]
    blocks = np.array_split(pairs, len(pairs) // _BLOCK + 1)
    common = np.concatenate([(sets[block[:, 0]] * sets[block[:, 1]]).sum(axis=1) for block in blocks])
    pairs = pairs[common >= threshold * (sizes[pairs].sum(axis=1) - common)]
    while (first[pairs[:, 0]] != first[pairs[:, 1]]).any():
        np.minimum.at(first, first[pairs], first[pairs].min(axis=1, keepdims=True))
        while (first != first[first]).any():
            first = first[first]
    return first


def _candidates(sets: csr_array, hashes: np.ndarray, threshold: float) -> np.ndarray:
    """(pairs, 2): each row with the first of every bucket that it is in, so that the cost stays linear."""
    band_rows = min(max(round(log(_BAND_PROBABILITY) / log(min(threshold, 0.99))), 1), _MAX_BAND_ROWS)
    count = sets.shape[0]
    blocks = (sets[start : start + _BLOCK] for start in range(0, count, _BLOCK))
    signatures = np.vstack([_signatures(block, hashes, _BANDS * band_rows) for block in blocks])
    codes = []
    for band in np.split(signatures.T.astype(np.uint64), _BANDS):
        _, heads, bucket = np.unique(_combined(list(band)), return_index=True, return_inverse=True)
        later = np.flatnonzero(heads[bucket] != np.arange(count))
        head = heads[bucket[later]]
        likely = (signatures[later] == signatures[head]).mean(axis=1) >= threshold - _ESTIMATE_MARGIN
        codes.append((head * count + later)[likely])
    return np.column_stack(np.divmod(np.unique(np.concatenate(codes)), count))


def _signatures(sets: csr_array, hashes: np.ndarray, length: int) -> np.ndarray:
    """(documents, length): the MinHash of each set."""
    items, offsets = hashes[sets.indices] * _MULTIPLIER, sets.indptr.astype(np.uint64)
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(items, offsets, length, 0)
    return np.array(matrix.to_rows(), np.uint32)


def _combined(parts: Sequence[np.ndarray]) -> np.ndarray:
    """A polynomial hash, modulo 2⁶⁴, of equally long arrays."""
    hashes = np.zeros(len(parts[0]), np.uint64)
    for part in parts:
        hashes += part
        hashes *= _MULTIPLIER
    return hashes
