"""Each document's most telling terms: its index terms, drawn from the curated thesaurus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estante.collection import Collection
from estante.progress import track
from estante.text.analyser import analyser_for
from estante.text.numbering import number_tokens
from estante.text.sparse import summed
from estante.thesaurus.matching import Matches, label_matcher
from estante.thesaurus.model import Term
from estante.thesaurus.reader import Thesaurus


@dataclass(frozen=True, slots=True)
class IndexTerm:
    """A term that tells what a document is about."""

    label: str
    #: Its occurrences in the document under any of its labels, outside longer terms.
    count: int
    #: Scores compare only within one document.
    score: float


@dataclass(frozen=True, slots=True)
class DocumentTerms:
    """A document's id and its index terms, the most telling first."""

    id: str
    terms: tuple[IndexTerm, ...]


def index_documents(collection: Collection, thesaurus: Thesaurus, top: int) -> Iterator[DocumentTerms]:
    """Every document's `top` terms, in the collection's order.

    score = (1 + log count) · log(1 + documents / documents with the term) · log(2 + typicality).
    A term whose words are all in a better one is passed over.
    """
    terms, labels = _descriptors(thesaurus)
    rows, counts = _counts(collection, labels, len(terms), thesaurus.language)
    holding = np.bincount(counts.indices, minlength=len(terms)).clip(1)
    weights = np.log1p(len(rows) / holding) * np.log(2 + np.maximum([term.typicality for term in terms], 0))
    analyser = analyser_for(thesaurus.language)
    stems = [set(analyser.term_key(term.label).split()) for term in terms]
    for document_id, key in collection.documents.ids():
        start, end = counts.indptr[rows[key] : rows[key] + 2] if key in rows else (0, 0)
        found, count = counts.indices[start:end], counts.data[start:end]
        scores = (1 + np.log(count)) * weights[found]
        chosen: list[int] = []
        for at in np.lexsort((found, -scores)).tolist():
            if len(chosen) == top:
                break
            if not any(stems[found[at]] <= stems[found[better]] for better in chosen):
                chosen.append(at)
        listed = (
            IndexTerm(terms[found[at]].label, int(count[at]), round(float(scores[at]), 3)) for at in chosen
        )
        yield DocumentTerms(document_id, tuple(listed))


def _descriptors(thesaurus: Thesaurus) -> tuple[list[Term], dict[str, int]]:
    """The terms to index by, and the one that each label stands for. Of synonyms, the most typical does."""
    terms: list[Term] = []
    labels: dict[str, int] = {}
    # The text still has the label that a renamed term was built with.
    built = {term.key: [term.label] for term in thesaurus.uncurated().terms()}
    for entry in sorted(thesaurus.entries(), key=lambda entry: -entry.term.typicality):
        if entry.term.label not in labels:
            labels[entry.term.label] = len(terms)
            terms.append(entry.term)
        synonyms = (link.label for link in entry.links if link.stated == "synonym")
        for label in (*built.get(entry.term.key, ()), *entry.alternatives, *synonyms):
            labels.setdefault(label, labels[entry.term.label])
    return terms, labels


def _counts(
    collection: Collection, labels: dict[str, int], size: int, language: str
) -> tuple[dict[int, int], sparse.csr_array]:
    """The row of each document's key, and (documents, terms): the occurrences outside longer terms."""
    matcher, term_of = label_matcher(list(labels), language), np.array(list(labels.values()), np.int64)
    keys: list[int] = []
    parts = [sparse.csr_array((0, size), dtype=np.float32)]
    with track("thesaurus.indexing", len(collection.documents)) as advance:
        for shard in collection.documents.shards():
            if documents := collection.documents.texts(shard.number):
                found = matcher.find(number_tokens([text for _, text, _ in documents], language))
                kept = _outermost(found)
                cells = found.text[kept], term_of[found.phrase[kept]]
                parts.append(summed(np.ones(len(kept)), *cells, (len(documents), size)))
                keys += [key for key, _, _ in documents]
                advance(len(documents))
    return {key: row for row, key in enumerate(keys)}, sparse.vstack(parts, format="csr")


def _outermost(found: Matches) -> np.ndarray:
    """The matches that lie within no other. Of two on the same words, the earlier phrase is kept."""
    order = np.lexsort((found.phrase, -found.last, found.first))
    reached = np.maximum.accumulate(np.append(-1, found.last[order]))[:-1]
    return np.asarray(order[found.last[order] > reached])
