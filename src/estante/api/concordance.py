"""Every occurrence of a term in its context."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from estante.api.filters import Filters, allowed_keys
from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.search.index import with_index
from estante.search.reader import Index
from estante.search.syntax import parse, wanted_text

if TYPE_CHECKING:
    from estante.search.concordance import Collocate, ConcordanceLine
    from estante.thesaurus.model import Concept

    #: Reads the lines while the index is open, and gives those that the result holds.
    _Keep = Callable[[Iterator[ConcordanceLine]], tuple[ConcordanceLine, ...]]

COLLOCATES = 20
MAX_CONTEXT = 200


@dataclass(frozen=True, slots=True)
class Concordance:
    """One page of a term's occurrences, with counts over all of them."""

    term: str
    #: The occurrences on all pages, and the documents that have any.
    total: int
    documents: int
    #: The forms found, in lower case, and how often; commonest first.
    forms: dict[str, int]
    lines: "tuple[ConcordanceLine, ...]"
    collocates: "tuple[Collocate, ...]"
    #: The term's entry in the collection's glossary or ontology.
    glossary: "Concept | None"


@dataclass(frozen=True, slots=True)
class Concordancing:
    """What counts as an occurrence, and how the lines are laid out."""

    #: ``inflected``, ``exact``, ``stem``, or ``lemma``, which needs a parse.
    match: str = "inflected"
    #: ``document``, ``left``, ``right`` or ``match``.
    sort: str = "document"
    #: The words shown on each side.
    context: int = 8
    within: Filters | None = None


def concordance(
    collection: Collection,
    term: str,
    how: Concordancing | None = None,
    *,
    limit: int | None = 100,
    skip: int = 0,
) -> Concordance:
    """The occurrences of a word or phrase, with its collocates. A `limit` of None gives every line.

    Given a query with operators, it finds each word and phrase that the query asks for.
    """
    if skip < 0 or (limit is not None and limit < 0):
        raise EstanteError("search.bad-lines")
    wanted = None if limit is None else skip + limit
    return _concordance(collection, term, how or Concordancing(), slice(skip, wanted), tuple)


def export_concordance(
    collection: Collection, term: str, path: str | PathLike[str], how: Concordancing | None = None
) -> Concordance:
    """Write every line to a CSV, TSV, XLSX or JSON Lines file, and return the counts without the lines."""
    from estante.formats.table_writers import check_table_path, write_table

    def write(lines: "Iterator[ConcordanceLine]") -> tuple[()]:
        rows = (
            (x.id, x.line, x.left.rstrip(), x.match, x.right.lstrip(), x.start, x.end, x.page) for x in lines
        )
        write_table(path, ["id", "line", "left", "match", "right", "start", "end", "page"], rows)
        return ()

    check_table_path(path)
    return _concordance(collection, term, how or Concordancing(), slice(0, None), write)


def _concordance(
    collection: Collection, term: str, how: Concordancing, page: slice, keep: "_Keep"
) -> Concordance:
    from estante.search.concordance import ORDERS, Occurrences
    from estante.search.occurrences import MATCHERS, SearchScope
    from estante.thesaurus.glossary.store import Glossary

    if how.match not in MATCHERS:
        raise UnknownNameError("unknown.matching", how.match, MATCHERS)
    if how.sort not in ORDERS:
        raise UnknownNameError("unknown.order", how.sort, ORDERS)
    if not 0 <= how.context <= MAX_CONTEXT:
        raise EstanteError("search.bad-context", most=MAX_CONTEXT, context=how.context)
    allowed, asked = allowed_keys(collection, how.within), wanted_text(parse(term)) or term

    def gather(index: Index) -> Concordance:
        scope = SearchScope(collection, index, allowed)
        found = Occurrences(scope, how.sort, page.stop)
        for shard in MATCHERS[how.match](scope, term) if index.analyser.tokens(term) else ():
            found.add(shard)
        lines = keep(found.lines(how.context, page.start))
        collocates, concept = tuple(found.collocates(COLLOCATES)), Glossary(collection).concept(asked)
        return Concordance(term, found.total, found.documents, found.forms(), lines, collocates, concept)

    return with_index(collection, gather)
