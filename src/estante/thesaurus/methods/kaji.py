"""t1: terms that share a window of text (Kaji et al. 2000; Granada 2011, 3.1.3 and 4.2)."""

import numpy as np
from scipy import sparse

from estante.collection.arrays import to_numpy
from estante.thesaurus.corpus import ContextMatrix, Corpus, Neighbourhoods
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.pair_counts import PairCounter
from estante.thesaurus.phrases import frequency_in_document
from estante.thesaurus.runs import overlaps
from estante.thesaurus.similarity import strongest
from estante.thesaurus.weights import mutual_information, positive_pmi, sketch

WINDOW = 30
#: Terms are words, bigrams and trigrams.
LONGEST = 3


def t1(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    counts = cooccurrences(corpus, global_counts=settings.global_counts)
    pointwise = positive_pmi(counts, smoothing=1)
    nearest = strongest(pointwise if settings.pointwise else mutual_information(counts))
    contexts = ContextMatrix(pointwise, [f"near {label}" for label in corpus.labels])
    return Neighbourhoods(nearest, contexts, sketch(pointwise))


def cooccurrences(corpus: Corpus, *, global_counts: bool = False) -> sparse.csr_array:
    """(terms, terms): how often two terms are within `WINDOW` words, once the text is cut into terms."""
    counter = PairCounter()
    for term, table in corpus.mentions("first", "last"):
        doc, first, last = (to_numpy(table[name]) for name in ("doc", "first", "last"))
        frequency = corpus.frequency[term] if global_counts else frequency_in_document(doc, term)
        first, last = doc << 32 | first, doc << 32 | last
        kept = segment(first, last, frequency)
        term, first, last = term[kept], first[kept], last[kept]
        left, right = overlaps(first, last + WINDOW - 1)
        different = term[left] != term[right]
        counter.add(term[left[different]], term[right[different]])
    counts = counter.matrix((len(corpus), len(corpus)))
    return counts + counts.T


def segment(first: np.ndarray, last: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """The occurrences that share no word: a phrase before a noun, then the more frequent, then the longer."""
    size = last - first + 1
    strength = np.empty(len(first), dtype=int)
    strength[np.lexsort((-first, size, frequency, size > 1))] = np.arange(len(first))
    left, right = overlaps(first, last)
    winner = np.where(strength[left] > strength[right], left, right)
    loser = left + right - winner
    undecided, kept = size <= LONGEST, np.zeros(len(first), dtype=bool)
    while undecided.any():
        unbeaten = undecided.copy()
        unbeaten[loser[undecided[winner]]] = False
        kept |= unbeaten
        undecided &= ~unbeaten
        undecided[loser[unbeaten[winner]]] = False
    return kept
