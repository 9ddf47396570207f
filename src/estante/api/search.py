"""Searching a collection. Its index is made on first use, and follows the documents from then on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.messages import Message
from estante.progress import track, warn
from estante.search.bm25 import Matches
from estante.search.index import with_index
from estante.search.query import Query, parse_query
from estante.search.ranking import Ranker
from estante.search.reader import Index
from estante.search.snippets import Snippet, snippet
from estante.text.analyser import Phrase, form_of

if TYPE_CHECKING:
    from estante.search.expansion import AddedTerm, Expander

#: The words of a document by which others like it are sought.
SIMILAR_TERMS = 25
RANKINGS = ("bm25", "vr")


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


def search_collection(
    collection: Collection,
    query: str,
    *,
    expand: bool | Expansion = False,
    rank: str = "bm25",
    within: Filters | None = None,
    limit: int = 10,
    skip: int = 0,
) -> SearchResults:
    """Find the documents for a query, best first. Any string is a query.

    Words are optional and match in any inflection; ``"a phrase"`` and ``+word`` are required, and ``-word``
    excludes. `rank` is ``bm25``, or ``vr`` for relevance in the discourse trees, which needs a parse.
    `expand` adds related terms, `within` filters, and `limit` and `skip` choose the page.
    """
    page, allowed = _page(skip, limit), allowed_keys(collection, within)

    def search(index: Index) -> SearchResults:
        ranker, parsed = Ranker(index, allowed), parse_query(query, index.analyser)
        with _matcher(collection, ranker, expand, rank) as match:
            matches, added = match(parsed, page.stop)
        words = index.analyser.content(parsed.words)
        terms = {phrase: each.weight for phrase, each in added.items()}
        terms |= dict.fromkeys([*parsed.required, *((word,) for word in words)], 1.0)
        hits = _hits(collection, ranker, matches, terms, page)
        notice = _why_none(parsed, words, allowed is not None) if not matches.total else None
        own = {index.analyser.key([word]) for word in words}
        new = tuple(each for phrase, each in added.items() if index.analyser.key(phrase) not in own)
        return SearchResults(matches.total, hits, new, notice)

    return with_index(collection, search)


def similar_documents(
    collection: Collection, document_id: str, *, within: Filters | None = None, limit: int = 10, skip: int = 0
) -> SearchResults:
    """Find more documents like one of the collection's, by the words that most characterise it."""
    from estante.search.expansion import AddedTerm, characteristic_words

    document = collection.documents[document_id]
    page, allowed = _page(skip, limit), allowed_keys(collection, within)

    def search(index: Index) -> SearchResults:
        ranker = Ranker(index, allowed, barred={document.key})
        words = characteristic_words(index, [(document.text, 1.0)])[:SIMILAR_TERMS]
        terms: dict[Phrase, float] = {(token,): score / words[0][1] for token, score in words}
        matches = ranker.match(Query(()), terms, page.stop)
        added = tuple(AddedTerm(form_of(token), weight, "document") for (token,), weight in terms.items())
        notice = None if matches.total else Message("search.nothing-alike", id=document_id)
        return SearchResults(matches.total, _hits(collection, ranker, matches, terms, page), added, notice)

    return with_index(collection, search)


def run_queries(
    collection: Collection,
    queries: Mapping[str, str],
    *,
    expand: bool | Expansion = False,
    rank: str = "bm25",
    within: Filters | None = None,
    limit: int = 1000,
) -> dict[str, list[tuple[str, float]]]:
    """The ids and scores of each query's best documents. Queries are plain text, with no operators."""
    allowed = allowed_keys(collection, within)

    def search(index: Index) -> dict[str, dict[int, float]]:
        matcher, run = _matcher(collection, Ranker(index, allowed), expand, rank), {}
        with matcher as match, track("search.searching", len(queries)) as advance:
            for name, text in queries.items():
                run[name] = match(Query(tuple(index.analyser.tokens(text))), _page(0, limit).stop)[0].best
                advance(1)
        return run

    run = with_index(collection, search)
    ids = collection.documents.ids_of(sorted({key for best in run.values() for key in best}))
    return {name: [(ids[key], x) for key, x in best.items() if key in ids] for name, best in run.items()}


@contextmanager
def _matcher(
    collection: Collection, ranker: Ranker, expand: bool | Expansion, rank: str
) -> "Iterator[Callable[[Query, int], tuple[Matches, dict[Phrase, AddedTerm]]]]":
    """A function from a query and a count to its best matches and the terms that were added."""
    if rank not in RANKINGS:
        raise UnknownNameError("unknown.ranking", rank, RANKINGS)

    def match(query: Query, count: int) -> "tuple[Matches, dict[Phrase, AddedTerm]]":
        added = expander.expand(query) if expander else {}
        weights = {phrase: each.weight for phrase, each in added.items()}
        if rank == "bm25":
            return ranker.match(query, weights, count), added
        from estante.api.discourse import stored_discourse
        from estante.search.relevance import by_relevance

        return by_relevance(collection, stored_discourse(collection), ranker, query, weights, count), added

    expansion = Expansion() if expand is True else expand
    with ExitStack() as opened:
        expander = _expander(collection, ranker, expansion, opened) if expansion else None
        yield match


def _page(skip: int, limit: int) -> slice:
    if skip < 0 or limit < 1:
        raise EstanteError("search.bad-page")
    return slice(skip, skip + limit)


def _hits(
    collection: Collection, ranker: Ranker, matches: Matches, terms: Mapping[Phrase, float], page: slice
) -> tuple[Hit, ...]:
    index = ranker.index
    scores = dict(list(matches.best.items())[page])
    documents = collection.documents.by_keys(scores)
    labels = collection.labels.of([document.id for document in documents])
    marked = [(index.slots(phrase), weight * ranker.idf(phrase)) for phrase, weight in terms.items()]
    hits = []
    for rank, document in enumerate(documents, page.start + 1):
        passage, cited = snippet(index.analyser.locate(document.text), marked)
        category = labels[document.id].category if document.id in labels else None
        hits.append(Hit(rank, document.id, scores[document.key], passage, category, document.metadata, cited))
    return tuple(hits)


def _why_none(query: Query, words: list[str], filtered: bool) -> Message:
    if words or query.required:
        return Message("search.no-filtered-match" if filtered else "search.no-match")
    if query.words:
        return Message("search.only-stop-words")
    return Message("search.only-exclusions" if query.excluded else "search.no-words")


def _expander(collection: Collection, ranker: Ranker, expansion: Expansion, opened: ExitStack) -> "Expander":
    """Open the collection's sources of links. A thesaurus is used as it was last built."""
    from estante.api.thesaurus import stored_thesaurus
    from estante.search.expansion import Expander, synonym_links, thesaurus_links
    from estante.thesaurus.judging.store import Judgements

    sources = []
    if expansion.synonyms is not None:
        from estante.thesaurus.synonym_files import read_synonyms

        sources.append(synonym_links(read_synonyms(expansion.synonyms), ranker.index.analyser))
    if (thesaurus := stored_thesaurus(collection)) is not None:
        sources.append(thesaurus_links(opened.enter_context(thesaurus)))
    links = [expansion.links] if isinstance(expansion.links, str) else expansion.links
    vetoed = Judgements(collection.database).vetoed()
    expander = Expander(ranker, collection.documents, sources, links, vetoed)
    if not sources and "related" not in links:
        warn("search.no-links")
    return expander
