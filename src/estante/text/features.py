"""A document as numbers: tf-idf over stems and pairs of stems, and the mean of its words' vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import unit
from estante.text.bags import Bags, Vocabulary
from estante.text.vectors import WordVectors


@dataclass(frozen=True, slots=True)
class FeatureParameters:
    """How words are weighted."""

    #: The documents that a stem, and a pair of neighbouring stems, must be in to become a term.
    min_df: int = 2
    min_pair_df: int = 3
    pair_weight: float = 0.7
    #: The word at place p counts ``1 + exp(-p / lead_length)``: titles and leads name the subject.
    lead_length: int = 10
    #: The word of rank r in the language weighs ``r / (r + half_rank)`` in a document's vector.
    half_rank: int = 200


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

    vocabulary: Vocabulary
    #: Ascending, as ``first * len(stems) + second``.
    pairs: np.ndarray
    #: Each term's weight, then that of a stem that is no term.
    idf: np.ndarray
    parameters: FeatureParameters

    def features(self, bags: Bags, table: WordVectors) -> DocumentFeatures:
        """``terms = unit((1 + log tf) * idf)``; in ``vectors`` a word weighs ``(1 + log tf) sqrt(idf)``."""
        word_terms, stems = self.vocabulary.columns(bags), len(self.vocabulary.stems)
        weight = (1 + np.exp(-bags.place / self.parameters.lead_length)).astype(np.float32)
        stem = word_terms[bags.word]
        known = stem >= 0
        pair_texts, codes = _pairs(stem, bags.text, stems)
        order, places = np.argsort(codes), np.empty_like(codes)
        places[order] = np.searchsorted(self.pairs, codes[order])  # several times as fast in order
        paired = np.append(self.pairs, -1)[places] == codes
        terms = _sublinear(
            np.concatenate([weight[known], np.ones(paired.sum(), np.float32)]),
            np.concatenate([bags.text[known], pair_texts[paired]]),
            np.concatenate([stem[known], stems + places[paired]]),
            (len(bags), stems + len(self.pairs)),
        )
        terms.data *= self.idf[terms.indices]
        term_scale = _inverse(np.sqrt(terms.power(2).sum(axis=1)))

        ranks = table.rows(bags.words, bags.stems)
        word_vectors = table.at(ranks)
        words = _sublinear(weight, bags.text, bags.word, (len(bags), len(bags.words)))
        idf = self.idf[word_terms]
        rarity = np.sqrt(idf) * np.maximum(ranks, 0) / (ranks + self.parameters.half_rank)
        in_vectors = _scaled(words, columns=rarity)
        sums = in_vectors @ word_vectors
        return DocumentFeatures(
            _scaled(terms, rows=term_scale),
            unit(sums),
            _scaled(words, term_scale, idf * (word_terms >= 0)),
            _scaled(in_vectors, rows=_inverse(np.linalg.norm(sums, axis=1))),
            word_terms,
            word_vectors,
        )


def learn_space(
    bags: Bags, seeds: Bags, language: str, most: int, parameters: FeatureParameters
) -> FeatureSpace:
    """Up to about `most` terms, and all those of `seeds`, with ``idf = 1 + log((1 + n) / (1 + df))``."""
    stems = sorted({*bags.stems, *seeds.stems})
    number = {stem: index for index, stem in enumerate(stems)}
    stem, seed_stem = (
        np.array([number[name] for name in part.stems], np.int64)[part.word] for part in (bags, seeds)
    )
    names, counts = _commonest(stem, bags.text, seed_stem, parameters.min_df, most * 2 // 3)
    renumbered = np.full(len(stems), -1)
    renumbered[names] = np.arange(len(names))
    texts, codes = _pairs(renumbered[stem], bags.text, len(names))
    _, seed_codes = _pairs(renumbered[seed_stem], seeds.text, len(names))
    pairs, pair_counts = _commonest(codes, texts, seed_codes, parameters.min_pair_df, most - len(names))
    idf = 1 + np.log((1 + len(bags)) / (1 + np.concatenate([counts, pair_counts, [1]])))
    idf[len(names) : -1] *= parameters.pair_weight
    vocabulary = Vocabulary.of(language, [stems[name] for name in names], bags, seeds)
    return FeatureSpace(vocabulary, pairs, idf.astype(np.float32), parameters)


def _commonest(
    items: np.ndarray, texts: np.ndarray, forced: np.ndarray, least: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The items in `least` texts or more, with those `forced`, ascending; and the texts that each is in."""
    span = int(texts.max(initial=0)) + 1
    keys = np.sort(items * span + texts)
    present = keys[np.diff(keys, prepend=-1) > 0] // span
    starts = np.flatnonzero(np.diff(present, prepend=-1))
    distinct, counts = present[starts], np.diff(starts, append=len(present))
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
