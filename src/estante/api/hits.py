"""What a search gives: its ranking, and a page of hits with their snippets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from estante.collection import Collection
from estante.collection.documents import StoredDocument
from estante.errors import EstanteError
from estante.language.models import Language
from estante.messages import Message
from estante.search.marking import Marker
from estante.search.matches import Matches
from estante.search.snippets import HitPassage, Snippet

if TYPE_CHECKING:
    from estante.search.expansion import AddedTerm


@dataclass(frozen=True, slots=True)
class Hit:
    """A document that was found. `rank` counts from 1 through all pages; scores compare within one query."""

    rank: int
    id: str
    score: float
    snippet: Snippet
    category: str | None
    metadata: Mapping[str, Any]
    #: The snippet's page in the document, from 1; None unless the document has several.
    page: int | None = None
    #: Where the snippet is in the document's text, to open it there; None when no query chose it.
    passage: HitPassage | None = None
    #: Whether it has no word of the query, and was found by `semantic` alone.
    by_meaning: bool = False
    #: How many more of the documents found are copies of it, and are folded into it.
    copies: int = 0


@dataclass(frozen=True, slots=True)
class SearchResults:
    """One page of results."""

    #: The documents found, on all pages.
    total: int
    hits: tuple[Hit, ...]
    #: What expansion added, or the words by which similar documents were sought; heaviest first.
    added: "tuple[AddedTerm, ...]" = ()
    #: Why there are no hits, in a sentence for the user.
    notice: Message | None = None
    #: The query with near spellings, which the collection has, in place of words that it lacks.
    suggestions: tuple[str, ...] = ()
    #: How many of the `total` have no word of the query, and were found by `semantic` alone.
    by_meaning: int = 0
    #: How many of the `total` are folded into another result, and so are on no page.
    folded: int = 0


@dataclass(frozen=True, slots=True)
class Ranking:
    """A query's documents in order, by their keys. No text is read until `hits` asks for some."""

    matches: Matches
    language: Language
    markers: Mapping[str, Marker]
    added: "tuple[AddedTerm, ...]" = ()
    notice: Message | None = None
    suggestions: tuple[str, ...] = ()

    def hits(self, collection: Collection, keys: Iterable[int], first_rank: int = 1) -> Iterator[Hit]:
        """Some of `matches.best`, with their snippets, ranked from `first_rank`."""
        return self.hits_in(collection, collection.documents.by_keys(keys), first_rank)

    def hits_in(
        self, collection: Collection, documents: Sequence[StoredDocument], first_rank: int = 1
    ) -> Iterator[Hit]:
        """The same, of documents that have been read."""
        matches, labels = self.matches, collection.labels.of([document.id for document in documents])
        codes = self.language.codes([document.text for document in documents])
        for rank, (each, code) in enumerate(zip(documents, codes, strict=True), first_rank):
            snippet, passage, page = self.markers[code].excerpts(each.text, matches.nearest.get(each.key))
            category = labels[each.id].category if each.id in labels else None
            score, by_meaning = matches.best[each.key], each.key in matches.by_meaning
            yield Hit(rank, each.id, score, snippet, category, each.metadata, page, passage, by_meaning)

    def results(self, collection: Collection, skip: int = 0) -> SearchResults:
        """All of `matches.best` but the first `skip`."""
        return self.of(self.hits(collection, list(self.matches.best)[skip:], skip + 1))

    def of(self, hits: Iterable[Hit]) -> SearchResults:
        """A page that has these hits."""
        total, related = self.matches.total, len(self.matches.by_meaning)
        return SearchResults(total, tuple(hits), self.added, self.notice, self.suggestions, related)


def last_rank(skip: int, limit: int) -> int:
    """The rank at which a page ends."""
    if skip < 0 or limit < 1:
        raise EstanteError("search.bad-page")
    return skip + limit
