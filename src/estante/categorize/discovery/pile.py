"""A sample in the sorter's features, and in the smoothed space where its subjects stand apart."""

from dataclasses import dataclass, replace

import numpy as np

from estante.categorize.default.corpus import TrainingCorpus, build_corpus, neighbour_graph
from estante.categorize.default.inputs import Inputs
from estante.categorize.default.reading import SampleReading
from estante.categorize.discovery.parameters import PileParameters
from estante.categorize.parameters import SorterParameters
from estante.text.algebra import centred, principal_axes, unit
from estante.text.bags import read_bags
from estante.text.clustering import shared_axes, smooth
from estante.text.features import DocumentFeatures, learn_space
from estante.text.sparse import scaled


@dataclass(frozen=True, slots=True)
class Pile:
    """The documents of a sample that teach."""

    #: (documents,): their rows in the sample.
    rows: np.ndarray
    corpus: TrainingCorpus
    #: (documents, dimensions), of length 1: each one's own vectors and LSA, on their `shared_axes`.
    vectors: np.ndarray
    #: (documents, axes): the same smoothed over the graph, on their principal axes, the widest first.
    smoothed: np.ndarray
    #: (documents, dimensions): the sorter's vectors alone, smoothed. Broad subjects are widest here.
    plain: np.ndarray
    parameters: PileParameters

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def weights(self) -> np.ndarray:
        return self.corpus.weights

    def coordinates(self, count: int, emphasis: float = 0) -> np.ndarray:
        """(documents, axes), of length 1: as much of the space as `count` groups need. The rest is noise.

        Each axis is scaled by its deviation to the power of `emphasis`.
        """
        rows = self.smoothed[:, : self.parameters.axes_per_group * count + self.parameters.min_axes]
        return unit(rows * rows.std(axis=0) ** emphasis)


def build_pile(reading: SampleReading, language: str, sorter: SorterParameters, p: PileParameters) -> Pile:
    bags, encoded = reading.without_boilerplate(reading.teaches, sorter)
    space = learn_space(bags, read_bags([], language), language, sorter.max_terms, sorter.features)
    features = _topical(space.features(bags, reading.embeddings), p)
    inputs = Inputs(bags, reading.embeddings, features, encoded, encoded[:, :0])
    corpus = build_corpus(inputs, len(bags), p.graph)
    weights, views = corpus.weights, (features.vectors, corpus.lsa.coordinates, encoded)
    scales = 1, p.lsa_weight, p.encoder_weight
    vectors = unit(np.hstack([x * centred(view, weights) for x, view in zip(scales, views, strict=True)]))
    vectors = shared_axes(vectors, corpus.transitions(), p.whitening_penalty, p.correlation_power)
    adjacency, _ = neighbour_graph(vectors, features.terms * p.rare_weight, len(bags), p.graph)
    corpus = replace(corpus, adjacency=adjacency)
    smoothed = smooth(vectors, corpus.transitions(), p.smoothing_steps, weights)
    plain = smooth(corpus.dense, corpus.transitions(), p.plain_steps, weights)
    axes, _ = principal_axes(smoothed * np.sqrt(weights)[:, None])
    return Pile(np.flatnonzero(reading.teaches), corpus, vectors, smoothed @ axes[:, : p.max_axes], plain, p)


def _topical(features: DocumentFeatures, p: PileParameters) -> DocumentFeatures:
    """The features with more weight, in the vectors, on the words that keep to one subject.

    A word's topicality is the mean cosine of two documents that have it: for its n documents' centred
    vectors, ``(|Σ x|² - n) / (n (n - 1 + smoothing))``.
    """
    holders = features.counts.sign()
    sums, counts = holders.T @ centred(features.vectors), holders.sum(axis=0)
    pairs = np.maximum(counts * (counts - 1 + p.topicality_smoothing), 1)
    topicality = np.maximum(np.einsum("ij,ij->i", sums, sums) - counts, 0) / pairs
    if not (shared := topicality[(topicality > 0) & (counts > 1)]).size:
        return features
    weights = (topicality + p.topicality_floor * np.median(shared)) ** p.topicality_power
    weights /= (1 + np.log((1 + holders.shape[0]) / (1 + counts))) ** p.idf_discount
    return replace(
        features, vectors=unit(scaled(features.in_vectors, columns=weights) @ features.word_vectors)
    )
