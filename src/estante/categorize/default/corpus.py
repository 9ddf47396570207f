"""The documents that teach, with their latent space and their graph of nearest neighbours."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.default.inputs import Inputs
from estante.categorize.parameters import GraphParameters
from estante.text.algebra import centred, unit
from estante.text.neighbours import nearest_neighbours
from estante.text.sparse import row_means, scaled
from estante.text.svd import SVD, truncated_svd


@dataclass(frozen=True, slots=True)
class TrainingCorpus:
    inputs: Inputs
    lsa: SVD
    #: (documents, documents), symmetric: the squared similarities of neighbours.
    adjacency: csr_array
    #: (documents,): the sample weights, by which each teaches.
    weights: np.ndarray
    #: The weighted mean of the vectors, and `Inputs.dense` about it.
    centre: np.ndarray
    dense: np.ndarray

    @property
    def terms(self) -> csr_array:
        return self.inputs.features.terms

    def transitions(self) -> csr_array:
        """(documents, documents): multiplying by it takes the weighted mean over each one's neighbours."""
        return row_means(scaled(self.adjacency, columns=self.weights))

    def reweighted(self, factors: np.ndarray, p: GraphParameters) -> "TrainingCorpus":
        """The same documents with their weights multiplied by these (documents,) factors."""
        weights = self.weights * factors
        centre = _centre(self.inputs, weights, p)
        return replace(self, weights=weights, centre=centre, dense=self.inputs.dense(centre))


def build_corpus(inputs: Inputs, categories: int, p: GraphParameters) -> TrainingCorpus:
    """Near duplicates share one document's weight, or they would vouch for one another."""
    terms = inputs.features.terms
    lsa = truncated_svd(terms, p.lsa_rank, oversampling=0)
    vectors = unit(np.hstack([centred(inputs.features.vectors), centred(inputs.encoded)]))
    rows = np.hstack([(1 - p.lsa_share) ** 0.5 * vectors, p.lsa_share**0.5 * centred(lsa.coordinates)])
    adjacency, weights = neighbour_graph(rows, terms, categories, p)
    centre = _centre(inputs, weights, p)
    return TrainingCorpus(inputs, lsa, adjacency, weights, centre, inputs.dense(centre))


def neighbour_graph(
    rows: np.ndarray, terms: csr_array, categories: int, p: GraphParameters
) -> tuple[csr_array, np.ndarray]:
    """A corpus's adjacency and weights, by the documents' dense `rows` and their rare `terms`."""
    rare = terms[:, np.bincount(terms.indices, minlength=terms.shape[1]) <= p.rare_df]
    size = int(np.clip(p.partition_per_category * categories, *p.partition_bounds))
    found = nearest_neighbours(rows, rare, p.neighbours, p.duplicate_similarity, size)
    edges = found.similarities.power(2)
    return edges + edges.T, (1 / (1 + found.within_radius)).astype(np.float32)


def _centre(inputs: Inputs, weights: np.ndarray, p: GraphParameters) -> np.ndarray:
    sums = np.concatenate([weights @ inputs.features.vectors, weights @ inputs.encoded])
    return np.asarray(sums / (weights.sum() + p.centre_smoothing))
