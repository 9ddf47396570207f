"""A vector for each stem, from how the collection uses it (LSA, Deerwester et al. 1990) and the language."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.search.meaning import DIMENSIONS
from estante.text.algebra import principal_axes, unit
from estante.text.sparse import scaled, unit_rows
from estante.text.svd import truncated_svd


@dataclass(frozen=True, slots=True)
class LatentParameters:
    """How the two sources make up a vector."""

    #: The dimensions that come from LSA; the others come from the word vectors.
    lsa_dimensions: int = 48
    #: LSA's share of the squared length of a passage's vector, on average.
    lsa_share: float = 0.8
    #: A stem weighs ``(occurrences / passages) ** burstiness`` more in LSA: a subject's words come again.
    burstiness: float = 0.5
    #: A word of rank r in the language weighs ``ln(r + 10) / ln(rare_rank + 10)`` in a query, at most 1.
    rare_rank: int = 50_000


def sublinear(counts: csr_array) -> csr_array:
    """``1 + ln tf``."""
    return csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def stem_vectors(counts: csr_array, word_vectors: np.ndarray, p: LatentParameters) -> np.ndarray:
    """(stems, DIMENSIONS) V, such that a passage's vector is ``unit(sublinear(counts) @ V)``.

    `counts` is passages by stems, and `word_vectors` has a row for each stem, of zeros if it has none.
    """
    tf, df = sublinear(counts), np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log1p((counts.shape[0] - df + 0.5) / (df + 0.5)).astype(np.float32)
    burst = ((counts.sum(axis=0) + 1) / (df + 1)) ** p.burstiness
    lsa = _lsa(tf, (idf * burst * (df > 1)).astype(np.float32), p.lsa_dimensions)
    general = _principal(tf, np.sqrt(idf), word_vectors, DIMENSIONS - p.lsa_dimensions)
    vectors = np.zeros((counts.shape[1], DIMENSIONS), np.float32)
    for start, part, share in ((0, lsa, p.lsa_share), (p.lsa_dimensions, general, 1 - p.lsa_share)):
        if length := np.linalg.norm(tf @ part, axis=1).mean():
            vectors[:, start : start + part.shape[1]] = part * (share**0.5 / length)
    return vectors


def rarity(ranks: np.ndarray, p: LatentParameters) -> np.ndarray:
    """What words weigh in a query, by their ranks in the language; 1 for the unknown, whose rank is -1."""
    capped = np.where(ranks < 0, p.rare_rank, ranks.clip(max=p.rare_rank))
    return np.log(capped + 10) / np.log(p.rare_rank + 10)


def _lsa(tf: csr_array, weights: np.ndarray, dimensions: int) -> np.ndarray:
    """``diag(weights) V``, for ``unit_rows(tf · weights) ≈ U S Vᵀ``."""
    matrix = unit_rows(scaled(tf, columns=weights))
    svd = truncated_svd(matrix, dimensions, oversampling=10)
    kept = svd.values > 1e-2 * svd.values.max(initial=0)
    return np.asarray(weights[:, None] * (matrix.T @ (svd.left[:, kept] / svd.values[kept])))


def _principal(tf: csr_array, weights: np.ndarray, vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """The weighted vectors about their mean, along the axes on which the passages differ most."""
    weights = weights * vectors.any(axis=1)
    mass = tf.sum(axis=0) * weights
    weighted = weights[:, None] * (vectors - mass @ vectors / (mass.sum() or 1))
    return np.asarray(weighted @ principal_axes(unit(tf @ weighted))[0][:, :dimensions])
