"""All of a search's results: by pages, with their copies folded, counted, or as a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

from estante.api.filters import Filters
from estante.api.hits import Hit, Ranking, SearchResults, last_rank
from estante.api.search import Expansion, rank_documents, rank_filtered, rank_similar
from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.text import StrPath, shorten
from estante.progress import track
from estante.search.folding import fold_copies
from estante.search.snippets import one_line

if TYPE_CHECKING:
    from estante.api.facets import Facet

_COLUMNS = ("rank", "id", "score", "category", "snippet", "page", "passage")
#: The documents that a table reads at a time, and the most characters of a passage in it.
_BATCH, _PASSAGE_CHARACTERS = 200, 2000
#: The most signs that a passage takes in at each end.
_SIGNS = 4

#: Ranks so many of the best documents, or with None all.
_Ranker = Callable[[int | None], Ranking]


class ResultList:
    """A search's results. Get it from `list_results`, and use it while the collection is open.

    Its length is the number of results, which is less than `total` where copies are folded.
    """

    def __init__(self, collection: Collection, rank: _Ranker, within: Filters, folds: bool) -> None:
        self._collection, self._rank, self._within, self._folds = collection, rank, within, folds

    def __len__(self) -> int:
        return len(self._results)

    @property
    def total(self) -> int:
        """The documents found, copies included."""
        return self._whole.matches.total

    def page(self, limit: int = 10, skip: int = 0) -> SearchResults:
        """A stretch of the results."""
        last = last_rank(skip, limit)
        if not self._groups:
            return self._rank(last).results(self._collection, skip)
        shown = dict(islice(self._results.items(), skip, last))
        hits = self._whole.hits(self._collection, shown, skip + 1)
        counted = (replace(hit, copies=len(x)) for hit, x in zip(hits, shown.values(), strict=False))
        return replace(self._whole.of(counted), folded=self.total - len(self))

    def copies(self, document_id: str, limit: int = 10, skip: int = 0) -> SearchResults:
        """A stretch of the documents that are folded into one result, best first."""
        if (keys := self._results.get(self._collection.documents[document_id].key)) is None:
            raise EstanteError("results.no-result", id=document_id)
        hits = self._whole.hits(self._collection, keys[skip : last_rank(skip, limit)], skip + 1)
        return SearchResults(len(keys), tuple(hits))

    def facets(self, columns: str | Sequence[str] = (), top: int = 10) -> "list[Facet]":
        """The documents found, counted by category, by the columns that divide them, and by name.

        Names are counted once they have been tagged. `columns` are counted first, whatever they hold, and
        may end in a unit as in `tabulate`. Each facet has its `top` values, or all of its periods or ranges.
        """
        from estante.api.facets import count_facets

        asked = [columns] if isinstance(columns, str) else columns
        return count_facets(self._collection, self._whole.matches.best.keys(), self._within, asked, top)

    def write(self, path: StrPath | None, limit: int | None = None, skip: int = 0) -> int:
        """Write every result, or a stretch, as XLSX, CSV, TSV or JSONL; with None, print CSV.

        A row has rank, id, score, category, snippet, page and passage, and then the document's columns. A
        folded copy follows its result, with its rank, and its id in ``copy_of``. Returns the rows written.
        """
        from estante.formats.grid import distinct_names
        from estante.formats.output import check_outside
        from estante.formats.table_writers import check_table_path, write_table

        check_table_path(path)
        check_outside(path)
        last = None if limit is None else last_rank(skip, limit)
        places = {
            key: (rank, first)
            for rank, (first, copies) in enumerate(islice(self._results.items(), skip, last), skip + 1)
            for key in (first, *copies)
        }
        flags = ["by_meaning"] * bool(self._whole.matches.nearest) + ["copy_of"] * self._folds
        own = self._collection.documents.metadata_keys()
        write_table(path, distinct_names([*_COLUMNS, *flags, *own]), self._rows(places, flags, own))
        return len(places)

    def _rows(
        self, places: dict[int, tuple[int, int]], flags: Sequence[str], own: Sequence[str]
    ) -> Iterator[list[Any]]:
        """`places` has each document's rank, and the key of the result that it is or is folded into."""
        documents, keys = self._collection.documents, list(places)
        with track("results.writing", len(keys)) as advance:
            for start in range(0, len(keys), _BATCH):
                batch = documents.by_keys(keys[start : start + _BATCH])
                firsts = documents.ids_of({places[each.key][1] for each in batch})
                for each, hit in zip(batch, self._whole.hits_in(self._collection, batch), strict=True):
                    rank, first = places[each.key]
                    copy_of = None if first == each.key else firsts.get(first)
                    flagged = {"by_meaning": hit.by_meaning, "copy_of": copy_of}
                    row = [rank, hit.id, hit.score, hit.category, hit.snippet.text, hit.page]
                    row += [_passage(hit, each.text), *map(flagged.get, flags)]
                    yield [*row, *map(each.metadata.get, own)]
                advance(len(batch))

    @cached_property
    def _whole(self) -> Ranking:
        return self._rank(None)

    @cached_property
    def _groups(self) -> dict[int, int]:
        if not self._folds:
            return {}
        from estante.text.duplicate_groups import StoredDuplicates

        return StoredDuplicates(self._collection).read().by_key()

    @cached_property
    def _results(self) -> dict[int, list[int]]:
        return fold_copies(self._whole.matches.best, self._groups)


def list_results(
    collection: Collection,
    query: str,
    *,
    expand: bool | Expansion = False,
    semantic: bool | str = False,
    rank: str = "bm25",
    within: Filters | None = None,
    fold: bool = False,
) -> ResultList:
    """Everything that `search_collection` finds, to be paged, counted or written out.

    With `fold`, each group of `find_duplicates` is one result: the best of its documents that were found.
    With no query, the filter `entity` gives all the documents that mention that name.
    """
    if within is not None and within.entity and not query.strip():
        return ResultList(collection, partial(rank_filtered, collection, within), within, fold)
    ranked = partial(
        rank_documents, collection, query, expand=expand, semantic=semantic, rank=rank, within=within
    )

    return ResultList(collection, ranked, Filters() if within is None else within, fold)


def list_similar(collection: Collection, document_id: str, within: Filters, fold: bool) -> ResultList:
    """The same for `similar_documents`."""
    return ResultList(collection, partial(rank_similar, collection, document_id, within), within, fold)


def query_matches(collection: Collection, query: str, text: str, *, expand: bool) -> list[tuple[int, int]]:
    """Where a query's words and phrases stand in one of the collection's texts, in order."""
    ranking = rank_documents(collection, query, expand=expand, limit=1)
    return ranking.markers[ranking.language.codes([text])[0]].spans(text)


def _passage(hit: Hit, text: str) -> str:
    """With the signs that touch its first and last words: "-5" and "3%" mean little without them."""
    if hit.passage is None:
        return ""
    start, end = hit.passage.start, hit.passage.end
    before = takewhile(_is_sign, reversed(text[max(0, start - _SIGNS) : start]))
    after = takewhile(_is_sign, text[end : end + _SIGNS])
    passage = text[start - len(list(before)) : end + len(list(after))]
    return shorten(one_line(passage), _PASSAGE_CHARACTERS)


def _is_sign(character: str) -> bool:
    return not (character.isalnum() or character.isspace())
