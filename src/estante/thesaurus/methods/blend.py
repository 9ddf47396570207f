"""The default method: several views of the terms, each scaled to its own spread, and summed.

Weights and bonuses are in standard deviations, and are the same for every language and collection.
"""

from collections import defaultdict
from itertools import permutations

import numpy as np
from scipy import sparse

from estante.language.profile import profile
from estante.text.algebra import unit
from estante.text.analyser import analyser_for
from estante.text.numbering import Numbering
from estante.text.vectors import WordVectors, shipped_vectors, spacy_vectors
from estante.text.words import normalise
from estante.thesaurus.corpus import ContextMatrix, Corpus, Neighbourhoods
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.similarity import Neighbours, Similarity, blocks, cosine, nearest, sparse_cosine
from estante.thesaurus.synonyms import interchangeable
from estante.thesaurus.weights import local_weights, positive_pmi, sketch, without_singletons

#: The weights of the views: the collection's contexts, Estante's vectors, the parser's and an encoder's.
CONTEXTS, DISTILLED, PARSER, ENCODER = 1.2, 1.3, 0.4, 0.7
#: What the contexts gain for a term that general language hardly knows.
UNFAMILIAR = 0.6
#: The collection's own view counts for half in a collection of this many characters, where the pretrained
#: ones make up the loss, and again for a term with this many occurrences.
HALF_SIZE, HALF_FREQUENCY = 500_000, 3
#: Times the logarithm of a neighbour's frequency.
FREQUENT = 0.6
#: Times the logarithm of how often two nouns are joined by "and" or "or", or one modifies the other.
JOINED, MODIFYING = 0.6, -0.5
SAME_STEM, ACRONYM = 1.0, 40.0
#: A phrase and its head are alike by construction, as they share a word vector and their occurrences.
SHARED_HEAD = -4.0
#: Times the logarithm of the term's rank among its neighbour's own neighbours.
UNREQUITED = -0.5
#: For a phrase as a noun's neighbour, and for each phrase ranked above it.
PHRASE, CROWDING = -2.0, -0.15
#: How many nouns, and as many phrases, are weighed a second time.
SHORTLIST = 60
#: A view's spread is measured against about this many nouns.
REFERENCE = 1000
#: The sum that is shown as a score of 0.5, and the logistic curve's scale.
MIDDLE, SCALE = 12, 5

_POSITIVE = 100
#: The vector of the word at this place by frequency is trusted by half.
HALF_RANK = 20_000


