"""t4 and t5: syntactic contexts after latent semantic analysis (Yang and Powers 2008; Granada 2011, 4.4)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from estante.text.svd import SVD, truncated_svd
from estante.thesaurus.corpus import ContextMatrix, Corpus
from estante.thesaurus.methods import Neighbourhoods
from estante.thesaurus.methods.grefenstette import syntactic_counts
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.similarity import Neighbours, cosine, nearest
from estante.thesaurus.weights import local_weights

RANK = 250
#: The roles of the matrices AN, SV and VO.
MATRICES = (("modifier",), ("subject",), ("object", "oblique"))
#: t5 takes the Jaccard measure of each term with this many that are nearest to it by cosine.
SHORTLIST = 100
_COLUMNS, _ROWS = 128, 16


def t4(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    """The cosine of the rebuilt rows, which is that of U Σ, as Â Âᵀ = U Σ² Uᵀ (Granada 2011, equation 2)."""
    weights, _, vectors = _lsa(corpus, settings)
    return Neighbourhoods(nearest(cosine(vectors), len(corpus)), weights, vectors)


def t5(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    """The Jaccard measure of the rebuilt rows, clipped at 0."""
    weights, parts, vectors = _lsa(corpus, settings)
    shortlist = nearest(cosine(vectors), len(corpus), SHORTLIST)
    return Neighbourhoods(shortlist.reordered(rebuilt_jaccard(parts, shortlist)), weights, vectors)


def rebuilt_jaccard(parts: list[tuple[sparse.csr_array, SVD]], pairs: Neighbours) -> np.ndarray:
    """(terms, count): Σ min / Σ max over the rebuilt rows of these pairs (Granada 2011, equation 8)."""
    minima, totals = np.zeros(pairs.terms.shape, np.float32), np.zeros(len(pairs.terms), np.float32)
    for matrix, reduced in parts:
        present = np.flatnonzero(np.diff(matrix.indptr))
        runs = np.array_split(present, len(present) // _ROWS + 1)
        for rebuilt in _rebuilt(matrix, reduced):
            ones = np.ones(rebuilt.shape[1], np.float32)
            totals += rebuilt @ ones
            for rows in runs:
                others = rebuilt.take(pairs.terms[rows], axis=0)
                minima[rows] += np.minimum(others, rebuilt[rows, None], out=others) @ ones
    return np.asarray(minima / np.maximum(totals[:, None] + totals[pairs.terms] - minima, 1e-12))


def _rebuilt(matrix: sparse.csr_array, reduced: SVD) -> Iterator[np.ndarray]:
    """(terms, _COLUMNS) at a time of Â = U Σ Vᵀ = U Uᵀ A (Granada 2011, equation 3), clipped at 0."""
    contexts = matrix.T.tocsr()[np.unique(matrix.indices)]
    for start in range(0, contexts.shape[0], _COLUMNS):
        yield np.maximum(reduced.left @ (contexts[start : start + _COLUMNS] @ reduced.left).T, 0)


def _lsa(
    corpus: Corpus, settings: ThesaurusSettings
) -> tuple[ContextMatrix, list[tuple[sparse.csr_array, SVD]], np.ndarray]:
    """The weights; each matrix with its A ≈ U Σ Vᵀ (Granada 2011, equation 1); and all U Σ side by side."""
    counts = syntactic_counts(corpus, cut=settings.cut is not False)
    weights = ContextMatrix(local_weights(counts.matrix), counts.names)
    matrices = [weights.of_roles(*roles).matrix for roles in MATRICES]
    parts = [(matrix, truncated_svd(matrix, RANK)) for matrix in matrices]
    return weights, parts, np.hstack([reduced.left * reduced.values for _, reduced in parts])
