"""Gathering the top concepts into fields: groups of terms on one subject, named after their best terms."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from estante.text.algebra import centred, unit
from estante.text.analyser import analyser_for
from estante.text.clustering import agglomerate, kmeans, members
from estante.text.vectors import aligned_vectors
from estante.thesaurus.corpus import Corpus
from estante.thesaurus.model import NAMING_TERMS_APART


@dataclass(frozen=True, slots=True)
class FieldParameters:
    #: There is a field for about this many top concepts, within these bounds.
    size: int = 50
    fewest: int = 2
    most: int = 40
    #: k-means makes this many clusters for each field, and Ward's method merges them.
    clusters: int = 3
    #: The weight of the passages that terms share, beside 1 for their pretrained vectors.
    topic_weight: float = 1.0
    #: The terms in a field's name.
    naming_terms: int = 3


PARAMETERS = FieldParameters()


def name_fields(corpus: Corpus, kinds: Iterable[tuple[int, int]]) -> list[str]:
    """The name of each term's field. A term follows the one above it, and an acronym its long form."""
    leader = np.arange(len(corpus))
    for below, above in [*kinds, *((x.short, x.long) for x in reversed(corpus.acronyms) if x.certain)]:
        leader[below] = above
    for _ in range(3):
        leader = leader[leader]
    top_of = np.unique(leader, return_inverse=True)[1]
    meaning = corpus.words.embedded(aligned_vectors(corpus.language.code))
    vectors = centred(np.hstack([meaning, PARAMETERS.topic_weight * corpus.topics]))
    # The typical terms draw the fields, and the others join the nearest.
    typicality = np.maximum(corpus.typicality, 0) + 1e-3
    sums = members(top_of, typicality) @ vectors
    weights = np.sqrt(np.bincount(top_of, typicality)).astype(np.float32)
    field = _cluster(unit(sums), weights)[top_of]
    centres = unit(members(field, typicality) @ vectors)
    aptness = np.sqrt(typicality) * np.maximum(np.einsum("ij,ij->i", vectors, centres[field]), 0)
    ranked = np.lexsort((-aptness, [term.is_name for term in corpus.terms]))
    names = [_name(corpus, ranked[field[ranked] == number]) for number in range(len(centres))]
    return [names[number] for number in field.tolist()]


def _cluster(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(rows,): each one's field."""
    count = min(max(len(rows) // PARAMETERS.size, PARAMETERS.fewest), PARAMETERS.most)
    cluster = kmeans(rows, PARAMETERS.clusters * count, weights)
    sums, sizes = members(cluster, weights) @ rows, np.bincount(cluster, weights)
    return np.asarray(agglomerate(unit(sums), min(count, len(sums)), sizes)[cluster])


def _name(corpus: Corpus, ranked: np.ndarray) -> str:
    """The first labels that repeat no word."""
    labels: list[str] = []
    used: set[str] = set()
    for term in ranked.tolist():
        stems = analyser_for(corpus.language.code).term_key(corpus.labels[term]).split()
        if used.isdisjoint(stems):
            labels.append(corpus.labels[term])
            used.update(stems)
        if len(labels) == PARAMETERS.naming_terms:
            break
    return NAMING_TERMS_APART.join(labels)
