"""Counting the candidates in the layer of mentions, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from estante.collection.arrays import to_numpy
from estante.collection.table import LayerTable
from estante.text.numbering import Numbering
from estante.thesaurus.categorical import Categorical
from estante.thesaurus.vocabulary import Usage

#: Past this many candidates the rarest are forgotten.
MOST_CANDIDATES = 3_000_000
#: The columns of the layer that `Usage` counts.
FLAGS = Usage._fields[1:]


class MentionShard(NamedTuple):
    """A shard of the layer, its column of keys, and which of its rows repeat no earlier one."""

    table: LayerTable
    keys: Categorical
    fresh: np.ndarray


def count_usages(shards: Iterable[MentionShard], wanted: Iterable[str]) -> dict[str, Usage]:
    """The usage of every noun, of the phrases seen in two settings, and of the `wanted` keys."""
    numbers, counts = Numbering[str](), np.zeros((0, len(Usage._fields)), np.int32)
    for table, keys, fresh in shards:
        rows = numbers.of(keys.values)
        counts = np.pad(counts, [(0, len(numbers) - len(counts)), (0, 0)])
        for column, flag in enumerate([fresh, *(fresh & (to_numpy(table[name]) > 0) for name in FLAGS)]):
            counts[rows, column] += np.bincount(keys.codes[flag], minlength=len(rows))
        if len(numbers) > MOST_CANDIDATES:
            kept = counts[:, 0] > np.median(counts[:, 0])
            names, numbers, counts = compress(numbers, kept), Numbering[str](), counts[kept]
            numbers.of(names)
    kept = (counts[:, 0] > 1) | np.array([" " not in key for key in numbers], dtype=bool)
    kept[[numbers[key] for key in wanted if key in numbers]] = True
    return dict(zip(compress(numbers, kept), map(Usage._make, counts[kept].tolist()), strict=True))


def count_written(
    shards: Iterable[MentionShard], usages: Mapping[str, Usage]
) -> Counter[tuple[str, str, int]]:
    """The occurrences of those candidates by key, written form and place of the head."""
    counts: Counter[tuple[str, str, int]] = Counter()
    for table, keys, _ in shards:
        written = Categorical.of(table["written"])
        kept = np.flatnonzero(keys.among(usages))
        pairs = keys.codes[kept].astype(np.int64) << 32 | written.codes[kept]
        _, rows, sizes = np.unique(pairs, return_index=True, return_counts=True)
        rows = kept[rows]
        columns = (keys.codes[rows], written.codes[rows], to_numpy(table["head"])[rows], sizes)
        for key, form, head, size in zip(*(column.tolist() for column in columns), strict=True):
            counts[keys.values[key], written.values[form], head] += size
    return counts
