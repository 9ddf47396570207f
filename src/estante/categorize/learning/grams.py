"""Texts as hashed words, pairs of words and character 4-grams, with the function words kept.

They tell praise from complaint, which the subject words of the label-free method do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from estante.text.bags import Bags
from estante.text.sparse import scaled, summed, unit_rows

#: The content words of a text that give words and pairs, and those that give character grams.
OPENING, SPELT = 400, 100
GRAM, LONGEST_WORD = 4, 24
#: A longer number may identify a person.
MAX_DIGITS = 4
_PRIME = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Grams:
    """Counts of one kind of gram."""

    #: (grams,), ascending, and (texts, grams).
    hashes: np.ndarray
    counts: csr_array


@dataclass(frozen=True, slots=True)
class GramSpace:
    """The grams of one kind that a model knows: (grams,) hashes, ascending, and their weights."""

    hashes: np.ndarray
    idf: np.ndarray

    def columns(self, hashes: np.ndarray) -> np.ndarray:
        """Each hash's column, or -1."""
        places = np.searchsorted(self.hashes, hashes)
        return np.where(
            (places < len(self.hashes)) & (np.append(self.hashes, _PRIME)[places] == hashes), places, -1
        )

    def rows(self, grams: Grams) -> csr_array:
        """(texts, grams): ``unit((1 + log tf) * idf)``."""
        columns = self.columns(grams.hashes)
        known = grams.counts[:, columns >= 0].sorted_indices()
        cells = 1 + np.log(known.data), columns[columns >= 0][known.indices].astype(np.int32), known.indptr
        return unit_rows(scaled(csr_array(cells, shape=(known.shape[0], len(self.idf))), columns=self.idf))


def learn_grams(parts: Sequence[Grams], most: int) -> GramSpace:
    """The `most` commonest, with ``idf = 1 + log((1 + n) / (1 + df))``.

    What only one text says is left out, so that no model can give that text away.
    """
    hashes, places = np.unique(np.concatenate([part.hashes for part in parts]), return_inverse=True)
    found = [np.bincount(part.counts.indices, minlength=len(part.hashes)) for part in parts]
    df, texts = np.bincount(places, np.concatenate(found)), sum(part.counts.shape[0] for part in parts)
    kept = np.sort(np.argsort(-df, kind="stable")[: min(most, np.count_nonzero(df > 1))])
    return GramSpace(hashes[kept], (1 + np.log((1 + texts) / (1 + df[kept]))).astype(np.float32))


def gram_rows(spaces: Sequence[GramSpace], parts: Sequence[Sequence[Grams]]) -> csr_array:
    """(texts, grams): the parts' texts in turn, with each kind's columns in turn."""
    rows = [hstack([space.rows(x) for space, x in zip(spaces, part, strict=True)], "csr") for part in parts]
    return csr_array(vstack(rows, "csr"))


def count_grams(bags: Bags) -> tuple[Grams, Grams]:
    """The words with their pairs, and the character grams."""
    private = np.array([len(word) > MAX_DIGITS and word.isdigit() for word in bags.words], bool)
    bags = bags.where((bags.places() < OPENING) & ~private[bags.word])
    tokens, joined = word_hashes(bags)[bags.word], bags.text[:-1] == bags.text[1:]
    pairs = (tokens[:-1] * _PRIME + tokens[1:])[joined]
    words = _counted(
        np.concatenate([tokens, pairs]), np.concatenate([bags.text, bags.text[1:][joined]]), len(bags)
    )

    spelt = [f" {word[:LONGEST_WORD]} ".ljust(GRAM) for word in bags.words]
    letters = np.frombuffer("".join(spelt).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(spelt)), np.array(list(map(len, spelt)), int))
    starts = np.flatnonzero(owner[: 1 - GRAM] == owner[GRAM - 1 :])
    codes = np.zeros(len(starts), np.uint64)
    for offset in range(GRAM):
        codes = codes * _PRIME + letters[starts + offset]
    spelling, lead = _counted(codes, owner[starts], len(spelt)), bags.where(bags.places() < SPELT)
    used = summed(np.ones(len(lead.word)), lead.text, lead.word, (len(bags), len(spelt)))
    return words, Grams(spelling.hashes, used @ spelling.counts)


def word_hashes(bags: Bags) -> np.ndarray:
    """(words,): each one's hash as a gram."""
    return bags.hashes.astype(np.uint64)


def _counted(codes: np.ndarray, rows: np.ndarray, count: int) -> Grams:
    hashes, columns = np.unique(codes, return_inverse=True)
    return Grams(hashes, summed(np.ones(len(codes)), rows, columns, (count, len(hashes))))
