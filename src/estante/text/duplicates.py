"""Near duplicates, by MinHash and locality-sensitive hashing (Broder 1997; Indyk and Motwani 1998)."""

from array import array
from collections.abc import Sequence
from math import log

import numpy as np
from rensa import RMinHash
from scipy.sparse import csr_array

from estante.text.bags import Bags

#: A pair at the threshold shares a band with about this probability, and so one of the bands 99 times in 100.
_BAND_PROBABILITY, _BANDS, _MAX_BAND_ROWS = 0.25, 16, 12
#: A candidate is not checked if its signatures agree by this much less than the threshold.
_ESTIMATE_MARGIN = 0.25
#: The signatures made, and the pairs checked, at a time.
_BLOCK = 10_000
#: Odd, with evenly mixed bits: 2⁶⁴ over the golden ratio.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def shingles(bags: Bags, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The first token and a 64-bit hash of every `size` consecutive words within a text."""
    keys = bags.hashes.astype(np.uint64)[bags.word]
    count = max(len(keys) - size + 1, 0)
    starts = np.flatnonzero(bags.text[:count] == bags.text[size - 1 :])
    return starts, combined([keys[step : step + count] for step in range(size)])[starts]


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


def min_hashes(items: np.ndarray, offsets: np.ndarray, length: int) -> np.ndarray:
    """(sets, length): the signature of each set, whose 64-bit `items` lie between two of the `offsets`."""
    mixed = items * _MULTIPLIER
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(mixed, offsets.astype(np.uint64), length, 0)
    values = array("I")  # which reads lists twice as quickly as NumPy does
    for row in matrix.to_rows():
        values.fromlist(row)
    return np.asarray(values, np.uint32).reshape(-1, length)


def similar_pairs(signatures: np.ndarray, bands: int, min_agreement: float) -> tuple[np.ndarray, np.ndarray]:
    """(pairs, 2) rows, the earlier first, and the (pairs,) share of their signatures that agrees.

    A row is paired only with the first of each bucket that it is in, so that the cost stays linear.
    """
    count, pairs, agreements = len(signatures), [], []
    met = np.full((bands, count), -1, np.int32)
    for number, band in enumerate(np.split(signatures.T, bands)):
        _, heads, bucket = np.unique(combined(list(band)), return_index=True, return_inverse=True)
        met[number] = head = heads[bucket]
        later = np.flatnonzero(head != np.arange(count))
        later = later[(met[:number, later] != met[number, later]).all(axis=0)]
        for rows in np.array_split(later, len(later) // _BLOCK + 1):
            agreement = (signatures[rows] == signatures[head[rows]]).mean(axis=1)
            likely = agreement >= min_agreement
            pairs.append(np.column_stack([head[rows], rows])[likely].astype(np.int32))
            agreements.append(agreement[likely].astype(np.float16))
    return np.concatenate(pairs), np.concatenate(agreements)


def _candidates(sets: csr_array, hashes: np.ndarray, threshold: float) -> np.ndarray:
    band_rows = min(max(round(log(_BAND_PROBABILITY) / log(min(threshold, 0.99))), 1), _MAX_BAND_ROWS)
    blocks = (sets[start : start + _BLOCK] for start in range(0, sets.shape[0], _BLOCK))
    signatures = np.vstack([min_hashes(hashes[x.indices], x.indptr, _BANDS * band_rows) for x in blocks])
    return similar_pairs(signatures, _BANDS, threshold - _ESTIMATE_MARGIN)[0]


def combined(parts: Sequence[np.ndarray]) -> np.ndarray:
    """A polynomial hash, modulo 2⁶⁴, of equally long arrays."""
    hashes = np.zeros(len(parts[0]), np.uint64)
    for part in parts:
        hashes += part
        hashes *= _MULTIPLIER
    return hashes
