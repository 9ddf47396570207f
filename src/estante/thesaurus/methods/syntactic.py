"""t2 to t5: terms that share syntactic contexts.

t2 and t3 compare them as counted (Grefenstette 1994; Granada 2011, 3.2.1 and 4.3), t4 and t5 after latent
semantic analysis (Yang and Powers 2008; Granada 2011, 4.4).
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from estante.text.numbering import Numbering
from estante.text.svd import SVD, truncated_svd
from estante.thesaurus.corpus import ContextMatrix, Corpus, Neighbourhoods
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.similarity import Neighbours, cosine, nearest, weighted_jaccard
from estante.thesaurus.weights import global_weights, local_weights, sketch, without_singletons

#: Grefenstette does not tell ADJ, NN and NNPREP apart.
_ROLES = dict.fromkeys(["adjective", "noun", "complement"], "modifier")
_ROLES |= {role: role for role in ("subject", "object", "oblique")}
RANK = 250
#: The roles of the matrices AN, SV and VO.
MATRICES = (("modifier",), ("subject",), ("object", "oblique"))
#: t5 takes the Jaccard measure of each term with this many that are nearest to it by cosine.
SHORTLIST = 100
_COLUMNS, _ROWS = 128, 16


def t2(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    return _by_jaccard(syntactic_counts(corpus, cut=settings.cut is not False))


def t3(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    return _by_jaccard(syntactic_counts(corpus, cut=settings.cut is True))


def syntactic_counts(corpus: Corpus, *, cut: bool) -> ContextMatrix:
    """The modifiers and verbs of nouns and whole noun phrases, without the prepositions."""
    counts = corpus.contexts("whole").of_roles(*_ROLES)
    names = Numbering[str]()
    words = (name.split(" ") for name in counts.names)
    columns = [names[f"{_ROLES[parts[0]]} {parts[-1]}"] for parts in words]
    ones = np.ones(len(columns), np.float32)
    merging = sparse.csr_array((ones, (np.arange(len(columns)), columns)), (len(columns), len(names)))
    matrix = counts.matrix @ merging
    return ContextMatrix(without_singletons(matrix) if cut else matrix, list(names))


def _by_jaccard(counts: ContextMatrix) -> Neighbourhoods:
    local, weights = local_weights(counts.matrix), global_weights(counts.matrix)
    total = sparse.csr_array(local * weights.astype(np.float32))
    neighbours = nearest(weighted_jaccard(local, weights), local.shape[0])
    return Neighbourhoods(neighbours, ContextMatrix(total, counts.names), sketch(total))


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
