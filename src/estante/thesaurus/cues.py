"""The layer of cues: pairs of mentions that a phrase such as "tais como" ties together (Hearst 1992)."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, product
from typing import Any

import numpy as np

from estante.collection import Batch, Layer
from estante.collection.arrays import from_numpy, from_strings, to_codes, to_numpy
from estante.collection.table import LayerTable
from estante.language.models import Language
from estante.language.profile import profile
from estante.text.words import fold
from estante.thesaurus.definitions import find_definitions
from estante.thesaurus.mentions import mention_layer
from estante.thesaurus.places import Mentions, lowered
from estante.thesaurus.spelling import abbreviates, initials

#: How many members of a list after a cue are read.
LIST_LENGTH = 8

#: A capitalised word within a sentence, and perhaps a short one after it.
_NAME_BEFORE = re.compile(r"\w [A-ZÀ-Ý]\w+ (?:\w{1,3} )?\Z")


def cue_layer(language: Language) -> Layer:
    """Rows that say what `right` is to `left`: a relation, or ``acronym``.

    The rows that share `doc`, `start` and `end` are readings of one cue, from the longest phrases down.
    A row whose relation is one of `definitions.KINDS` is a passage that defines `left`.
    """
    mentions = mention_layer(language)
    compute = partial(_compute, language.code, mentions.name)
    return Layer("cues", "4", compute, "thesaurus.finding-relations", cost=0.1, needs=(mentions,))


def _compute(language: str, source: str, batch: Batch) -> LayerTable:
    table = batch.tables[source]
    doc, start, end = (to_numpy(table[name]) for name in ("doc", "start", "end"))
    bounds = np.searchsorted(doc, [*batch.keys, np.iinfo(np.int64).max]).tolist()
    keys, codes = to_codes(table["key"])
    whole = Mentions(start.tolist(), end.tolist(), list(map(keys.__getitem__, codes.tolist())))
    rows: list[tuple[Any, ...]] = []
    for key, text, low, high in zip(batch.keys, batch.texts, bounds, bounds[1:], strict=False):
        mentions = Mentions(whole.starts[low:high], whole.ends[low:high], whole.keys[low:high])
        rows += [(key, *cue) for cue in _cues(text, mentions, language)]
        rows += [(key, *passage, "") for passage in find_definitions(text, mentions, language)]
    numbers = [from_numpy(np.array([row[at] for row in rows], dtype=np.int64)) for at in range(3)]
    strings = [from_strings([row[at] for row in rows]) for at in (3, 4, 5)]
    return LayerTable(
        dict(zip(("doc", "start", "end", "relation", "left", "right"), numbers + strings, strict=True))
    )


def _cues(text: str, mentions: Mentions, language: str) -> Iterator[tuple[int, int, str, str, str]]:
    cue, separator = _patterns(language)
    (_, ends, keys), lower = mentions, lowered(text)
    joining = set(profile(language).word_list("phrase-conjunctions"))
    for end in sorted(set(ends)):
        found = cue.match(lower, end)
        if found is None or (relation := found.lastgroup) is None:
            continue
        for _ in range(LIST_LENGTH if relation in ("narrower", "part") else 1):
            # In a list, "taxas e impostos" is two members.
            following = mentions.starting(found.end())
            rights = [at for at in following if relation == "acronym" or joining.isdisjoint(keys[at].split())]
            if not rights:
                break
            readings: Iterable[tuple[int, int]] = product(mentions.ending(end), rights)
            if relation == "acronym":
                readings = islice(_spelt_out(text, mentions, readings, language), 1)
            yield from ((end, found.end(), relation, keys[left], keys[right]) for left, right in readings)
            if (found := separator.match(lower, ends[rights[0]])) is None:
                break


def _spelt_out(
    text: str, mentions: Mentions, pairs: Iterable[tuple[int, int]], language: str
) -> Iterator[tuple[int, int]]:
    """The pairs that are a long form and its acronym, in that order.

    An acronym that comes first is in capitals, and its long form ends at a bracket or a stop.
    """
    starts, ends, _ = mentions
    for left, right in pairs:
        before, after = text[starts[left] : ends[left]], text[starts[right] : ends[right]]
        if after[0].isupper() and " " not in after and abbreviates(after, before, language):
            # More than initials may fit the end of a name: "…do Patrimônio do Servidor Público (PASEP)".
            within_name = _NAME_BEFORE.search(text, max(starts[left] - 40, 0), starts[left])
            if not within_name or fold(after).startswith(initials(before, language)):
                yield left, right
        elif (
            before.isupper()
            and text[ends[right] : ends[right] + 1] in ").,;"
            and abbreviates(before, after, language)
        ):
            yield right, left


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What may stand between two related mentions, and between the members of a list."""
    groups = profile(language).sections("relations")
    listed = {name: "|".join(entries).replace("_", r"\s+") for name, entries in groups.items()}
    article = rf"(?:(?:{listed.pop('article')})\s+)?"
    separator = listed.pop("separator")
    cues = "|".join(f"(?P<{name}>{pattern})" for name, pattern in listed.items())
    return re.compile(f"(?:{cues}){article}"), re.compile(f"(?:{separator}){article}")
