"""A query as an index reads it: what ranks, which documents match, and where the matches lie."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

from estante.progress import warn
from estante.search.matching import NUMBER, Matcher, holding
from estante.search.patterns import Pattern, Slots
from estante.search.reader import Index
from estante.search.syntax import (
    Either,
    Group,
    Near,
    Node,
    Term,
    has_star,
    may_have_operators,
    parse,
    terms,
    wanted_text,
)
from estante.text.analyser import Analyser, LocatedTokens, Phrase, form_of, stem_of

#: The most words in a term that is looked up.
LONGEST_TERM = 6
#: Of a number in two pieces, as "8.666/93", one of so many digits is also sought alone.
TELLING_DIGITS = 4
_LONGER_NUMBER = re.compile(r"[0-9][-./,0-9]{2}")
_IGNORED_OPERATOR = re.compile(r" (AND|NOT) ")


@dataclass(frozen=True, slots=True)
class Query:
    """A query as one language of an index reads it. Documents are named by their keys."""

    #: The tokens to rank by: all but the excluded, in order, with repeats and stop words.
    words: Phrase
    #: The tokens that each prefix stands for. A group ranks as one word.
    groups: tuple[frozenset[str], ...] = ()
    #: For each number in several pieces, the documents that have it. It ranks as one term.
    phrases: tuple[Set[int], ...] = ()
    #: Exactly the documents that match, in any language. If None, they are those that have any of the
    #: `words`, `groups` or `phrases`, less those in `without`.
    only: Set[int] | None = None
    without: Set[int] = frozenset()
    #: The words and phrases that are shut out.
    excluded: tuple[Phrase, ...] = ()
    #: What to mark in a document.
    marked: tuple[Pattern, ...] = ()

    def spans(self, words: LocatedTokens) -> list[tuple[int, int, int]]:
        """Each match's first word, its number of words, and its pattern's place in `marked`; in order."""
        present = set(words.tokens)

        def find(slots: Slots) -> list[int]:
            return [] if any(map(present.isdisjoint, slots)) else words.find(slots)

        found = ((number, step) for number, each in enumerate(self.marked) for step in each.spans(find))
        return sorted({(first, count, number) for number, step in found for first, count in step})


def query_terms(query: Query, analyser: Analyser) -> list[Phrase]:
    """The words and runs of words that may be terms: those that neither start nor end with a stop word."""
    words, is_stop = query.words, analyser.is_stop
    runs = (
        words[start : end + 1]
        for start in range(len(words))
        for end in range(start, min(start + LONGEST_TERM, len(words)))
        if not is_stop(words[start]) and not is_stop(words[end])
    )
    return list(dict.fromkeys(runs))


def read_plain(text: str, index: Index) -> dict[str, Query]:
    """A batch's query: words with no operators, which rank and need not be marked."""
    if _LONGER_NUMBER.search(text):
        return read_query(text, index, operators=False)
    queries = {code: Query(tuple(view.analyser.tokens(text))) for code, view in index.views.items()}
    return _without_foreign_stops(queries, index) if len(queries) > 1 else queries


