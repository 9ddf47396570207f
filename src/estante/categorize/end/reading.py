"""A bounded sample of the collection's trees, as sparse tables and rewritten texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
from estante.text.sampling import draw_sample
from estante.text.words import has_words

#: The CPU seconds of reading the trees of a million characters.
COST = 0.6


@dataclass(frozen=True, slots=True)
class Trees:
    """What the bootstrapping needs of some documents' trees."""

    #: Each term's column, by its `term_key`; and the commonest spelling of each column's term.
    columns: Mapping[str, int]
    spellings: Sequence[str]
    #: Documents by terms: the relevance value (equation 3.20) and the weight (3.18).
    relevance: csr_array
    weights: csr_array


@dataclass(frozen=True, slots=True)
class Reading:
    """The sample, in an order that depends on the texts alone."""

    #: The row of each document that has one; repeated texts share a row.
    rows: Mapping[int, int]
    trees: Trees
    #: The rows' texts in each of the modes asked for.
    texts: Mapping[int, Sequence[str]]


@dataclass(frozen=True, slots=True)
class _Document:
    key: int
    terms: list[str]
    #: For each term, its relevance value and its weight.
    values: np.ndarray
    texts: list[str]


def read_sample(
    collection: Collection, language: Language, modes: Sequence[int], first: Sequence[int] = ()
) -> Reading:
    """Read the sample's trees, parsing what was never parsed. The documents `first` are taken first."""
    sample = draw_sample(collection, first)
    if not any(map(has_words, sample.texts)):
        raise EstanteError("The documents have no words to sort by. Check that --text-column names the text.")
    rows = sample.rows
    chosen = _one_for_each_row(collection, rows)
    read = partial(_read, language.code, modes, np.array(chosen))
    found: dict[int, _Document] = {}
    spellings: Counter[tuple[str, str]] = Counter()
    for documents, spelt in collection.layers.map(
        read, discourse_layer(language), doing="Reading the trees", cost=COST
    ):
        found |= {document.key: document for document in documents}
        spellings.update(spelt)
    ordered = [found[key] for key in chosen]
    texts = {mode: [document.texts[place] for document in ordered] for place, mode in enumerate(modes)}
    return Reading(rows, _trees(ordered, spellings), texts)


def _one_for_each_row(collection: Collection, rows: Mapping[int, int]) -> list[int]:
    """Texts that differ only in case or spacing share a row and may parse apart, so the least is taken."""
    sharing = defaultdict(list)
    for key, row in rows.items():
        sharing[row].append(key)
    return [
        min(collection.documents.by_keys(keys), key=lambda each: each.text).key if keys[1:] else keys[0]
        for _, keys in sorted(sharing.items())
    ]


@lru_cache(maxsize=200_000)
def _key(term: str, language: str) -> str:
    return analyser_for(language).term_key(term)


def _read(
    language: str, modes: Sequence[int], chosen: np.ndarray, batch: Batch
) -> tuple[list[_Document], Counter[tuple[str, str]]]:
    (table,) = batch.tables.values()
    documents, spellings = [], Counter[str]()
    for key, text, structure, wanted in zip(
        batch.keys, batch.texts, structures(table), np.isin(batch.keys, chosen), strict=True
    ):
        if wanted:
            spelt = mention_terms(structure)
            spellings.update(term for terms in spelt for term in terms)
            keys = [{found for term in terms if (found := _key(term, language))} for terms in spelt]
            relevance, weight = relevance_values(structure, keys), weights(structure, keys)
            terms = sorted(relevance)
            values = np.array([[relevance[term] for term in terms], [weight[term] for term in terms]])
            documents.append(
                _Document(key, terms, values, [rewrite(structure, text, mode) for mode in modes])
            )
    return documents, Counter({(_key(term, language), term): count for term, count in spellings.items()})


def _trees(documents: Sequence[_Document], spellings: Counter[tuple[str, str]]) -> Trees:
    commonest = dict(sorted(spellings, key=lambda pair: (spellings[pair], pair)))
    terms = sorted(commonest)
    columns = {term: column for column, term in enumerate(terms)}
    indices = _numbers(columns[term] for document in documents for term in document.terms)
    starts = np.append(0, _numbers(len(document.terms) for document in documents).cumsum())
    values = np.hstack([np.zeros((2, 0)), *(document.values for document in documents)])
    relevance, weight = (csr_array((row, indices, starts), (len(documents), len(terms))) for row in values)
    return Trees(columns, [commonest[term] for term in terms], relevance, weight)


def _numbers(values: Iterable[int]) -> np.ndarray:
    return np.fromiter(values, np.int64)
