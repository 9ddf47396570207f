"""The default method: several views of the terms, each scaled to its own spread, and summed.

A noun's best neighbours may stand in its place. A phrase has few such, and its best neighbours are the terms
of its subject. Weights are in standard deviations, and are the same for every language and collection.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estante.text.algebra import unit
from estante.text.analyser import analyser_for
from estante.text.numbering import Numbering
from estante.text.vectors import aligned_vectors, shipped_vectors
from estante.thesaurus.corpus import ContextMatrix, Corpus, Neighbourhoods
from estante.thesaurus.embeddings import centred_by_kind, incidence
from estante.thesaurus.hierarchy import kinds
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.similarity import Neighbours, Similarity, blocks, cosine, nearest, sparse_cosine
from estante.thesaurus.spelling import root_of
from estante.thesaurus.synonyms import interchangeable
from estante.thesaurus.weights import local_weights, positive_pmi, sketch, without_singletons


@dataclass(frozen=True, slots=True, kw_only=True)
class Weights:
    """What makes a good neighbour for one kind of term."""

    #: The views: the collection's contexts, Estante's two tables of word vectors, and an encoder's vectors;
    contexts: float
    distilled: float
    aligned: float
    encoder: float = 0.7
    #: the vectors of the collection's words that have a noun's stem: "pagar" and "pago" for "pagamento";
    family: float = 0
    #: the passages that the terms are in, and the word vectors of the other terms of those passages.
    topics: float = 0
    company: float = 0
    #: Times the logarithms of the neighbour's frequency and typicality, and the share of it that is bare.
    frequent: float = 0
    typical: float = 0
    bare: float = 0
    #: Times the logarithm of how rare the neighbour's head is in general language.
    rare: float = 0
    #: For a neighbour with a vague head; and for one that is a name, is loose or is long, each.
    vague: float
    unwieldy: float = 0
    #: A term and a phrase that holds it are alike by construction: for one that it heads, and for another.
    headed: float
    longer: float = 0


@dataclass(frozen=True, slots=True)
class BlendParameters:
    nouns: Weights = Weights(
        contexts=1.6, distilled=0.7, aligned=1.2, family=0.5, frequent=0.6, rare=-0.5, vague=-1, headed=-4
    )
    phrases: Weights = Weights(
        contexts=1,
        distilled=0.5,
        aligned=0.8,
        topics=1.2,
        company=1.2,
        frequent=-0.4,
        typical=0.8,
        bare=5,
        vague=-3,
        unwieldy=-3,
        headed=-12,
        longer=-12,
    )
    #: The share that the contexts gain for a term that general language hardly knows.
    unfamiliar: float = 0.5
    #: What is left of the aligned vectors' likeness between nouns that start alike. Their teachers read
    #: pieces of words, and so take "edital" for "edição".
    spelt_alike: float = 0.75
    #: The collection's own views count for half in a collection of this many characters, where the
    #: pretrained ones make up the loss, and again for a term with this many occurrences.
    half_size: int = 500_000
    half_frequency: int = 10
    #: Times the logarithm of how often two nouns are joined by "and" or "or", or one modifies the other.
    joined: float = 0.6
    modifying: float = -0.5
    acronym: float = 40
    #: For a phrase's own head or any word of a name, for another term in it, and times the share that the
    #: phrase has of either's occurrences: "sítio" is no neighbour of "estado de sítio", but a piece of it.
    head: float = -18
    modifier: float = 3
    piece: float = -25
    #: Times the logarithm of the term's rank among its neighbour's own neighbours.
    unrequited: float = -0.5
    #: For a phrase as a noun's neighbour, and for each phrase ranked above it.
    phrase: float = -2
    crowding: float = -0.15
    #: A phrase of more words than this is long.
    short: int = 3
    #: The term directly above a phrase has this rank at worst.
    parent_rank: int = 5
    #: How many nouns, and as many phrases, are weighed a second time.
    shortlist: int = 60
    #: A view's spread is measured against about this many nouns.
    reference: int = 1000
    #: The sum that is shown as a score of 0.5, and the logistic curve's scale.
    middle: float = 12
    scale: float = 5


PARAMETERS = BlendParameters()
#: Added to every sum, since `nearest` keeps only positive ones.
_POSITIVE = 100

#: Each view's similarity, and how far it is trusted for each term, by the name of its weight.
_Views = dict[str, tuple[Similarity, np.ndarray]]


def blend(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    counts = corpus.contexts("preferred")
    if settings.cut:
        counts = ContextMatrix(without_singletons(counts.matrix), counts.names)
    weights = positive_pmi(counts.matrix)
    own, general = sparse_cosine(weights.sqrt()), corpus.words.embedded(shipped_vectors(corpus.language.code))
    joined, modifying, beside = (
        _between_terms(corpus, counts.of_roles(x)) for x in ("with", "modifies", "near")
    )
    bonus = PARAMETERS.joined * joined.log1p() + PARAMETERS.modifying * modifying.log1p()
    summed = _summed(corpus, _views(corpus, own, general, settings.encoder), bonus + _kinship_bonus(corpus))
    best = _reranked(corpus, nearest(summed, len(corpus), PARAMETERS.shortlist, corpus.phrase))
    return Neighbourhoods(
        best,
        ContextMatrix(weights * local_weights(counts.matrix), counts.names),
        np.hstack([unit(sketch(weights)), general]),
        interchangeable(corpus, best, own, general, joined, beside),
    )


def _views(corpus: Corpus, own: Similarity, general: np.ndarray, encoder: str | None) -> _Views:
    familiar = corpus.words.familiarity(shipped_vectors(corpus.language.code))
    aligned = corpus.words.embedded(aligned_vectors(corpus.language.code))
    size = corpus.characters / (corpus.characters + PARAMETERS.half_size)
    trust = size * corpus.frequency / (corpus.frequency + PARAMETERS.half_frequency)
    need, passages = np.full(len(corpus), 2 - size), corpus.passages
    views = {
        "contexts": (own, (1 + PARAMETERS.unfamiliar * (1 - familiar)) * trust),
        "distilled": (cosine(general), familiar * need),
        "aligned": (_discounting_spelling(corpus, cosine(aligned)), familiar * need),
        "family": (cosine(_families(corpus)), familiar * need),
        "topics": (cosine(corpus.topics), trust),
        "company": (cosine(centred_by_kind(passages @ unit(passages.T @ aligned), corpus.phrase)), trust),
    }
    if encoder:
        from estante.text.encoder import encode

        views["encoder"] = cosine(centred_by_kind(encode(corpus.labels, encoder), corpus.phrase)), need
    return views


def _families(corpus: Corpus) -> np.ndarray:
    """(terms, dimensions): the mean vector of the collection's words with a noun's stem; 0 for a phrase."""
    stem, forms = analyser_for(corpus.language.code).stem, defaultdict(set)
    for form in filter(str.isalpha, corpus.word_counts.forms):
        forms[stem(form)].add(form)
    families = [set() if term.is_phrase else {term.key, *forms[stem(term.key)]} for term in corpus.terms]
    mixing, words = incidence(families)
    tables = aligned_vectors(corpus.language.code), shipped_vectors(corpus.language.code)
    return centred_by_kind(np.hstack([mixing @ table.of(words) for table in tables]), corpus.phrase)


def _discounting_spelling(corpus: Corpus, view: Similarity) -> Similarity:
    starts = Numbering[str]().of(term.key if term.is_phrase else root_of(term.key) for term in corpus.terms)

    def similarity(rows: np.ndarray) -> np.ndarray:
        block = view(rows)
        block[starts[rows, None] == starts] *= PARAMETERS.spelt_alike
        return block

    return similarity


def _summed(corpus: Corpus, views: _Views, bonus: sparse.csr_array) -> Similarity:
    """Σ_views w (t_a z_a(b) + t_b z_b(a)) / 2 + prior(b) + bonus(a, b).

    z_a(b) is the z-score of the pair's similarity among those of a, and t is the view's trust. The weights w
    and the prior are those for a's kind.
    """
    nouns = np.flatnonzero(~corpus.phrase)
    reference = nouns[:: len(nouns) // PARAMETERS.reference + 1]
    scales, offsets = {}, {}
    for name, (view, trust) in views.items():
        mean, deviation = _moments(view, reference, len(corpus))
        scales[name] = (trust / 2 / deviation).astype(np.float32)
        offsets[name] = (-mean * scales[name]).astype(np.float32)

    def for_kind(weights: Weights) -> Similarity:
        used = {name: weight for name in views if (weight := getattr(weights, name))}
        offset = np.sum([weight * offsets[name] for name, weight in used.items()], axis=0)
        prior = (offset + _prior(corpus, weights) + _POSITIVE).astype(np.float32)

        def similarity(rows: np.ndarray) -> np.ndarray:
            total = offset[rows, None] + prior
            for name, weight in used.items():
                block, scale = views[name][0](rows), weight * scales[name]
                block *= scale[rows, None] + scale
                total += block
            extra = bonus[rows].tocoo()
            total[extra.row, extra.col] += extra.data
            return np.asarray(total)

        return similarity

    of_nouns, of_phrases = for_kind(PARAMETERS.nouns), for_kind(PARAMETERS.phrases)
    return lambda rows: (of_phrases if corpus.phrase[rows[0]] else of_nouns)(rows)


def _prior(corpus: Corpus, weights: Weights) -> np.ndarray:
    """(terms,): what each is worth as a neighbour of any term."""
    termhood, terms = corpus.termhood, corpus.terms
    bare = np.array([(term.usage.bare + 1) / (term.usage.fresh + 2) for term in terms])
    prior = weights.frequent * np.log(corpus.frequency) + weights.bare * bare
    prior += weights.typical * np.log1p(np.maximum(corpus.typicality, 0))
    prior += weights.vague * np.array([termhood.is_vague(term) for term in terms])
    if weights.rare:
        prior += weights.rare * corpus.words.rarity(shipped_vectors(corpus.language.code))
    if weights.unwieldy:
        faults = [
            x.is_name + (x.is_phrase and termhood.is_loose(x)) + (len(x.words) > PARAMETERS.short)
            for x in terms
        ]
        prior += weights.unwieldy * np.array(faults)
    return np.asarray(prior)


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
    """(terms, terms): for a phrase and the terms within it, and for an acronym and its long form."""
    bonuses = {}
    for phrase, inner, is_head in corpus.nestings:
        weights = PARAMETERS.phrases if corpus.phrase[inner] else PARAMETERS.nouns
        bonuses[inner, phrase] = weights.headed if is_head else weights.longer
        own = PARAMETERS.head if is_head or corpus.terms[phrase].is_name else PARAMETERS.modifier
        share = min(corpus.frequency[phrase] / corpus.frequency[inner], 1)
        bonuses[phrase, inner] = own + PARAMETERS.piece * share
    for acronym in corpus.acronyms:
        bonuses[acronym.long, acronym.short] = bonuses[acronym.short, acronym.long] = PARAMETERS.acronym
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
    sums = PARAMETERS.unrequited * np.log(np.where(back > 0, back, 1.5 * PARAMETERS.shortlist))
    sums += shortlist.scores - _POSITIVE
    sums += (PARAMETERS.phrase + PARAMETERS.crowding * ranks) * (phrase & ~corpus.phrase[:, None])
    scores = 1 / (1 + np.exp((PARAMETERS.middle - sums) / PARAMETERS.scale))
    return _with_parents(shortlist.reordered(scores), kinds(corpus))


def _with_parents(best: Neighbours, pairs: Iterable[tuple[int, int]]) -> Neighbours:
    """Put the term above each phrase at `parent_rank`, with the score that was there, unless it is higher."""
    at = min(PARAMETERS.parent_rank, best.terms.shape[1]) - 1
    for below, above in pairs:
        terms, scores = best.terms[below], best.scores[below]
        if above not in terms[: at + 1] and terms[at] >= 0:
            end = next(iter(np.flatnonzero(terms == above)), len(terms) - 1)
            terms[at + 1 : end + 1], scores[at + 1 : end + 1] = terms[at:end], scores[at:end]
            terms[at] = above
    return best
