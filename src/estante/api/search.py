"""Searching a collection. Its index is made on first use, and follows the documents from then on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.api.filters import Filters, allowed_keys
from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.messages import Message
from estante.progress import track, warn
from estante.search.bm25 import Matches
from estante.search.index import with_index
from estante.search.query import Query, read_query
from estante.search.ranking import Ranker, best_of
from estante.search.reader import Index
from estante.search.snippets import Snippet, snippet
from estante.text.analyser import Phrase, form_of

if TYPE_CHECKING:
    from estante.search.expansion import AddedTerm, Expander

    #: The terms that joined a query in each language.
    _Added = dict[str, dict[Phrase, AddedTerm]]

#: The words of a document by which others like it are sought.
SIMILAR_TERMS = 25
RANKINGS = ("bm25", "vr")


@dataclass(frozen=True, slots=True)
class Expansion:
    """Where the terms added to a query may come from."""

    #: Among ``synonym``, ``narrower``, ``broader`` and ``related``, which takes in the best results' terms.
    links: Sequence[str] = ("synonym", "narrower", "related")
    #: The user's own synonyms: a TeP, MyThes or two-column file.
    synonyms: str | PathLike[str] | None = None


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
        queries = read_query(query, index)
        with _matcher(collection, index, allowed, expand, rank) as match:
            matches, added = match(queries, page.stop)
        terms: dict[str, dict[Phrase, float]] = {}
        new: dict[str, AddedTerm] = {}
        for code, parsed in queries.items():
            analyser = index.views[code].analyser
            words = [(word,) for word in analyser.content(parsed.words)]
            terms[code] = {phrase: each.weight for phrase, each in added[code].items()}
            terms[code] |= dict.fromkeys([*(x.words for x in parsed.marked if x.words), *words], 1.0)
            own = set(map(analyser.key, words))
            new |= {x.term: x for phrase, x in added[code].items() if analyser.key(phrase) not in own}
        hits = _hits(collection, index, matches, terms, page)
        notice = _why_none(queries[index.language.code], index, allowed is not None)
        heaviest_first = tuple(sorted(new.values(), key=lambda each: -each.weight))
        return SearchResults(matches.total, hits, heaviest_first, None if matches.total else notice)

    return with_index(collection, search)


def similar_documents(
    collection: Collection, document_id: str, *, within: Filters | None = None, limit: int = 10, skip: int = 0
) -> SearchResults:
    """Find more documents like one of the collection's, in its language, by its most characteristic words."""
    from estante.search.expansion import AddedTerm, characteristic_words

    document = collection.documents[document_id]
    page, allowed = _page(skip, limit), allowed_keys(collection, within)

    def search(index: Index) -> SearchResults:
        view = index.view_of(document.text)
        ranker = Ranker(view, allowed, barred={document.key})
        words = characteristic_words(view, [(document.text, 1.0)])[:SIMILAR_TERMS]
        terms: dict[Phrase, float] = {(token,): score / words[0][1] for token, score in words}
        matches = ranker.match(Query(()), terms, page.stop)
        added = tuple(AddedTerm(form_of(token), weight, "document") for (token,), weight in terms.items())
        notice = None if matches.total else Message("search.nothing-alike", id=document_id)
        hits = _hits(collection, index, matches, {view.analyser.language: terms}, page)
        return SearchResults(matches.total, hits, added, notice)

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
        matcher, run = _matcher(collection, index, allowed, expand, rank), {}
        with matcher as match, track("search.searching", len(queries)) as advance:
            for name, text in queries.items():
                run[name] = match(read_query(text, index, operators=False), _page(0, limit).stop)[0].best
                advance(1)
        return run

    run = with_index(collection, search)
    ids = collection.documents.ids_of(sorted({key for best in run.values() for key in best}))
    return {name: [(ids[key], x) for key, x in best.items() if key in ids] for name, best in run.items()}


