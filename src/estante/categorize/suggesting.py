"""Words of the collection that could describe a category."""

from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np

from estante.categorize.categories import Category
from estante.categorize.default.seeds import read_phrases
from estante.text.algebra import unit
from estante.text.analyser import analyser_for
from estante.text.bags import read_bags
from estante.text.vectors import shipped_vectors

LEAST_COSINE = 0.25


def nearest_words(
    texts: Sequence[str], categories: Sequence[Category], language: str, count: int
) -> list[list[str]]:
    """For each category, the texts' words nearest to its own and to no other's; common ones come first."""
    bags, vectors = read_bags(texts, language), shipped_vectors(language)
    phrases = read_phrases(categories, language)
    said = phrases.bags
    meanings = unit(phrases.owners[said.text].T @ vectors.of(said.words)[said.word])
    cosines = vectors.of(bags.words) @ meanings.T
    uses = np.bincount(bags.word, minlength=len(bags.words))
    nearest = cosines >= np.maximum(cosines.max(axis=1, keepdims=True), LEAST_COSINE)
    merit = cosines * (uses / (uses + 2))[:, None] * nearest
    ranked = (np.argsort(-column, kind="stable")[: np.count_nonzero(column)] for column in merit.T)
    taken = set(said.stems)
    return [bags.distinct(words, count, taken) for words in ranked]


def interleaved(lists: Sequence[Sequence[str]], language: str) -> list[str]:
    """Each list's first, then each one's second and so on, without inflections of what came before."""
    chosen: dict[str, str] = {}
    for term in filter(None, chain.from_iterable(zip_longest(*lists))):
        chosen.setdefault(analyser_for(language).term_key(term), term)
    return list(chosen.values())
