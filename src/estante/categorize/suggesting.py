"""Words of the collection that are near a category's own: to suggest, or to stand in for synonyms."""

from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np

from estante.categorize.categories import Category
from estante.text.algebra import best_first, unit
from estante.text.analyser import analyser_for
from estante.text.bags import read_bags
from estante.text.sparse import summed
from estante.text.vectors import shipped_vectors
from estante.text.words import split

LEAST_COSINE = 0.25
#: How many stand-ins for synonyms a word gets, and how near they must be.
NEIGHBOURS, SYNONYM_COSINE = 3, 0.6


def nearest_words(
    texts: Sequence[str], categories: Sequence[Category], language: str, count: int
) -> list[list[str]]:
    """For each category, the texts' words nearest to its own and to no other's; common ones come first."""
    bags, vectors = read_bags(texts, language), shipped_vectors(language)
    said = read_bags([" ".join([x.name, *x.words, x.definition]) for x in categories], language)
    owned = summed(np.ones(len(said.word)), said.text, said.word, (len(said), len(said.words)))
    meanings = unit(owned @ vectors.of(said.words))
    cosines = vectors.of(bags.words) @ meanings.T
    uses = np.bincount(bags.word, minlength=len(bags.words))
    nearest = cosines >= np.maximum(cosines.max(axis=1, keepdims=True), LEAST_COSINE)
    merit = cosines * (uses / (uses + 2))[:, None] * nearest
    taken = set(said.stems)
    return [bags.distinct(best_first(column), count, taken) for column in merit.T]


def interleaved(lists: Sequence[Sequence[str]], language: str) -> list[str]:
    """Each list's first, then each one's second and so on, without inflections of what came before."""
    chosen: dict[str, str] = {}
    for term in filter(None, chain.from_iterable(zip_longest(*lists))):
        chosen.setdefault(analyser_for(language).term_key(term), term)
    return list(chosen.values())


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
            near = np.flatnonzero(row >= SYNONYM_COSINE)
            ranked = near[np.argsort(-row[near], kind="stable")]
            neighbours[typed[index]] = bags.distinct(ranked, NEIGHBOURS, taken)
    return neighbours