def blend(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    counts = corpus.contexts("preferred")
    if settings.cut:
        counts = ContextMatrix(without_singletons(counts.matrix), counts.names)
    weights = positive_pmi(counts.matrix)
    distilled = shipped_vectors(corpus.language.code)
    general, familiar = _pretrained(corpus, distilled), _familiarity(corpus, distilled)
    size = corpus.characters / (corpus.characters + HALF_SIZE)
    trust = size * corpus.frequency / (corpus.frequency + HALF_FREQUENCY)
    own, need = sparse_cosine(weights.sqrt()), np.full(len(corpus), 2 - size)
    views = [
        (own, (CONTEXTS + UNFAMILIAR * (1 - familiar)) * trust),
        (cosine(general), DISTILLED * familiar * need),
        (cosine(_pretrained(corpus, spacy_vectors(corpus.language))), PARSER * need),
    ]
    if settings.encoder:
        from estante.text.encoder import encode

        encoded = _centred(encode(corpus.labels, settings.encoder), corpus.phrase)
        views.append((cosine(encoded), ENCODER * need))
    joined = _between_terms(corpus, counts.of_roles("with"))
    bonus = JOINED * joined.log1p() + MODIFYING * _between_terms(corpus, counts.of_roles("modifies")).log1p()
    summed = _summed(corpus, views, bonus + _kinship_bonus(corpus))
    best = _reranked(corpus, nearest(summed, len(corpus), SHORTLIST, corpus.phrase))
    return Neighbourhoods(
        best,
        ContextMatrix(weights * local_weights(counts.matrix), counts.names),
        np.hstack([unit(sketch(weights)), general]),
        interchangeable(corpus, best, own, general, joined, _between_terms(corpus, counts.of_roles("near"))),
    )


def _summed(
    corpus: Corpus, views: list[tuple[Similarity, np.ndarray]], bonus: sparse.csr_array
) -> Similarity:
    """Σ_views (w_a z_a(b) + w_b z_b(a)) / 2 + FREQUENT · log f(b) + bonus(a, b).

    z_a(b) is the z-score of the pair's similarity among those of a; a view's weights w are (terms,).
    """
    nouns = np.flatnonzero(~corpus.phrase)
    reference = nouns[:: len(nouns) // REFERENCE + 1]
    scales, offset = [], np.zeros(len(corpus), np.float32)
    for view, weight in views:
        mean, deviation = _moments(view, reference, len(corpus))
        scales.append((weight / 2 / deviation).astype(np.float32))
        offset -= mean * scales[-1]
    prior = (offset + FREQUENT * np.log(corpus.frequency) + _POSITIVE).astype(np.float32)

    def similarity(rows: np.ndarray) -> np.ndarray:
        total = offset[rows, None] + prior
        for (view, _), scale in zip(views, scales, strict=True):
            block = view(rows)
            block *= scale[rows, None] + scale
            total += block
        extra = bonus[rows].tocoo()
        total[extra.row, extra.col] += extra.data
        return np.asarray(total)

    return similarity


def _moments(view: Similarity, reference: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """(terms,) each: the mean and standard deviation of a term's similarity to the reference terms."""
    mean, square = np.zeros(size), np.zeros(size)
    for rows in blocks(reference, size):
        block = view(rows)
        block[np.arange(len(rows)), rows] = 0
        mean += block.sum(axis=0) / len(reference)
        square += np.square(block).sum(axis=0) / len(reference)
    deviation = np.sqrt(np.maximum(square - mean**2, 0))
    # A term that is like almost no other must not make much of one chance likeness.
    return mean, np.maximum(deviation, deviation.mean() / 2 + 1e-6)


def _between_terms(corpus: Corpus, counts: ContextMatrix) -> sparse.csr_array:
    """(terms, terms): how often either of two nouns is the other's context."""
    other = np.array([corpus.numbers.get(name.rpartition(" ")[2], -1) for name in counts.names], dtype=int)
    entries = counts.matrix.tocoo()
    kept = (other[entries.col] >= 0) & ~corpus.phrase[entries.row]
    pairs = entries.row[kept], other[entries.col[kept]]
    matrix = sparse.csr_array((entries.data[kept], pairs), (len(corpus), len(corpus)))
    return matrix + matrix.T


def _kinship_bonus(corpus: Corpus) -> sparse.csr_array:
    """The bonuses of nouns with one stem, of a phrase with its head, and of an acronym with its long form."""
    nouns = np.flatnonzero(~corpus.phrase).tolist()
    families = defaultdict(list)
    for noun in nouns:
        families[analyser_for(corpus.language.code).stem(corpus.terms[noun].key)].append(noun)
    bonuses = {pair: SAME_STEM for family in families.values() for pair in permutations(family, 2)}
    for phrase, head in corpus.heads():
        bonuses[phrase, head] = bonuses[head, phrase] = SHARED_HEAD
    for cue in corpus.cues:
        if cue.relation == "acronym":
            bonuses[cue.left, cue.right] = bonuses[cue.right, cue.left] = ACRONYM
    pairs = np.array(list(bonuses), dtype=int).reshape(-1, 2).T
    return sparse.csr_array((list(bonuses.values()), tuple(pairs)), (len(corpus),) * 2, dtype=np.float32)


def _reranked(corpus: Corpus, shortlist: Neighbours) -> Neighbours:
    """Favour mutual neighbours, keep a noun's list from filling with its phrases, and map to 0 to 1."""
    terms, phrase = shortlist.terms, corpus.phrase[shortlist.terms]
    ranks = np.where(phrase, phrase.cumsum(axis=1), (~phrase).cumsum(axis=1))
    rows, columns = np.nonzero(terms >= 0)
    rank_of = sparse.csr_array((ranks[rows, columns], (rows, terms[rows, columns])), (len(corpus),) * 2)
    back = np.zeros(terms.shape)
    back[rows, columns] = rank_of[terms[rows, columns], rows]
    sums = shortlist.scores - _POSITIVE + UNREQUITED * np.log(np.where(back > 0, back, 1.5 * SHORTLIST))
    sums += (PHRASE + CROWDING * ranks) * (phrase & ~corpus.phrase[:, None])
    return shortlist.reordered(1 / (1 + np.exp((MIDDLE - sums) / SCALE)))


def _pretrained(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """(terms, dimensions): the mean of the word vectors of a noun's forms, or of a phrase's content words."""
    mixing, words = _words(corpus)
    return _centred(mixing @ vectors.of(words), corpus.phrase)


def _familiarity(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """(terms,): the mean of 1 / (1 + (rank / HALF_RANK)²) over a term's words, and 0 for an unknown one."""
    mixing, words = _words(corpus)
    ranks = vectors.rows(words)
    sizes = mixing.sum(axis=1).clip(1)
    return np.asarray(mixing @ ((ranks >= 0) / (1 + (ranks / HALF_RANK) ** 2)) / sizes)


def _words(corpus: Corpus) -> tuple[sparse.csr_array, list[str]]:
    """(terms, words): which words stand for each term; and those words."""
    stop = profile(corpus.language.code).stop_words
    numbers, pairs = Numbering[str](), []
    for row, term in enumerate(corpus.terms):
        forms = {term.key, *map(normalise, term.written)}
        words = set(term.key.split()) - stop if corpus.phrase[row] else forms
        pairs += [(row, numbers[word]) for word in sorted(words)]
    ones = np.ones(len(pairs), np.float32)
    return sparse.csr_array((ones, tuple(np.transpose(pairs))), (len(corpus), len(numbers))), list(numbers)


def _centred(vectors: np.ndarray, phrase: np.ndarray) -> np.ndarray:
    """Without what all nouns, or all phrases, have in common (Mu and Viswanath 2018). Zeros stay so."""
    vectors = unit(vectors)
    for kind in (phrase, ~phrase):
        if (rows := kind & vectors.any(axis=1)).any():
            vectors[rows] -= vectors[rows].mean(axis=0)
    return unit(vectors)
