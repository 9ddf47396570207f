"""A document as numbers: tf-idf over stems and pairs of stems, and the mean of its words' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import unit
from estante.text.bags import Bags
from estante.text.vectors import shipped_vectors

#: The documents that a stem, and a pair of neighbouring stems, must be in to become a term.
LEAST_STEM, LEAST_PAIR = 2, 3
PAIR_WEIGHT = 0.7
#: A text's first word counts twice, fading over about this many: titles and leads name the subject.
LEAD = 10
#: A word of this rank in the language counts half in a document's vector, and commoner ones less.
HALF_RANK = 200


@dataclass(frozen=True, slots=True)
class DocumentFeatures:
    """Some documents in a `FeatureSpace`."""

    #: Documents by terms; rows have length 1.
    terms: csr_array
    #: Documents by dimensions; rows have length 1.
    vectors: np.ndarray
    #: Documents by the batch's words: how much of the word's term, and of its vector, is in the rows above.
    in_terms: csr_array
    in_vectors: csr_array
    #: For each of the batch's words: its term (-1 for none) and its vector.
    word_terms: np.ndarray
    word_vectors: np.ndarray


@dataclass(frozen=True, slots=True)
class FeatureSpace:
    """The terms of a collection: its stems, then its pairs of stems."""

    language: str
    stems: Sequence[str]
    #: Ascending, as ``first * len(stems) + second``.
    pairs: np.ndarray
    #: Each term's weight, then that of a stem that is no term.
    idf: np.ndarray

    def __len__(self) -> int:
        return len(self.stems) + len(self.pairs)

    def features(self, bags: Bags) -> DocumentFeatures:
        number = {stem: term for term, stem in enumerate(self.stems)}
        word_terms = np.array([number.get(stem, -1) for stem in bags.stems], np.int64)
        weight = (1 + np.exp(-bags.place / LEAD)).astype(np.float32)
        stem = word_terms[bags.word]
        known = stem >= 0
        pair_texts, codes = _pairs(stem, bags.text, len(self.stems))
        places = np.searchsorted(self.pairs, codes)
        paired = np.append(self.pairs, -1)[places] == codes
        terms = _sublinear(
            np.concatenate([weight[known], np.ones(paired.sum(), np.float32)]),
            np.concatenate([bags.text[known], pair_texts[paired]]),
            np.concatenate([stem[known], len(self.stems) + places[paired]]),
            (len(bags), len(self)),
        )
        terms.data *= self.idf[terms.indices]
        term_scale = _inverse(np.sqrt(terms.power(2).sum(axis=1)))

        table = shipped_vectors(self.language)
        ranks = table.rows(bags.words, bags.stems)
        word_vectors = table.at(ranks)
        words = _sublinear(weight, bags.text, bags.word, (len(bags), len(bags.words)))
        idf = self.idf[word_terms]
        in_vectors = _scaled(words, columns=np.sqrt(idf) * np.maximum(ranks, 0) / (ranks + HALF_RANK))
        sums = in_vectors @ word_vectors
        return DocumentFeatures(
            _scaled(terms, rows=term_scale),
            unit(sums),
            _scaled(words, term_scale, idf * (word_terms >= 0)),
            _scaled(in_vectors, rows=_inverse(np.linalg.norm(sums, axis=1))),
            word_terms,
            word_vectors,
        )


def learn_space(bags: Bags, seeds: Bags, language: str, most: int) -> FeatureSpace:
    """The terms of the documents, up to about `most`, and all those of the categories' words."""
    stems = sorted({*bags.stems, *seeds.stems})
    number = {stem: index for index, stem in enumerate(stems)}
    stem, seed_stem = (
        np.array([number[name] for name in part.stems], np.int64)[part.word] for part in (bags, seeds)
    )
    names, counts = _commonest(stem, bags.text, seed_stem, LEAST_STEM, most * 2 // 3)
    renumbered = np.full(len(stems), -1)
    renumbered[names] = np.arange(len(names))
    texts, codes = _pairs(renumbered[stem], bags.text, len(names))
    _, seed_codes = _pairs(renumbered[seed_stem], seeds.text, len(names))
    pairs, pair_counts = _commonest(codes, texts, seed_codes, LEAST_PAIR, most - len(names))
    idf = 1 + np.log((1 + len(bags)) / (1 + np.concatenate([counts, pair_counts, [1]])))
    idf[len(names) : -1] *= PAIR_WEIGHT
    return FeatureSpace(language, [stems[name] for name in names], pairs, idf.astype(np.float32))


def _commonest(
    items: np.ndarray, texts: np.ndarray, forced: np.ndarray, least: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The items in `least` texts or more, with those `forced`, ascending; and the texts that each is in."""
    span = int(texts.max(initial=0)) + 1
    keys = np.sort(items * span + texts)
    present = keys[np.diff(keys, prepend=-1) > 0] // span
    distinct, counts = np.unique(present, return_counts=True)
    frequent = np.flatnonzero(counts >= least)
    frequent = frequent[np.argsort(-counts[frequent], kind="stable")[: max(most, 0)]]
    kept = np.union1d(distinct[frequent], forced)
    return kept, np.searchsorted(present, kept, "right") - np.searchsorted(present, kept)


def _pairs(stem: np.ndarray, text: np.ndarray, stems: int) -> tuple[np.ndarray, np.ndarray]:
    """The text and the code of each two known stems that follow one another."""
    joined = (text[:-1] == text[1:]) & (stem[:-1] >= 0) & (stem[1:] >= 0)
    return text[1:][joined], (stem[:-1] * stems + stem[1:])[joined]


def _sublinear(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    counts = csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
    counts.data = 1 + np.log(counts.data)
    return counts


def _scaled(
    matrix: csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> csr_array:
    data = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    data = data if columns is None else data * columns[matrix.indices]
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def _inverse(lengths: np.ndarray) -> np.ndarray:
    return 1 / np.where(lengths > 0, lengths, 1)
