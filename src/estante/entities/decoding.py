"""From each word's probabilities to names, with the mentions of one name in a document agreeing."""

import re

import numpy as np

from estante.entities import crf
from estante.entities.scheme import GENDERS, NUMBERS, TagSet
from estante.entities.tokens import PARAGRAPH, TaggerTokens, Tokens
from estante.formats.entities import Entity, EntityLabel

#: A word is in a name from this probability.
LEAST = 0.45
#: How far a mention's labels move to the mean of the document's mentions of that name.
AGREEMENT = 0.7
#: A longer run of words and marks is no name.
LONGEST = 40

_ALPHANUMERIC = re.compile(r"[^\W_]")
#: What else a name can hold: the marks of Latin-1 and the currency signs, but no emoji or control character.
_NAMEABLE = re.compile(r"[\w!-~\xa1-\xff\u20a0-\u20bf]")


def decode(text: str, tokens: Tokens, probabilities: np.ndarray, scheme: TagSet) -> list[Entity]:
    """Boundaries are settled first, over all categories, so that doubt between two loses no name.

    `probabilities` is (words, `scheme.outputs`).
    """
    words, tags = tokens.words, probabilities[:, 1 : scheme.tags].reshape(len(probabilities), -1, 4)
    starts, ends = _boundaries(words, tags.sum(axis=1))
    if not len(starts):
        return []
    types, genders, numbers = scheme.heads
    keys = [" ".join(words.forms[start:end]).lower() for start, end in zip(starts, ends, strict=True)]
    numbered = {key: number for number, key in enumerate(keys)}
    names = np.array([numbered[key] for key in keys])
    categories = _smoothed(_means(tags.sum(axis=2), starts, ends), names).argmax(axis=1)
    kinds = _smoothed(_means(probabilities[:, types], starts, ends), names)
    columns = zip(
        tokens.starts[starts].tolist(),
        tokens.ends[ends - 1].tolist(),
        _labels(categories, kinds, scheme),
        _smoothed(probabilities[starts, genders], names).argmax(axis=1) * scheme.morphology,
        _smoothed(probabilities[starts, numbers], names).argmax(axis=1) * scheme.morphology,
        strict=True,
    )
    return [
        Entity(start, end, text[start:end], (label,), GENDERS[gender], NUMBERS[number])
        for start, end, label, gender, number in columns
    ]


def _boundaries(words: TaggerTokens, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A name has a letter or a digit, and ends with its paragraph."""
    named = roles.sum(axis=1)
    inside = named > LEAST
    inside[inside] = [bool(_NAMEABLE.match(words.forms[word])) for word in np.flatnonzero(inside)]
    # Two words are joined if they are more likely one name than two, given that both are named.
    both = np.minimum(named, np.roll(named, 1))
    continuing = (2 * roles[:, [crf.INSIDE, crf.END]].sum(axis=1) > both) & (words.gaps < PARAGRAPH)
    joined = inside & np.append(False, inside[:-1]) & continuing
    starts = np.flatnonzero(inside & ~joined)
    ends = np.flatnonzero(inside & ~np.append(joined[1:], False)) + 1
    spelt = ["".join(words.forms[start:end]) for start, end in zip(starts, ends, strict=True)]
    kept = np.array([bool(_ALPHANUMERIC.search(name)) for name in spelt], bool) & (ends - starts <= LONGEST)
    return starts[kept], ends[kept]


def _means(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The mean of the rows of each span."""
    lengths = ends - starts
    firsts = np.cumsum(lengths) - lengths
    rows = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
    return np.asarray(np.add.reduceat(values[rows], firsts) / lengths[:, None])


def _smoothed(rows: np.ndarray, names: np.ndarray) -> np.ndarray:
    """(mentions, labels): (1 − a) · row + a · the mean row of the same name, where a is `AGREEMENT`."""
    totals = np.zeros_like(rows)
    np.add.at(totals, names, rows)
    return np.asarray((1 - AGREEMENT) * rows + AGREEMENT * totals[names] / np.bincount(names)[names, None])


def _labels(categories: np.ndarray, kinds: np.ndarray, scheme: TagSet) -> list[EntityLabel]:
    """Each name's category with the likeliest of that category's types, if it has any."""
    names = [scheme.categories[number] for number in categories]
    if not scheme.types:
        return [EntityLabel(name) for name in names]
    fitting = np.array([scheme.categories.index(owner) for owner, _ in scheme.types]) == categories[:, None]
    best = (scheme.types[number] for number in np.where(fitting, kinds, -1).argmax(axis=1))
    return [
        EntityLabel(name, kind if owner == name else None)
        for name, (owner, kind) in zip(names, best, strict=True)
    ]
