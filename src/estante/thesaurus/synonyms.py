"""Which of the default method's neighbours may stand for each other.

The nearest nouns are as often siblings ("março", "agosto") or companions ("condutor", "veículo") as synonyms.
Siblings come in crowds and are listed together, and companions stand side by side; synonyms do neither.
"""

import numpy as np
from scipy import sparse

from estante.thesaurus.corpus import Corpus
from estante.thesaurus.similarity import Neighbours, Similarity, blocks
from estante.thesaurus.spelling import of_one_family

#: The most that the two terms' ranks in each other's lists may multiply to: in the thesaurus, and by the
#: collection's contexts alone.
RANK_PRODUCT, OWN_RANK_PRODUCT = 3, 10_000
#: The least frequencies of the rarer term and of the commoner one.
RARER, COMMONER = 8, 30
#: The least cosine of their pretrained vectors, and its least lead over that of their next neighbours.
COSINE, LEAD = 0.6, 0.15
#: The most of the rarer term's occurrences that may be joined to the other term, or beside it.
JOINED, BESIDE = 0.1, 0.07
#: The ranks of the next neighbours.
_NEXT = range(2, 8)


def interchangeable(
    corpus: Corpus,
    best: Neighbours,
    own: Similarity,
    general: np.ndarray,
    joined: sparse.csr_array,
    beside: sparse.csr_array,
) -> frozenset[tuple[int, int]]:
    """Pairs of common nouns that the collection's `own` view and the `general` vectors both bring together.

    `general` is (terms, dimensions). `joined` and `beside`, (terms, terms), count how often two occur so.
    """
    nouns_first = np.argsort(corpus.phrase[best.terms] | (best.terms < 0), axis=1, kind="stable")
    nouns = np.take_along_axis(best.terms, nouns_first, 1)
    first, common = nouns[:, :RANK_PRODUCT], corpus.common
    mutual = first[first] == np.arange(len(corpus))[:, None, None]
    one, rank, back = np.nonzero(mutual & common[:, None, None])
    other, product = first[one, rank], (rank + 1) * (back + 1)
    if not len(one):
        return frozenset()
    crowd = np.mean([(general[nouns[:, at]] * general).sum(axis=1) for at in _NEXT], axis=0)
    cosine = (general[one] * general[other]).sum(axis=1)
    rarer, commoner = np.sort([corpus.frequency[one], corpus.frequency[other]], axis=0)
    close = (product <= RANK_PRODUCT) & (one < other) & common[other]
    alike = (cosine > COSINE) & (cosine > np.maximum(crowd[one], crowd[other]) + LEAD)
    apart = (joined[one, other] < JOINED * rarer) & (beside[one, other] < BESIDE * rarer)
    chosen = close & alike & apart & (rarer >= RARER) & (commoner >= COMMONER)
    one, other = one[chosen], other[chosen]
    agreed = _rank(corpus, own, one, other) * _rank(corpus, own, other, one) <= OWN_RANK_PRODUCT
    pairs = zip(one[agreed].tolist(), other[agreed].tolist(), strict=True)
    terms, language = corpus.terms, corpus.language.code
    return frozenset((a, b) for a, b in pairs if not of_one_family(terms[a].key, terms[b].key, language))


def _rank(corpus: Corpus, view: Similarity, terms: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The rank of each of `others` among the nouns nearest to its term."""
    ranks = np.zeros(len(terms), dtype=int)
    for pairs in blocks(np.arange(len(terms)), len(corpus)):
        block, rows = view(terms[pairs]), np.arange(len(pairs))
        block[rows, terms[pairs]] = 0
        ranks[pairs] = ((block >= block[rows, others[pairs], None]) & ~corpus.phrase).sum(axis=1)
    return ranks
