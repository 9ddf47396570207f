"""A document as numbers: tf-idf over stems and pairs of stems, and the mean of its words' vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import reciprocal, unit
from estante.text.bags import Bags, Vocabulary
from estante.text.sparse import row_norms, scaled, summed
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
    #: The word of rank r in the language weighs ``idf ** idf_power * r / (r + half_rank)`` in a vector.
    half_rank: int = 200
    idf_power: float = 0.75
    #: Function words and short numbers ("not working", "Xbox 360") count only among so many content words.
    opening_length: int = 12
    max_digits: int = 4
    #: What they then weigh as terms, and in a vector.
    function_term_weight: float = 0.6
    function_vector_weight: float = 0.1


@dataclass(frozen=True, slots=True)
class Embeddings:
    """The words of some `Bags` in a table of vectors."""

    #: (words,): each one's rank by frequency in the language, or -1.
    ranks: np.ndarray
    #: (words, dimensions): of length 1, or 0 for a word that the table lacks.
    vectors: np.ndarray

    @classmethod
    def of(cls, bags: Bags, table: WordVectors) -> "Embeddings":
        ranks = table.rows(bags.words, bags.stems, bags.hashes)
        return cls(ranks, table.at(ranks))

    def rarity(self, half_rank: int) -> np.ndarray:
        """(words,): ``rank / (rank + half_rank)``, near 0 for the commonest words and 1 for unknown ones."""
        return np.where(self.ranks < 0, 1, self.ranks / (np.abs(self.ranks) + half_rank))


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
    #: Documents by the batch's words: ``1 + log tf``, in which the lead weighs more.
    counts: csr_array


@dataclass(frozen=True, slots=True)
class FeatureSpace:
    """The terms of a collection: its stems, then its pairs of stems."""

    vocabulary: Vocabulary
    #: Ascending, as ``first * len(stems) + second``.
    pairs: np.ndarray
    #: Each term's weight, then that of a stem that is no term.
    idf: np.ndarray
    parameters: FeatureParameters

    def features(self, bags: Bags, embeddings: Embeddings) -> DocumentFeatures:
        """``terms = unit((1 + log tf) * idf)``; ``vectors`` is the mean of the words' by tf, idf and rank."""
        p, word_terms, stems = self.parameters, self.vocabulary.columns(bags), len(self.vocabulary.stems)
        bags = _counted(bags, p)
        weight = 1 + np.exp(bags.places().astype(np.float32) / -p.lead_length)
        stem = word_terms[bags.word]
        known = np.flatnonzero(stem >= 0)
        pair_texts, codes = _pairs(stem, bags.text, stems)
        order, places = np.argsort(codes), np.empty_like(codes)
        places[order] = np.searchsorted(self.pairs, codes[order])  # several times as fast in order
        paired = np.flatnonzero(np.append(self.pairs, -1)[places] == codes)
        terms = _sublinear(
            np.concatenate([weight[known], np.ones(len(paired), np.float32)]),
            np.concatenate([bags.text[known], pair_texts[paired]]),
            np.concatenate([stem[known], stems + places[paired]]),
            (len(bags), stems + len(self.pairs)),
        )
        terms.data *= self.idf[terms.indices]
        term_scale = reciprocal(row_norms(terms))

        counts = _sublinear(weight, bags.text, bags.word, (len(bags), len(bags.words)))
        idf = self.idf[word_terms]
        rarity = np.where(bags.content, embeddings.rarity(p.half_rank), p.function_vector_weight)
        in_vectors = scaled(counts, columns=idf**p.idf_power * rarity)
        sums = in_vectors @ embeddings.vectors
        return DocumentFeatures(
            scaled(terms, rows=term_scale),
            unit(sums),
            scaled(counts, term_scale, idf * (word_terms >= 0)),
            scaled(in_vectors, rows=reciprocal(np.linalg.norm(sums, axis=1))),
            word_terms,
            embeddings.vectors,
            counts,
        )


def learn_space(
    bags: Bags, seeds: Bags, language: str, most: int, parameters: FeatureParameters
) -> FeatureSpace:
    """Up to about `most` terms, and all those of `seeds`, with ``idf = 1 + log((1 + n) / (1 + df))``."""
    bags, seeds = _counted(bags, parameters), _counted(seeds, parameters)
    stems = sorted({*bags.stems, *seeds.stems})
    number = {stem: index for index, stem in enumerate(stems)}
    of_word, of_seed = (np.array([number[name] for name in part.stems], np.int64) for part in (bags, seeds))
    stem, seed_stem = of_word[bags.word], of_seed[seeds.word]
    names, counts = _commonest(stem, bags.text, seed_stem, parameters.min_df, most * 2 // 3)
    renumbered = np.full(len(stems), -1)
    renumbered[names] = np.arange(len(names))
    texts, codes = _pairs(renumbered[stem], bags.text, len(names))
    _, seed_codes = _pairs(renumbered[seed_stem], seeds.text, len(names))
    pairs, pair_counts = _commonest(codes, texts, seed_codes, parameters.min_pair_df, most - len(names))
    idf = 1 + np.log((1 + len(bags)) / (1 + np.concatenate([counts, pair_counts, [1]])))
    idf[len(names) : -1] *= parameters.pair_weight
    content = np.isin(names, np.concatenate([of_word[bags.content], of_seed[seeds.content]]))
    idf[: len(names)] *= np.where(content, 1, parameters.function_term_weight)
    vocabulary = Vocabulary.of(language, [stems[name] for name in names], bags, seeds)
    return FeatureSpace(vocabulary, pairs, idf.astype(np.float32), parameters)


def _counted(bags: Bags, p: FeatureParameters) -> Bags:
    """The content words, and the others of the opening. A long number may identify a person, and goes."""
    short = np.array([len(word) <= p.max_digits or not word.isdigit() for word in bags.words], bool)
    reach = np.where(bags.content, len(bags.word), short * p.opening_length).astype(np.int32)
    return bags.where(bags.places() < reach.take(bags.word))


def _commonest(
    items: np.ndarray, texts: np.ndarray, forced: np.ndarray, least: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The items in `least` texts or more, with those `forced`, ascending; and the texts that each is in."""
    span = int(texts.max(initial=0)) + 1
    keys = np.sort(items * span + texts)
    present = keys.compress(np.diff(keys, prepend=-1) > 0) // span
    starts = np.flatnonzero(np.diff(present, prepend=-1))
    distinct, counts = present[starts], np.diff(starts, append=len(present))
    frequent = np.flatnonzero(counts >= least)
    frequent = frequent[np.argsort(-counts[frequent], kind="stable")[: max(most, 0)]]
    kept = np.union1d(distinct[frequent], forced)
    return kept, np.searchsorted(present, kept, "right") - np.searchsorted(present, kept)


def _pairs(stem: np.ndarray, text: np.ndarray, stems: int) -> tuple[np.ndarray, np.ndarray]:
    """The text and the code of each two known stems that follow one another."""
    first = np.flatnonzero((text[:-1] == text[1:]) & (stem[:-1] >= 0) & (stem[1:] >= 0))
    return text[first], stem[first] * stems + stem[1:][first]


def _sublinear(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    counts = summed(weights, rows, columns, shape)
    counts.data = 1 + np.log(counts.data)
    return counts
