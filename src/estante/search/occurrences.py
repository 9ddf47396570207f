"""Finding every occurrence of a term, a shard at a time. No text is read but to match lemmas."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from estante.collection import Collection
from estante.search.matching import Choose, Matcher, candidates, holding, inflected
from estante.search.patterns import Pattern
from estante.search.query import patterns
from estante.search.reader import Index
from estante.search.streams import TokenStream, distinct
from estante.search.syntax import Term, parse, wanted_text
from estante.search.vocabulary import Vocabulary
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


def _indexed(choose: Choose, scope: SearchScope, term: str) -> Iterator[ShardOccurrences]:
    index, numbers = scope.index, cache(scope.index.numbers)
    sought = _sought(term, Matcher(index, choose), index)
    keys = set[int]().union(*(candidates(pattern, index.perhaps_holding) for pattern in sought))
    for _, stream in index.streams(keys if scope.allowed is None else keys & scope.allowed):
        found = [np.array(stream.find(pattern, numbers)) for pattern in sought]
        yield scope.found(stream, *found[0] if len(found) == 1 else np.unique(np.hstack(found), axis=1))


def _sought(term: str, matcher: Matcher, index: Index) -> list[Pattern]:
    """Words side by side are a phrase. Of a query, each word or phrase that it asks for is sought."""
    tree, analyser = parse(term), index.analyser
    if not tree.required:
        whole = matcher.pattern(Term(wanted_text(tree) or term))
        if not tree.excluded or holding(index, whole):
            return [_at_once(whole)]
    bare = set(tree.optional)
    telling = (x for x in tree.wanted if x not in bare or analyser.content(analyser.tokens(wanted_text(x))))
    return [_at_once(pattern) for node in telling for pattern in patterns(node, matcher)]


def _at_once(pattern: Pattern) -> Pattern:
    """A word's tokens in all the languages as one slot, which is the quickest to scan for."""
    if pattern.distances or any(len(slots) > 1 for slots in pattern.steps[0]):
        return pattern
    return Pattern((), (((frozenset[str]().union(*(slots[0] for slots in pattern.steps[0])),),),))


def _by_lemma(scope: SearchScope, term: str) -> Iterator[ShardOccurrences]:
    """The parser's words whose lemma or form is each of the term's words in turn."""
    from estante.language.tokens import parse_texts, token_layer

    collection, index = scope.collection, scope.index
    term = wanted_text(parse(term)) or term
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
    "inflected": partial(_indexed, inflected),
    "exact": partial(_indexed, Vocabulary.exact),
    "stem": partial(_indexed, lambda vocabulary, token: vocabulary.loose(token)),
    "lemma": _by_lemma,
}
