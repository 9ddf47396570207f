"""First scores, from nothing but the scheme's text."""

from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import spread
from estante.categorize.default.corpus import TrainingCorpus
from estante.categorize.default.descriptions import Descriptions
from estante.categorize.parameters import SeedParameters, SorterParameters
from estante.text.algebra import centred, reciprocal, unit
from estante.text.sparse import scaled, times_sparse


@dataclass(frozen=True, slots=True)
class Seeds:
    #: (documents, categories), of spread 1.
    scores: np.ndarray
    #: The part of the scores that any new document has too: terms, dimensions and keywords by categories.
    term_weights: np.ndarray
    dense_weights: np.ndarray
    keyword_weights: np.ndarray


def seed(
    corpus: TrainingCorpus, described: Descriptions, encoded: np.ndarray, parameters: SorterParameters
) -> Seeds:
    """The weighted sum of the signals, each divided by its spread.

    `encoded` is the encoder's (categories, dimensions), with no columns if there is none.
    """
    p, weights, matches = parameters.seeds, corpus.weights, corpus.inputs.matches
    vectors, encodings = np.hsplit(corpus.dense, [described.vectors.shape[1]])
    directions = centred(described.vectors).T
    mean_match = weights @ matches / weights.sum()
    mean_match += 1e-3 + mean_match.sum() / max(len(mean_match), 1) / len(weights) ** 0.5
    keywords = scaled(described.keywords, columns=mean_match**-p.match_idf_power)
    scores, maps = np.zeros((len(weights), len(encoded)), np.float32), []
    for weight, rows, columns in (
        (p.term_weight, corpus.terms, described.terms.T.toarray()),
        (1.0, vectors, directions),
        (p.encoder_weight, encodings, centred(encoded).T),
        (p.match_weight, matches, keywords.T.toarray()),
    ):
        signal = times_sparse(rows, columns) if rows is matches else rows @ columns
        scale = weight / spread(signal, weights)
        scores += scale * signal
        maps.append(scale * columns)

    trust = float(weights.sum() / (weights.sum() + p.half_documents))
    for weight, signal in (
        (p.lsa_weight, _lsa_scores(corpus, described, p)),
        (p.context_weight, _context_scores(corpus, vectors @ directions, p)),
    ):
        scores += trust * weight / spread(signal, weights) * signal
    scores -= trust * p.hubness_correction * (weights @ scores / weights.sum())
    scores -= scores.mean(axis=1, keepdims=True)
    overall = spread(scores, weights)
    scores /= (scores.std(axis=1, keepdims=True) / overall + p.row_scaling_smoothing) ** p.row_scaling_power
    scores /= spread(scores, weights)
    by_term, by_vector, by_encoding, by_keyword = ((each / overall).astype(np.float32) for each in maps)
    return Seeds(scores, by_term, np.vstack([by_vector, by_encoding]), by_keyword)


def _lsa_scores(corpus: TrainingCorpus, described: Descriptions, p: SeedParameters) -> np.ndarray:
    """(documents, categories): the cosine in LSA to each description, folded in as ``q V / S``."""
    rank = min(p.lsa_rank, max(len(corpus.weights) // 4, 2))
    coordinates, values = corpus.lsa.coordinates[:, :rank], corpus.lsa.values[:rank]
    overlaps = corpus.terms @ described.terms.T
    folded = overlaps.T @ (coordinates * corpus.weights[:, None]) / values**2
    return np.asarray(centred(coordinates, corpus.weights) @ unit(folded).T)


def _context_scores(corpus: TrainingCorpus, cosines: np.ndarray, p: SeedParameters) -> np.ndarray:
    """(documents, categories): the mean over a document's terms of the mean `cosines` of their documents."""
    holders = scaled(corpus.terms.sign(), corpus.weights)
    by_term = holders.T @ cosines
    by_term /= holders.sum(axis=0)[:, None] + p.half_term_df
    return np.asarray(corpus.terms @ by_term * reciprocal(corpus.terms.sum(axis=1))[:, None])
