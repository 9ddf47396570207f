"""The layer of cues: pairs of mentions that a phrase such as "tais como" ties together (Hearst 1992)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from estante.collection import Batch, Layer
from estante.collection.arrays import from_numpy, from_strings, to_numpy
from estante.language.models import Language
from estante.language.profile import profile
from estante.thesaurus.mentions import mention_layer
from estante.thesaurus.phrases import LONGEST
from estante.thesaurus.spelling import abbreviates

#: How many members of a list after a cue are read.
LIST_LENGTH = 8


class _Mentions(NamedTuple):
    """A document's mentions, by their start and then their end. Both searches give the longest first."""

    starts: list[int]
    ends: list[int]
    keys: list[str]

    def starting(self, offset: int) -> range:
        return range(bisect_left(self.starts, offset), bisect_right(self.starts, offset))[::-1]

    def ending(self, offset: int) -> list[int]:
        after = bisect_left(self.starts, offset)
        return [at for at in range(max(after - LONGEST**2, 0), after) if self.ends[at] == offset]


def cue_layer(language: Language) -> Layer:
    """Rows that say what `right` is to `left`: a relation, or ``acronym``.

    The rows that share `doc`, `start` and `end` are readings of one cue, from the longest phrases down.
    """
    mentions = mention_layer(language)
    compute = partial(_compute, language.code, mentions.name)
    return Layer("cues", "3", compute, "thesaurus.finding-relations", cost=0.1, needs=(mentions,))


def _compute(language: str, source: str, batch: Batch) -> pa.Table:
    table = batch.tables[source]
    doc, start, end = (to_numpy(table[name]) for name in ("doc", "start", "end"))
    bounds = np.searchsorted(doc, [*batch.keys, np.iinfo(np.int64).max]).tolist()
    columns = start.tolist(), end.tolist(), table["key"].to_pylist()
    rows: list[tuple[Any, ...]] = [
        (key, *cue)
        for key, text, low, high in zip(batch.keys, batch.texts, bounds, bounds[1:], strict=False)
        for cue in _cues(text, _Mentions(*(column[low:high] for column in columns)), language)
    ]
    numbers = [from_numpy(np.array([row[at] for row in rows], dtype=np.int64)) for at in range(3)]
    strings = [from_strings([row[at] for row in rows]) for at in (3, 4, 5)]
    return pa.Table.from_arrays(numbers + strings, ["doc", "start", "end", "relation", "left", "right"])


def _cues(text: str, mentions: _Mentions, language: str) -> Iterator[tuple[int, int, str, str, str]]:
    cue, separator = _patterns(language)
    starts, ends, keys = mentions
    for end in sorted(set(ends)):
        found = cue.match(text, end)
        if found is None or (relation := found.lastgroup) is None:
            continue
        for _ in range(LIST_LENGTH if relation in ("narrower", "part") else 1):
            if not (rights := mentions.starting(found.end())):
                break
            for left, right in product(mentions.ending(end), rights):
                short, long = text[starts[right] : ends[right]], text[starts[left] : end]
                if relation != "acronym" or (short[0].isupper() and abbreviates(short, long, language)):
                    yield end, starts[right], relation, keys[left], keys[right]
            if (found := separator.match(text, ends[rights[0]])) is None:
                break


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What may stand between two related mentions, and between the members of a list."""
    groups = profile(language).sections("relations")
    listed = {name: "|".join(entries).replace("_", r"\s+") for name, entries in groups.items()}
    article = rf"(?:(?:{listed.pop('article')})\s+)?"
    separator = listed.pop("separator")
    cues = "|".join(f"(?P<{name}>{pattern})" for name, pattern in listed.items())
    return re.compile(f"(?:{cues}){article}", re.I), re.compile(f"(?:{separator}){article}", re.I)
