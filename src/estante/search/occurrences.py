"""Finding every occurrence of a term, a shard at a time. No text is read but to match lemmas."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from estante.collection import Collection
from estante.search.reader import Index, Slots
from estante.search.streams import TokenStream, distinct
from estante.text.analyser import Phrase, form_of
from estante.text.numbering import Numbers
from estante.text.words import fold


@dataclass(frozen=True, slots=True)
class ShardOccurrences:
    """A shard's occurrences, in the collection's order."""

    stream: TokenStream
    #: For each: its document's place in the stream, its first word in that document, and its number of words.
    owners: Numbers
    firsts: Numbers
    counts: Numbers


@dataclass(frozen=True, slots=True)
class SearchScope:
    """Where to look: among the documents whose keys are `allowed`, or among all."""

    collection: Collection
    index: Index
    allowed: Set[int] | None = None

    def found(
        self, stream: TokenStream, owners: Numbers, firsts: Numbers, counts: Numbers
    ) -> ShardOccurrences:
        """Those of a shard's occurrences that are in scope, in order."""
        held, documents = distinct(owners)
        keys = stream.keys[held].tolist()
        wanted = keys if self.allowed is None else [key for key in keys if key in self.allowed]
        positions = self.collection.documents.positions_of(wanted)
        ranks = np.array([positions.get(key, -1) for key in keys], np.int64)[documents]
        kept = np.argsort(ranks, kind="stable")[np.count_nonzero(ranks < 0) :]
        return ShardOccurrences(stream, owners[kept], firsts[kept], counts[kept])


def _inflected(index: Index, phrase: Phrase) -> Slots:
    """In a phrase the neighbours tell words apart, and the stem lets genders agree."""
    if len(phrase) > 1:
        return index.slots(phrase)
    word, inflects = form_of(phrase[0]), index.analyser.inflects
    return [frozenset(each for each in index.inflections(phrase[0]) if inflects(word, form_of(each)))]


def _exact(index: Index, phrase: Phrase) -> Slots:
    return [frozenset(index.exact(token)) for token in phrase]


def _indexed(
    choose: Callable[[Index, Phrase], Slots], scope: SearchScope, term: str
) -> Iterator[ShardOccurrences]:
    index = scope.index
    in_each = [choose(view, tuple(view.analyser.tokens(term))) for view in index.views.values()]
    # A document has one language's tokens only, so the languages' slots can be sought at once.
    slots = [frozenset[str]().union(*same) for same in zip(*in_each, strict=True)]
    keys, (first, *others) = set[int]().union(*map(index.perhaps_holding, in_each)), map(index.numbers, slots)
    for _, stream in index.streams(keys if scope.allowed is None else keys & scope.allowed):
        bounds = stream.bounds()
        places = np.flatnonzero(_among(stream.words, first))
        owners = np.searchsorted(bounds, places, "right") - 1
        for step, numbers in enumerate(others, 1):
            following = stream.words.take(places + step, mode="clip")
            goes_on = (places + step < bounds[owners + 1]) & _among(following, numbers)
            places, owners = places[goes_on], owners[goes_on]
        yield scope.found(stream, owners, places - bounds[owners], np.full(len(places), len(slots)))


def _among(words: Numbers, numbers: list[int]) -> NDArray[np.bool_]:
    # For a few numbers this kind compares with each in turn, and is the quicker.
    return np.isin(words, np.array(numbers, words.dtype), kind="sort")


def _by_lemma(scope: SearchScope, term: str) -> Iterator[ShardOccurrences]:
    """The parser's words whose lemma or form is each of the term's words in turn."""
    from estante.language.tokens import parse_texts, token_layer

    collection, index = scope.collection, scope.index
    layer, plain = token_layer(index.language), lru_cache(maxsize=100_000)(fold)
    # The parser splits a term as it split the texts: "do" is two words.
    parsers = [each for each in index.language.each() if each.is_fetched]
    split = [parse_texts(each, [term])["form"].to_pylist() for each in parsers] if " " in term else [[term]]
    readings = {tuple(map(fold, forms)) for forms in split}
    collection.layers.product(layer).build()
    for shard, stream in index.streams(scope.allowed):
        table = collection.layers.table(layer, shard, ["start", "end", "form", "lemma"]).to_pydict()
        names = list(zip(map(plain, table["form"]), map(plain, table["lemma"]), strict=True))
        spans: dict[int, list[tuple[int, int]]] = {}
        starts = ((at, x) for x in readings for at in range(len(names) - len(x) + 1) if x[0] in names[at])
        for at, wanted in sorted(starts):
            last = at + len(wanted) - 1
            whole = all(word in names[at + step] for step, word in enumerate(wanted))
            if whole and table["doc"][at] == table["doc"][last]:
                spans.setdefault(table["doc"][at], []).append((table["start"][at], table["end"][last]))
        owners, rows = {key: owner for owner, key in enumerate(stream.keys.tolist())}, []
        for document in collection.documents.by_keys(filter(owners.__contains__, spans)):
            words = index.analyser.locate(document.text)
            places = dict.fromkeys(words.covering(*span) for span in spans[document.key])
            rows += [(owners[document.key], first, count) for first, count in places if count > 0]
        if rows:
            yield scope.found(stream, *np.array(rows).T)


MATCHERS: dict[str, Callable[[SearchScope, str], Iterator[ShardOccurrences]]] = {
    "inflected": partial(_indexed, _inflected),
    "exact": partial(_indexed, _exact),
    "stem": partial(_indexed, Index.slots),
    "lemma": _by_lemma,
}
