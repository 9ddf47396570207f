"""What a scheme says of each category, as text and then as features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.categories import Category, describe, excluded_text, is_catch_all
from estante.categorize.categories.vocabulary import any_of
from estante.categorize.default.inputs import embed
from estante.categorize.parameters import SeedParameters
from estante.text.algebra import unit
from estante.text.bags import Bags, read_bags
from estante.text.features import Embeddings, FeatureSpace
from estante.text.identification import language_by_vocabulary
from estante.text.sparse import scaled, unit_rows
from estante.text.vectors import aligned_languages


class DescriptionParts(NamedTuple):
    """One category's texts, which are weighed apart so that a long one does not drown a short one."""

    name: str
    ancestors: str
    definition: str
    exclusions: str


_PARTS = len(DescriptionParts._fields)
#: A scheme most of whose words are this common in the documents' language is surely in it.
_COMMON_RANK = 10_000


@dataclass(frozen=True, slots=True)
class Descriptions:
    """The categories in a `FeatureSpace`. Each distinct word of the scheme is a *keyword*."""

    #: Categories by dimensions, by terms and by keywords.
    vectors: np.ndarray
    terms: csr_array
    keywords: csr_array
    #: For each keyword: its term and its vector.
    keyword_terms: np.ndarray
    keyword_vectors: np.ndarray


def description_parts(category: Category, scheme: Sequence[Category]) -> DescriptionParts:
    """A leaf inherits what is said of its ancestors. A catch-all goes by its parent's name."""
    above = [
        x for x in scheme if x.name in category.parents and x.levels == category.parents[: len(x.levels)]
    ]
    name = _without_exclusions(category.name)
    if is_catch_all(category):
        rest = re.sub(any_of("catch-all", "catch-all-start", "catch-all-end"), "", name)
        name = _joined(*category.parents[-1:], rest.strip())
    inherited = (text for each in above for text in (*each.words, each.definition))
    return DescriptionParts(
        name,
        _joined(*map(_without_exclusions, category.parents), *inherited),
        _joined(*category.words, category.definition),
        _joined(*map(excluded_text, [category, *above])),
    )


def read_descriptions(parts: Sequence[DescriptionParts], main: str) -> tuple[Bags, Embeddings]:
    """Every part of every category as a small text, in the documents' `main` language or in its own."""
    texts = [text for each in parts for text in each]
    bags = read_bags(texts, main, every_word=True)
    embeddings = embed(bags, main)
    if 2 * np.count_nonzero((embeddings.ranks >= 0) & (embeddings.ranks < _COMMON_RANK)) < len(bags.words):
        code = language_by_vocabulary(list(bags.words))
        if code and code != main and {code, main} <= {*aligned_languages()}:
            bags = read_bags(texts, code, every_word=True)
            embeddings = embed(bags, code)
    return bags, embeddings


def encoder_text(category: Category) -> str:
    """What a sentence encoder reads of a category."""
    path = " > ".join(category.parents) if category.parents and is_catch_all(category) else category.path
    return _joined(", ".join([path, *category.words]), category.definition)


def featurise(bags: Bags, embeddings: Embeddings, space: FeatureSpace, p: SeedParameters) -> Descriptions:
    """``name + ancestor_weight ancestors + definition_weight definition - exclusion_weight exclusions``.

    Each part has length 1. A term of n among C categories weighs ``sqrt(log((C + 1) / n) / log(C + 1))``,
    so the wording that all definitions share counts for nothing.
    """
    found, count = space.features(bags, embeddings), len(bags) // _PARTS
    terms, words = ([x[part::_PARTS].sign() for part in range(_PARTS)] for x in (found.terms, found.counts))
    holders = np.maximum((terms[0] + terms[1] + terms[2]).sign().sum(axis=0), 1)
    specificity = np.sqrt(np.append(np.log((count + 1) / holders) / np.log(count + 1), 1))
    rarity = np.where(bags.content, embeddings.rarity(space.parameters.half_rank), p.function_word_weight)
    words = [scaled(part, columns=specificity[found.word_terms] * rarity) for part in words]

    def combined(parts: Sequence[Any]) -> Any:
        weights = 1, p.ancestor_weight, p.definition_weight, -p.exclusion_weight
        return sum(weight * part for weight, part in zip(weights, parts, strict=True))

    def capped(part: csr_array) -> csr_array:
        return scaled(part, 1 / np.maximum(part.sum(axis=1) / p.max_keywords**0.5, 1))

    return Descriptions(
        unit(combined([unit(part @ embeddings.vectors) for part in words])),
        combined([unit_rows(scaled(part, columns=(specificity * space.idf)[:-1])) for part in terms]),
        combined([capped(unit_rows(part)) for part in words]),
        found.word_terms,
        embeddings.vectors,
    )


def _without_exclusions(name: str) -> str:
    return describe(name, "definition").definition


def _joined(*texts: str) -> str:
    return ". ".join(filter(None, texts))
