"""First labels from each category's characteristic words (Bossois 2010, 3.5 and Algorithm 8)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.categories import Category
from estante.categorize.end.trees import TreeTables
from estante.text.algebra import best_first
from estante.text.analyser import analyser_for
from estante.text.words import split

#: The label of a document that no category's words touch.
UNLABELLED = -1


@dataclass(frozen=True, slots=True)
class CategoryTerms:
    """A category's characteristic words."""

    #: The columns of its name, words and synonyms; and their number, with those that no document has.
    expanded: Sequence[int]
    size: int
    #: The columns of its candidates for keywords, the best first.
    candidates: Sequence[int]


def expand(category: Category, synonyms: Mapping[str, Sequence[str]] | None) -> list[str]:
    """The expanded set: the name, the related words and their synonyms.

    The thesis knows no tree and no definitions. Here the parent's name and a definition's words join the set.
    """
    given = [category.name, *category.words]
    more = [*category.parents[-1:], *split(category.definition)]
    return [*given, *(other for word in given for other in (synonyms or {}).get(word, ())), *more]


def characteristic_words(
    trees: TreeTables, expanded: Iterable[Iterable[str]], language: str
) -> list[CategoryTerms]:
    """Find each category's expanded set among the terms, and rank the terms that could join it."""
    term_key = analyser_for(language).term_key
    keys = [sorted(set(map(term_key, phrases)) - {""}) for phrases in expanded]
    found = [[trees.columns[key] for key in each if key in trees.columns] for each in keys]
    sizes = [max(len(each), 1) for each in keys]
    similarities = np.column_stack(list(map(partial(category_similarity, trees.weights), found, sizes)))
    nearest, order = similarities.argmax(axis=1), best_first(keyword_scores(similarities))
    return [
        CategoryTerms(columns, size, order[(nearest[order] == place) & ~np.isin(order, columns)].tolist())
        for place, (columns, size) in enumerate(zip(found, sizes, strict=True))
    ]


def document_similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Equation 3.17, ``a b (1 - |a - b|)``: two terms go together if both weigh much, and about the same."""
    return np.asarray(first * second * (1 - np.abs(first - second)))


def category_similarity(weights: csr_array, columns: Sequence[int], size: int) -> np.ndarray:
    """Equation 3.16, (terms,): the mean of 3.17 over the documents and a category's `size` words.

    `weights` is (documents, terms), by equation 3.18; `columns` are those of the words that occur.
    """
    documents, terms = weights.shape
    sums = np.zeros(terms)
    words = weights[:, np.array(columns, int)].tocsc()
    for start, end in zip(words.indptr[:-1], words.indptr[1:], strict=True):
        beside = weights[words.indices[start:end]]
        own = np.repeat(words.data[start:end], np.diff(beside.indptr))
        sums += np.bincount(beside.indices, document_similarity(beside.data, own), terms)
    return sums / (documents * size)


def keyword_scores(similarities: np.ndarray) -> np.ndarray:
    """Equation 3.19, ``best + (best - second)`` of each row of (terms, categories) similarities."""
    second, best = np.sort(similarities, axis=1)[:, -2:].T
    return np.asarray(best + (best - second))


def relevance_to_categories(
    relevance: csr_array, words: Sequence[CategoryTerms], keywords: int
) -> np.ndarray:
    """Equation 3.21, (documents, categories): the mean relevance value (3.20) of the characteristic words."""
    means = []
    for each in words:
        chosen = each.candidates[:keywords]
        columns = np.array([*each.expanded, *chosen], int)
        means.append(relevance[:, columns].sum(axis=1) / (each.size + len(chosen)))
    return np.column_stack(means)


def best_or_none(values: np.ndarray) -> np.ndarray:
    """Each row's highest column; `UNLABELLED` where there is none, or several are as high."""
    alone = (values == values.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(alone, values.argmax(axis=1), UNLABELLED)


def first_labels(trees: TreeTables, words: Sequence[CategoryTerms], keywords: int) -> np.ndarray:
    """Algorithm 8, line 7: each document's category of highest relevance."""
    return best_or_none(relevance_to_categories(trees.relevance, words, keywords))
