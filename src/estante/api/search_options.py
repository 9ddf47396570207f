"""What narrows a search and what widens it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.collection import Collection
from estante.progress import log

if TYPE_CHECKING:
    from estante.search.expansion import Expander
    from estante.search.ranking import Ranker


@dataclass(frozen=True, slots=True)
class Filters:
    """The documents to look in. A document must pass every filter that is given."""

    category: str | None = None
    #: A value for each field of the metadata, or a list of values of which any will do.
    where: Mapping[str, Any] = field(default_factory=dict)
    #: A name that the document mentions, in any of its variants. Names are tagged on first use.
    entity: str | None = None

    def __bool__(self) -> bool:
        return self.category is not None or bool(self.where) or self.entity is not None

    def allowed(self, collection: Collection) -> set[int] | None:
        """The keys of the documents that pass; None when there is no filter."""
        if not self:
            return None
        from estante.collection.filters import in_category, with_metadata

        passing = [with_metadata(collection, name, value) for name, value in self.where.items()]
        if self.category is not None:
            passing.append(in_category(collection, self.category))
        if self.entity is not None:
            from estante.api.entities import documents_mentioning

            passing.append(set(documents_mentioning(collection, self.entity)))
            if not passing[-1]:
                log.warning(
                    "No name was found written as %r. `estante entities list` shows them.", self.entity
                )
        return set.intersection(*passing)


@dataclass(frozen=True, slots=True)
class Expansion:
    """Where the terms added to a query may come from."""

    #: The types of link to follow. The terms that the best results suggest count as ``related``.
    links: Sequence[str] = ("synonym", "narrower", "related")
    #: The user's own synonyms: a TeP, MyThes or two-column file.
    synonyms: str | PathLike[str] | None = None

    @contextmanager
    def expander(self, collection: Collection, ranker: "Ranker") -> "Iterator[Expander]":
        """Open the collection's sources of links. A thesaurus is used as it was last built."""
        from estante.api.thesaurus import stored_thesaurus
        from estante.search.expansion import Expander
        from estante.search.links import synonym_links, thesaurus_links
        from estante.thesaurus.judging.store import Judgements

        sources = {}
        if self.synonyms is not None:
            from estante.thesaurus.synonym_files import read_synonyms

            sources["synonyms"] = synonym_links(read_synonyms(self.synonyms), ranker.index.analyser)
        links = [self.links] if isinstance(self.links, str) else self.links
        thesaurus = stored_thesaurus(collection)
        with nullcontext() if thesaurus is None else thesaurus:
            if thesaurus is not None:
                sources["thesaurus"] = thesaurus_links(thesaurus)
            expander = Expander(
                ranker, collection.documents, sources, links, Judgements(collection.database).vetoed()
            )
            if not sources and "related" not in links:
                log.warning(
                    "There are no such links to follow. Build a thesaurus, or name a file of synonyms."
                )
            yield expander
