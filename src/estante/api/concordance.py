"""Every occurrence of a term in its context."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from estante.api.search_options import Filters
from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.search.index import Index, with_index

if TYPE_CHECKING:
    from estante.formats.glossary import Concept
    from estante.search.concordance import Collocate, Line, Occurrences

R = TypeVar("R")

COLLOCATES = 20
MAX_CONTEXT = 200


@dataclass(frozen=True, slots=True)
class Concordance:
    """One page of a term's occurrences, with counts over all of them."""

    term: str
    total: int
    documents: int
    #: The forms found, in lower case, and how often; commonest first.
    forms: dict[str, int]
    lines: "tuple[Line, ...]"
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
    """The occurrences of a word or phrase, with its collocates. A `limit` of None gives every line."""
    if skip < 0 or (limit is not None and limit < 0):
        raise EstanteError("The lines to show and to skip cannot be fewer than none.")
    return _with_occurrences(
        collection, term, how, lambda found: _summary(collection, term, found, skip, limit)
    )


def export_concordance(
    collection: Collection, term: str, path: str | PathLike[str], how: Concordancing | None = None
) -> Concordance:
    """Write every line to a CSV, TSV, XLSX or JSON Lines file, and return the counts without the lines."""
    from estante.formats.table_writers import check_table_path, write_table

    def write(found: "Occurrences") -> Concordance:
        rows = (
            (x.id, x.line, x.left.rstrip(), x.match, x.right.lstrip(), x.start, x.end) for x in found.lines()
        )
        write_table(path, ["id", "line", "left", "match", "right", "start", "end"], rows)
        return _summary(collection, term, found, 0, 0)

    check_table_path(path)
    return _with_occurrences(collection, term, how, write)


def _summary(
    collection: Collection, term: str, found: "Occurrences", skip: int, limit: int | None
) -> Concordance:
    from estante.thesaurus.glossary import Glossary

    total = found.forms.total()
    lines = tuple(found.lines(min(skip, total), total if limit is None else min(limit, total)))
    forms = dict(found.forms.most_common())
    return Concordance(
        term,
        total,
        found.documents,
        forms,
        lines,
        tuple(found.collocates(COLLOCATES)),
        Glossary(collection).concept(term),
    )


def _with_occurrences(
    collection: Collection, term: str, how: Concordancing | None, work: "Callable[[Occurrences], R]"
) -> R:
    from estante.search.concordance import ORDERS, Occurrences
    from estante.search.occurrences import MATCHERS, Scope

    settings = how or Concordancing()
    if settings.match not in MATCHERS:
        raise UnknownNameError("way of matching", settings.match, MATCHERS)
    if settings.sort not in ORDERS:
        raise UnknownNameError("order", settings.sort, ORDERS)
    if not 0 <= settings.context <= MAX_CONTEXT:
        raise EstanteError(f"Choose a context of 0 to {MAX_CONTEXT} words, not {settings.context}.")
    allowed = settings.within.allowed(collection) if settings.within else None

    def gather(index: Index) -> R:
        with closing(Occurrences(index, settings.context, settings.sort)) as occurrences:
            if index.tokeniser.tokens(term):
                occurrences.add(MATCHERS[settings.match](Scope(collection, index, allowed), term))
            return work(occurrences)

    return with_index(collection, gather)
