"""Stand-ins for a dictionary's synonyms: the documents' words that are nearest in the word vectors."""

from collections.abc import Sequence

import numpy as np

from estante.categorize.categories import Category
from estante.text.analyser import analyser_for
from estante.text.bags import read_bags
from estante.text.vectors import shipped_vectors
from estante.text.words import split

NEIGHBOURS = 3
LEAST_COSINE = 0.6


def vector_neighbours(
    texts: Sequence[str], categories: Sequence[Category], language: str
) -> dict[str, list[str]]:
    """For each of the categories' single words, the nearest words of the texts, each stem once.

    A phrase gets none: the neighbours of its words are not its synonyms. Nor does a word get one that
    is nearer to another category's.
    """
    given = [
        (place, word, parts[0])
        for place, category in enumerate(categories)
        for word in (category.name, *category.words)
        if len(parts := split(word)) == 1
    ]
    if not given:
        return {}
    owners, typed, plain = zip(*given, strict=True)
    bags, vectors = read_bags(texts, language), shipped_vectors(language)
    candidates, wanted = vectors.of(bags.words), vectors.of(plain)
    nearest = np.zeros(len(candidates), np.float32)
    for vector in wanted:
        np.maximum(nearest, candidates @ vector, out=nearest)
    taken = set(map(analyser_for(language).stem, plain))
    neighbours = {}
    for place in dict.fromkeys(owners):
        own = np.flatnonzero(np.array(owners) == place)
        cosines = np.array([candidates @ wanted[index] for index in own])
        cosines[:, cosines.max(axis=0) < nearest] = 0
        for index, row in zip(own, cosines, strict=True):
            near = np.flatnonzero(row >= LEAST_COSINE)
            ranked = near[np.argsort(-row[near], kind="stable")]
            neighbours[typed[index]] = bags.distinct(ranked, NEIGHBOURS, taken)
    return neighbours