@contextmanager
def _matcher(
    collection: Collection, index: Index, allowed: set[int] | None, expand: bool | Expansion, rank: str
) -> "Iterator[Callable[[Mapping[str, Query], int], tuple[Matches, _Added]]]":
    """A function from a query in each language, and a count, to its best matches and the added terms."""
    if rank not in RANKINGS:
        raise UnknownNameError("unknown.ranking", rank, RANKINGS)
    rankers = {code: Ranker(view, allowed) for code, view in index.views.items()}

    def match(queries: Mapping[str, Query], count: int) -> "tuple[Matches, _Added]":
        best = 0.0
        if len(expanders) > 1:
            plain = (rankers[code].postings(query, {}, exact_first=False) for code, query in queries.items())
            best = max(best_of(plain, index, 1).best.values(), default=0.0)
        added = {code: expanders[code].expand(x, best) if expanders else {} for code, x in queries.items()}
        weights = {code: {phrase: x.weight for phrase, x in own.items()} for code, own in added.items()}
        postings = (rankers[code].postings(query, weights[code]) for code, query in queries.items())
        if rank == "bm25":
            return best_of(postings, index, count), added
        from estante.api.discourse import stored_discourse
        from estante.search.relevance import by_relevance, term_weights

        terms: dict[str, float] = {}
        for code, query in queries.items():
            terms |= term_weights(query, weights[code], index.views[code].analyser)
        matches = best_of(postings, index, index.documents)
        return by_relevance(collection, stored_discourse(collection), index, matches, terms, count), added

    expansion = Expansion() if expand is True else expand
    with ExitStack() as opened:
        expanders = _expanders(collection, rankers, expansion, opened) if expansion else {}
        yield match


def _page(skip: int, limit: int) -> slice:
    if skip < 0 or limit < 1:
        raise EstanteError("search.bad-page")
    return slice(skip, skip + limit)


def _hits(
    collection: Collection,
    index: Index,
    matches: Matches,
    terms: Mapping[str, Mapping[Phrase, float]],
    page: slice,
) -> tuple[Hit, ...]:
    scores = dict(list(matches.best.items())[page])
    documents = collection.documents.by_keys(scores)
    labels = collection.labels.of([document.id for document in documents])
    marked = {
        view: [(view.slots(x), weight * Ranker(view).idf(x)) for x, weight in terms.get(code, {}).items()]
        for code, view in index.views.items()
    }
    hits = []
    for rank, document in enumerate(documents, page.start + 1):
        view = index.view_of(document.text)
        passage, cited = snippet(view.analyser.locate(document.text), marked[view])
        category = labels[document.id].category if document.id in labels else None
        hits.append(Hit(rank, document.id, scores[document.key], passage, category, document.metadata, cited))
    return tuple(hits)


def _why_none(query: Query, index: Index, filtered: bool) -> Message:
    stops = frozenset[str]().union(*(view.analyser.stop_forms for view in index.views.values()))
    if not stops.issuperset(map(form_of, query.words)) or query.marked:
        return Message("search.no-filtered-match" if filtered else "search.no-match")
    if query.words:
        return Message("search.only-stop-words")
    return Message("search.no-match" if query.excluded else "search.no-words")


def _expanders(
    collection: Collection, rankers: Mapping[str, Ranker], expansion: Expansion, opened: ExitStack
) -> "dict[str, Expander]":
    """Open the collection's sources of links. The thesaurus, as last built, serves the main language."""
    from estante.api.synonyms import rejected_pairs
    from estante.api.thesaurus import stored_thesaurus
    from estante.search.expansion import Expander, Links, synonym_links, thesaurus_links

    sources: dict[str, list[Links]] = {code: [] for code in rankers}
    if expansion.synonyms is not None:
        from estante.thesaurus.synonym_files import read_synonyms

        synonyms = read_synonyms(expansion.synonyms)
        for code, ranker in rankers.items():
            sources[code].append(synonym_links(synonyms, ranker.index.analyser))
    if (thesaurus := stored_thesaurus(collection)) is not None:
        sources[next(iter(rankers))].append(thesaurus_links(opened.enter_context(thesaurus)))
    links = [expansion.links] if isinstance(expansion.links, str) else expansion.links
    vetoed = list(rejected_pairs(collection))
    expanders = {
        code: Expander(x, collection.documents, sources[code], links, vetoed) for code, x in rankers.items()
    }
    if not any(sources.values()) and "related" not in links:
        warn("search.no-links")
    return expanders
