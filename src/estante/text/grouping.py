"""Putting copies in groups. Each is compared with its group's first, so that no chain joins unlike texts."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from estante.collection import Collection
from estante.progress import track
from estante.text.copies import MIN_SIMILARITY, Wording, are_copies, least_similarity, similarity
from estante.text.duplicates import similar_pairs
from estante.text.fingerprints import BANDS, read_fingerprints

#: The groups that a text is tried in, and the third texts that each trial may consult.
_TRIALS, _WITNESSES = 3, 2
#: How many texts are kept read, of up to `_LONG` words and of more.
_KEPT, _KEPT_LONG, _LONG = 256, 3, 1_000
#: Two standard errors of a signature's estimate.
_ESTIMATE_MARGIN = 0.12
_BATCH = 10_000


def group_copies(collection: Collection) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The key, group, exactness and similarity of each document that has a copy.

    Groups are numbered from 1, largest first. Nothing depends on the order of the documents: a group's
    first is the text with most identical copies, then the shortest, and ties go by digest and id.
    """
    keys, digests, lengths, signatures = read_fingerprints(collection)
    rows, text_of = _distinct(digests, lengths)
    signatures = signatures[rows]
    pairs, agreements = similar_pairs(signatures, BANDS, MIN_SIMILARITY - _ESTIMATE_MARGIN)
    del signatures  # the largest array by far
    first, exact, scores = _join(collection, keys[rows], lengths[rows], pairs, agreements)
    sizes = np.bincount(first[text_of], minlength=len(rows))
    numbers = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    members = sizes[first[text_of]] > 1
    keys, text_of = keys[members], text_of[members]
    groups, exact, scores = numbers[first[text_of]], exact[text_of], scores[text_of]
    order = np.lexsort([_id_ranks(collection, keys), text_of, -scores, ~exact, groups])
    return keys[order], groups[order], exact[order], scores[order]


def _distinct(digests: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row for each distinct text, the likeliest originals first, and each row's place among those."""
    _, rows, text_of, counts = np.unique(digests, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort([lengths[rows], -counts])
    return rows[order], np.argsort(order)[text_of]


def _join(
    collection: Collection, keys: np.ndarray, lengths: np.ndarray, pairs: np.ndarray, agreements: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each distinct text: the row of its group's first, whether only spacing differs, and how like."""
    count = len(keys)
    first, exact, scores = np.arange(count), np.ones(count, bool), np.ones(count)
    earlier = _Links(pairs[:, 1], pairs[:, 0], -agreements, count)
    blocks = np.array_split(pairs, len(pairs) // _BATCH + 1)
    worth = agreements >= np.concatenate([least_similarity(*lengths[x].T) - _ESTIMATE_MARGIN for x in blocks])
    trials = _Links(pairs[worth, 1], pairs[worth, 0], -agreements[worth], count)
    later = _Links(pairs[:, 0], pairs[:, 1], -agreements, count)

    def read(row: int) -> Wording:
        return Wording(collection.documents.text_of(int(keys[row])))

    read_short, read_long = lru_cache(_KEPT)(read), lru_cache(_KEPT_LONG)(read)

    def wording(row: int) -> Wording:
        return read_long(row) if lengths[row] > _LONG else read_short(row)

    def witnesses(row: int, head: int) -> Iterator[Wording]:
        near = [*earlier.of(head), *later.of(head), *earlier.of(row), *later.of(row)]
        others = (x for x in dict.fromkeys(near) if x not in (row, head) and first[x] != head)
        return map(wording, islice(others, _WITNESSES))

    rows = np.unique(pairs[worth, 1])
    with track("duplicates.comparing", len(rows)) as advance:
        for row in map(int, rows):
            text = wording(row)
            for head in islice(dict.fromkeys(first[trials.of(row, BANDS)].tolist()), _TRIALS):
                if are_copies(original := wording(head), text, witnesses(row, head)):
                    first[row], scores[row] = head, similarity(original, text)
                    exact[row] = scores[row] == 1 and original.text.split() == text.text.split()
                    break
            advance(1)
    return first, exact, scores


class _Links:
    """Each row's targets, by ascending cost."""

    def __init__(self, rows: np.ndarray, targets: np.ndarray, costs: np.ndarray, count: int) -> None:
        self._targets = targets[np.lexsort([targets, costs, rows])]
        self._offsets = np.append(0, np.cumsum(np.bincount(rows, minlength=count)))

    def of(self, row: int, limit: int = 2 * _WITNESSES) -> list[int]:
        return list(self._targets[self._offsets[row] : self._offsets[row + 1]][:limit].tolist())


def _id_ranks(collection: Collection, keys: np.ndarray) -> np.ndarray:
    """(keys,): each one's place in the order of their ids."""
    ids: list[str] = []
    for start in range(0, len(keys), _BATCH):
        found = collection.documents.ids_of(batch := keys[start : start + _BATCH].tolist())
        ids += (found.get(key, "") for key in batch)
    return np.argsort(np.argsort(np.array(ids, object), kind="stable"))
