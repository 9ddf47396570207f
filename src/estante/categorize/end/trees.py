"""A bounded sample of the collection's trees, as sparse tables and rewritten texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.sparse import csr_array

from estante.collection import Batch, Collection
from estante.discourse.layer import discourse_layer
from estante.discourse.modes import rewrite
from estante.discourse.relevance import mention_terms, relevance_values, weights
from estante.discourse.structure import structures
from estante.errors import EstanteError
from estante.language.models import Language
from estante.text.analyser import analyser_for
from estante.text.sampling import Sample

#: The CPU seconds of reading the trees of a million characters.
COST = 0.6


@dataclass(frozen=True, slots=True)
class TreeTables:
    """What the bootstrapping needs of some documents' trees."""

    #: Each term's column, by its `term_key`; and the commonest spelling of each column's term.
    columns: Mapping[str, int]
    spellings: Sequence[str]
    #: Documents by terms: the relevance value (equation 3.20) and the weight (3.18).
    relevance: csr_array
    weights: csr_array


@dataclass(frozen=True, slots=True)
class _Document:
    key: int
    terms: list[str]
    #: For each term, its relevance value and its weight.
    values: np.ndarray
    texts: list[str]


def read_trees(
    collection: Collection, language: Language, sample: Sample, modes: Sequence[int]
) -> tuple[TreeTables, dict[int, list[str]]]:
    """The sample's trees, and its texts in each of these modes. What was never parsed is parsed now."""
    if not sample.texts:
        raise EstanteError("categorize.no-words")
    read, layer = partial(_read, language.code, modes, np.array(sample.keys)), discourse_layer(language)
    found: dict[int, _Document] = {}
    spellings: Counter[tuple[str, str]] = Counter()
    for documents, spelt in collection.layers.map(read, layer, doing="categorize.reading-trees", cost=COST):
        found |= {document.key: document for document in documents}
        spellings.update(spelt)
    ordered = [found[key] for key in sample.keys]
    texts = {mode: [document.texts[place] for document in ordered] for place, mode in enumerate(modes)}
    return _trees(ordered, spellings), texts


@lru_cache(maxsize=200_000)
def _key(term: str, language: str) -> str:
    return analyser_for(language).term_key(term)


def _read(
    language: str, modes: Sequence[int], chosen: np.ndarray, batch: Batch
) -> tuple[list[_Document], Counter[tuple[str, str]]]:
    (table,) = batch.tables.values()
    documents, spellings = [], Counter[str]()
    rows = zip(batch.keys, batch.texts, structures(table), np.isin(batch.keys, chosen), strict=True)
    for key, text, structure, wanted in rows:
        if wanted:
            spelt = mention_terms(structure)
            spellings.update(term for terms in spelt for term in terms)
            keys = [{found for term in terms if (found := _key(term, language))} for terms in spelt]
            relevance, weight = relevance_values(structure, keys), weights(structure, keys)
            terms = sorted(relevance)
            values = np.array([[relevance[term] for term in terms], [weight[term] for term in terms]])
            texts = [rewrite(structure, text, mode) for mode in modes]
            documents.append(_Document(key, terms, values, texts))
    return documents, Counter({(_key(term, language), term): count for term, count in spellings.items()})


def _trees(documents: Sequence[_Document], spellings: Counter[tuple[str, str]]) -> TreeTables:
    commonest = dict(sorted(spellings, key=lambda pair: (spellings[pair], pair)))
    terms = sorted(commonest)
    columns = {term: column for column, term in enumerate(terms)}
    indices = np.array([columns[term] for document in documents for term in document.terms], np.int64)
    starts = np.cumsum([0, *(len(document.terms) for document in documents)])
    values = np.hstack([np.zeros((2, 0)), *(document.values for document in documents)])
    relevance, weight = (csr_array((row, indices, starts), (len(documents), len(terms))) for row in values)
    return TreeTables(columns, [commonest[term] for term in terms], relevance, weight)
