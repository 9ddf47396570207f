"""Indexing documents with the terms of their collection's thesaurus."""

from collections.abc import Iterable

from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.table_writers import write_table
from estante.formats.text import StrPath
from estante.thesaurus.indexing import DocumentTerms, index_documents


def document_terms(collection: Collection, top: int = 10, method: str | None = None) -> list[DocumentTerms]:
    """Each document's `top` most telling terms, in the collection's order.

    They are the thesaurus's terms as people left them: a deleted one is not used, and merged terms and
    synonyms count as one. The thesaurus is built first if it is missing or stale.
    """
    if top < 1:
        raise EstanteError("thesaurus.bad-term-count", top=top)
    with open_thesaurus(collection, method) as thesaurus:
        return list(index_documents(collection, thesaurus, top))


def write_document_terms(path: StrPath | None, documents: Iterable[DocumentTerms]) -> None:
    """Write the columns id and terms as .csv, .tsv, .xlsx or .jsonl, or print them if there is no `path`.

    A document has one row, with ``; `` between its terms.
    """
    rows = ((document.id, "; ".join(term.label for term in document.terms)) for document in documents)
    write_table(path, ["id", "terms"], rows)
