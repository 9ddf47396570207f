"""What narrows a search and what widens it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.collection import Collection
from estante.progress import warn

if TYPE_CHECKING:
    from estante.search.expansion import Expander
    from estante.search.ranking import Ranker


@dataclass(frozen=True, slots=True)
class Filters:
    """The documents to look in. A document must pass every filter that is given."""

    #: The category that it was sorted into, corrections included.
    category: str | None = None
    #: A value for each field of the metadata, or a list of values of which any will do.
    where: Mapping[str, Any] = field(default_factory=dict)
    #: A name that the document mentions, in any of its variants. Names are tagged on first use.
    entity: str | None = None

    def __bool__(self) -> bool:
        return self.category is not None or bool(self.where) or self.entity is not None


@dataclass(frozen=True, slots=True)
class Expansion:
    """Where the terms added to a query may come from."""

    #: Among ``synonym``, ``narrower``, ``broader`` and ``related``, which takes in the best results' terms.
    links: Sequence[str] = ("synonym", "narrower", "related")
    #: The user's own synonyms: a TeP, MyThes or two-column file.
    synonyms: str | PathLike[str] | None = None


def allowed_keys(collection: Collection, within: Filters | None) -> set[int] | None:
    """The keys of the documents that pass the filters; None when there is no filter."""
    if not within:
        return None
    from estante.collection.filters import in_category, with_metadata

    passing = [with_metadata(collection, name, value) for name, value in within.where.items()]
    if within.category is not None:
        passing.append(in_category(collection, within.category))
    if within.entity is not None:
        from estante.api.entities import documents_mentioning

        passing.append(set(documents_mentioning(collection, within.entity)))
        if not passing[-1]:
            warn("search.unknown-entity", name=within.entity)
    return set.intersection(*passing)


@contextmanager
def open_expander(collection: Collection, ranker: "Ranker", expansion: Expansion) -> "Iterator[Expander]":
    """Open the collection's sources of links. A thesaurus is used as it was last built."""
    from estante.api.thesaurus import stored_thesaurus
    from estante.search.expansion import Expander
    from estante.search.links import synonym_links, thesaurus_links
    from estante.thesaurus.judging.store import Judgements

    sources = {}
    if expansion.synonyms is not None:
        from estante.thesaurus.synonym_files import read_synonyms

        sources["synonyms"] = synonym_links(read_synonyms(expansion.synonyms), ranker.index.analyser)
    links = [expansion.links] if isinstance(expansion.links, str) else expansion.links
    thesaurus = stored_thesaurus(collection)
    with nullcontext() if thesaurus is None else thesaurus:
        if thesaurus is not None:
            sources["thesaurus"] = thesaurus_links(thesaurus)
        vetoed = Judgements(collection.database).vetoed()
        expander = Expander(ranker, collection.documents, sources, links, vetoed)
        if not sources and "related" not in links:
            warn("search.no-links")
        yield expander
