"""Searching a collection. Its index is made on first use, and follows the documents from then on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from estante.api.filters import Filters, allowed_keys
from estante.api.hits import Ranking, SearchResults, last_rank
from estante.collection import Collection
from estante.errors import UnknownNameError
from estante.messages import Message
from estante.progress import track, warn
from estante.search.index import with_index
from estante.search.marking import Marker
from estante.search.matches import Matches
from estante.search.query import Query, read_plain, read_query
from estante.search.ranking import Ranker
from estante.search.reader import Index
from estante.search.searcher import Searcher
from estante.text.analyser import form_of

if TYPE_CHECKING:
    from estante.search.expansion import AddedTerm, Expander
    from estante.search.searcher import Added
    from estante.search.semantic import SemanticRanker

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


def search_collection(
    collection: Collection,
    query: str,
    *,
    expand: bool | Expansion = False,
    semantic: bool | str = False,
    rank: str = "bm25",
    within: Filters | None = None,
    limit: int = 10,
    skip: int = 0,
) -> SearchResults:
    """Find the documents for a query, best first.

    Words are optional and match in any inflection; ``"a phrase"`` and ``+word`` are required, and ``-word``
    excludes. `rank` is ``bm25``, which weighs meaning too, or ``vr`` for relevance in the discourse trees,
    which needs a parse. `expand` adds related terms. `semantic`, which is True or an encoder's name and needs
    the extra [neural], also finds documents that have none of the words, in either language. `within`
    filters, and `limit` and `skip` choose the page.
    """
    ranking = rank_documents(
        collection, query, last_rank(skip, limit), expand=expand, semantic=semantic, rank=rank, within=within
    )
    return ranking.results(collection, skip)


def rank_documents(
    collection: Collection,
    query: str,
    limit: int | None = None,
    *,
    expand: bool | Expansion = False,
    semantic: bool | str = False,
    rank: str = "bm25",
    within: Filters | None = None,
) -> Ranking:
    """The ranking behind `search_collection`: of the `limit` best documents, or of all that are found."""
    from estante.search.spelling import suggestions

    allowed = allowed_keys(collection, within)

    def search(index: Index) -> Ranking:
        queries = read_query(query, index)
        with _searcher(collection, index, allowed, expand, semantic) as searcher:
            matches, added = _ranked(collection, searcher, rank, query, queries, limit or index.documents)
        new: dict[str, AddedTerm] = {}
        for code, terms in added.items():
            key = index.views[code].analyser.key
            own = {key((word,)) for word in queries[code].words}
            new |= {each.term: each for phrase, each in terms.items() if key(phrase) not in own}
        heaviest_first = tuple(sorted(new.values(), key=lambda each: -each.weight))
        notice = None if matches.total else _why_none(queries, index, allowed is not None)
        markers = _markers(index, queries, added)
        return Ranking(matches, index.language, markers, heaviest_first, notice, suggestions(query, index))

    return with_index(collection, search)


def similar_documents(
    collection: Collection, document_id: str, *, within: Filters | None = None, limit: int = 10, skip: int = 0
) -> SearchResults:
    """Find more documents like one of the collection's, in its language, by its most characteristic words."""
    return rank_similar(collection, document_id, within, last_rank(skip, limit)).results(collection, skip)


def rank_similar(
    collection: Collection, document_id: str, within: Filters | None, limit: int | None
) -> Ranking:
    """The ranking behind `similar_documents`: of the `limit` best documents, or of all that are found."""
    from estante.search.expansion import AddedTerm, characteristic_words

    document, allowed = collection.documents[document_id], allowed_keys(collection, within)

    def search(index: Index) -> Ranking:
        view = index.view_of(document.text)
        words = characteristic_words(view, [(document.text, 1.0)])[:SIMILAR_TERMS]
        terms: dict[tuple[str, ...], AddedTerm] = {
            (x,): AddedTerm(form_of(x), score / words[0][1], "document") for x, score in words
        }
        code = view.analyser.language
        queries, added = {code: Query((), without=frozenset([document.key]))}, {code: terms}
        matches = Searcher(index, allowed).matches("", queries, added, limit or index.documents)
        notice = None if matches.total else Message("search.nothing-alike", id=document_id)
        return Ranking(matches, index.language, _markers(index, queries, added), (*terms.values(),), notice)

    return with_index(collection, search)


def rank_filtered(collection: Collection, within: Filters, limit: int | None) -> Ranking:
    """With no query: the `limit` oldest of the documents that pass the filters, or all of them."""
    keys = sorted(allowed_keys(collection, within) or ())
    matches = Matches(len(keys), dict.fromkeys(keys[:limit], 0.0))

    def search(index: Index) -> Ranking:
        return Ranking(matches, index.language, _markers(index, read_query("", index), {}))

    return with_index(collection, search)