def read_query(text: str, index: Index, *, operators: bool = True) -> dict[str, Query]:
    """The query as each of the index's languages reads it. Without `operators` it is plain words."""
    if operators and may_have_operators(text):
        tree = parse(text)
    else:
        tree = Group(whole := (Term(text.replace("*", " ")),), wanted=whole)
    if operators and (ignored := _IGNORED_OPERATOR.search(text)) and not (tree.required or tree.excluded):
        warn("query.not-an-operator", word=ignored[1])
    matcher, optional = Matcher(index), set(tree.optional)
    exact = tree.required or (tree.excluded and not optional)
    only = matcher.documents(tree) if exact else None
    without = matcher.any_of(tree.excluded) if tree.excluded else frozenset[int]()
    loose, numbers = _numbers(" ".join(map(wanted_text, tree.optional)), matcher)
    phrases = tuple(holding(index, matcher.pattern(number)) for number in numbers)
    strict = [leaf for node in tree.wanted if node not in optional for leaf in _leaves(node)]
    ranked = wanted_text(tree) if strict else loose
    queries = {}
    for code, view in index.views.items():
        tokens = view.analyser.tokens
        words, prefixes = _words(ranked, view.analyser)
        starts = {prefix: view.vocabulary.starting(prefix) for prefix in prefixes}
        own, own_prefixes = _words(loose, view.analyser) if strict else (words, prefixes)
        marked = [
            *(_one(x, frozenset(view.inflections(x))) for x in dict.fromkeys(view.analyser.content(own))),
            *(_one(x, starts[x]) for x in dict.fromkeys(own_prefixes)),
            *(
                matcher.pattern(leaf, tuple(tokens(wanted_text(leaf))))
                for leaf in dict.fromkeys([*strict, *numbers])
            ),
        ]
        excluded = tuple(tuple(tokens(x.text)) for x in terms(tree, excluded=True))
        queries[code] = Query(words, tuple(starts.values()), phrases, only, without, excluded, tuple(marked))
    return _without_foreign_stops(queries, index) if len(queries) > 1 else queries


def patterns(node: Node, matcher: Matcher) -> list[Pattern]:
    """What a node asks for: its terms, and its chains of terms near one another."""
    return [matcher.pattern(leaf) for leaf in dict.fromkeys(_leaves(node))]


def _leaves(node: Node) -> Iterator[Term | Near]:
    match node:
        case Either(children) | Group(wanted=children):
            for child in children:
                yield from _leaves(child)
        case _:
            yield node


def _one(token: str, found: frozenset[str]) -> Pattern:
    return Pattern((token,), (((found,),),))


def _words(text: str, analyser: Analyser) -> tuple[Phrase, Phrase]:
    """A text's whole words, and those that end in a star."""
    if "*" not in text:
        return tuple(analyser.tokens(text)), ()
    words, prefixes = [], []
    for chunk in text.split():
        tokens = analyser.tokens(chunk)
        prefixes += [tokens.pop()] if tokens and has_star(chunk) else []
        words += tokens
    return tuple(words), tuple(prefixes)


def _numbers(text: str, matcher: Matcher) -> tuple[str, list[Term]]:
    """The numbers that the query or the collection has in pieces; and the text less their small pieces."""
    found: list[Term] = []

    def kept(number: re.Match[str]) -> str:
        pieces = matcher.pieces(number[0])
        if len(pieces) > 1 or any(len(slots) > 1 for slots in matcher.pattern(Term(number[0])).steps[0]):
            found.append(Term(number[0]))
        if len(pieces) == 1 or " " in number[0]:
            return number[0]
        return " ".join(x for x in pieces if len(pieces) == 2 and len(x) >= TELLING_DIGITS)

    return NUMBER.sub(kept, text) if _LONGER_NUMBER.search(text) else text, list(dict.fromkeys(found))


def _without_foreign_stops(queries: dict[str, Query], index: Index) -> dict[str, Query]:
    """The query is taken to be in the language whose documents have its words most.

    That language's stop words are dropped in all: "eleição de prefeito" does not find "Rio de Janeiro" in an
    English text.
    """
    stops = {code: view.analyser.stop_forms for code, view in index.views.items()}
    anywhere = index.stop_forms()
    held = {
        code: sum(index.frequencies(stem_of(x) for x in query.words if form_of(x) not in anywhere).values())
        for code, query in queries.items()
    }
    if held[home := max(held, key=held.__getitem__)]:
        for code in queries.keys() - {home}:
            query = queries[code]
            words = tuple(word for word in query.words if form_of(word) not in stops[home])
            dropped = {(word,) for word in query.words} - {(word,) for word in words}
            marked = query.marked if query.only else tuple(x for x in query.marked if x.words not in dropped)
            queries[code] = replace(query, words=words, marked=marked)
    return queries