def run_queries(
    collection: Collection,
    queries: Mapping[str, str],
    *,
    expand: bool | Expansion = False,
    semantic: bool | str = False,
    rank: str = "bm25",
    within: Filters | None = None,
    limit: int = 1000,
) -> dict[str, list[tuple[str, float]]]:
    """The ids and scores of each query's best documents. Queries are plain text, with no operators."""
    last, allowed = last_rank(0, limit), allowed_keys(collection, within)

    def search(index: Index) -> dict[str, list[tuple[str, float]]]:
        opened, run = _searcher(collection, index, allowed, expand, semantic), {}
        with opened as searcher, track("search.searching", len(queries)) as advance:
            for name, text in queries.items():
                read = read_plain(text, index)
                run[name] = _ranked(collection, searcher, rank, text, read, last)[0].best
                advance(1)
        # Each id is on a page of its own in the collection's file, so those that were read are kept.
        ids: dict[int, str] = index.memo.setdefault("ids", {})
        if missing := {key for best in run.values() for key in best if key not in ids}:
            ids |= collection.documents.ids_of(sorted(missing))
        return {name: [(ids[key], x) for key, x in best.items() if key in ids] for name, best in run.items()}

    return with_index(collection, search)


@contextmanager
def _searcher(
    collection: Collection,
    index: Index,
    allowed: set[int] | None,
    expand: bool | Expansion,
    semantic: bool | str,
) -> Iterator[Searcher]:
    expansion = Expansion() if expand is True else expand
    with ExitStack() as opened:
        expanders = _expanders(collection, index, expansion, opened) if expansion else {}
        yield Searcher(
            index, allowed, expanders, _semantic(collection, index, semantic) if semantic else None
        )


def _ranked(
    collection: Collection, searcher: Searcher, rank: str, text: str, queries: Mapping[str, Query], count: int
) -> "tuple[Matches, Added]":
    """The `count` best matches of a query in each language, and the terms that were added to it."""
    if rank not in RANKINGS:
        raise UnknownNameError("unknown.ranking", rank, RANKINGS)
    index, added = searcher.index, searcher.expand(queries)
    if rank == "bm25":
        return searcher.matches(text, queries, added, count), added
    from estante.api.discourse import stored_discourse
    from estante.search.relevance import by_relevance, term_weights

    terms: dict[str, float] = {}
    for code, query in queries.items():
        weights = {phrase: each.weight for phrase, each in added.get(code, {}).items()}
        terms |= term_weights(query, weights, index.views[code].analyser)
    matches = searcher.matches(text, queries, added, index.documents)
    return by_relevance(collection, stored_discourse(collection), index, matches, terms, count), added


def _markers(index: Index, queries: Mapping[str, Query], added: "Added") -> dict[str, Marker]:
    return {
        code: Marker(index.views[code], query, {x: y.weight for x, y in added.get(code, {}).items()})
        for code, query in queries.items()
    }


def _why_none(queries: Mapping[str, Query], index: Index, filtered: bool) -> Message:
    query = max(queries.values(), key=lambda each: len(each.words))
    stops = index.stop_forms()
    if not stops.issuperset(map(form_of, query.words)) or query.marked or query.excluded:
        return Message("search.no-filtered-match" if filtered else "search.no-match")
    return Message("search.only-stop-words" if query.words else "search.no-words")


def _semantic(collection: Collection, index: Index, semantic: bool | str) -> "SemanticRanker":
    """The encoder's ranker, whose vectors stay in memory as long as the index does."""
    from estante.api.languages import in_language
    from estante.search.encodings import passage_layer
    from estante.search.semantic import SemanticRanker
    from estante.text.encoder import DEFAULT_ENCODER

    encoder = semantic if isinstance(semantic, str) else DEFAULT_ENCODER
    version = passage_layer(encoder).version
    if index.memo.get("semantic", [None])[0] != version:
        languages = {code: in_language(collection, code) for code in index.language.others}
        index.memo["semantic"] = version, SemanticRanker(collection, encoder, languages)
    ranker: SemanticRanker = index.memo["semantic"][1]
    return ranker


def _expanders(
    collection: Collection, index: Index, expansion: Expansion, opened: ExitStack
) -> "dict[str, Expander]":
    """Open the collection's sources of links. The thesaurus, as last built, serves the main language."""
    from estante.api.synonyms import rejected_pairs
    from estante.api.thesaurus import stored_thesaurus
    from estante.search.expansion import Expander, Links, synonym_links, thesaurus_links

    rankers = {code: Ranker(view) for code, view in index.views.items()}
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
