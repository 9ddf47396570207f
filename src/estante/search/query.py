"""Reading a query. Every string is one: what is not an operator is text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from estante.search.reader import Index
from estante.text.analyser import Analyser, Phrase, form_of, stem_of

#: The most words in a term that is looked up.
LONGEST_TERM = 6

# A sign is an operator only at the start of a word, and a quotation mark only when it has a pair.
_PART = re.compile(
    r"""(?:(?<!\S)(?P<sign>[+-])(?![+-]))?
        (?: ["“”„«](?P<phrase>[^"“”„«»]*)["“”»] | (?P<word>["“”„«»]?[^\s"“”„«»]+) )""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Query:
    """A query's words as tokens."""

    #: All but the excluded, in order, stop words too.
    words: Phrase
    #: The phrases and words that a document must have, and must not have.
    required: tuple[Phrase, ...] = ()
    excluded: tuple[Phrase, ...] = ()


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


def plain_query(text: str, analyser: Analyser) -> Query:
    """A query with no operators."""
    return Query(tuple(analyser.tokens(text)))


def in_each_language(text: str, index: Index, read: Callable[[str, Analyser], Query]) -> dict[str, Query]:
    """The query as each of the index's languages reads it.

    It is taken to be in the language whose documents have its words most, and that language's stop words
    are dropped in all: "eleição de prefeito" does not find "Rio de Janeiro" in an English text.
    """
    queries = {code: read(text, view.analyser) for code, view in index.views.items()}
    if len(queries) == 1:
        return queries
    stops = {code: view.analyser.stop_forms for code, view in index.views.items()}
    anywhere = frozenset[str]().union(*stops.values())
    held = {
        code: sum(index.frequencies(stem_of(x) for x in query.words if form_of(x) not in anywhere).values())
        for code, query in queries.items()
    }
    if held[home := max(held, key=held.__getitem__)]:
        for code in queries.keys() - {home}:
            words = tuple(word for word in queries[code].words if form_of(word) not in stops[home])
            queries[code] = replace(queries[code], words=words)
    return queries


def parse_query(text: str, analyser: Analyser) -> Query:
    """Read ``"a phrase"``, ``+required`` and ``-excluded``. After a sign, ``guarda-chuva`` is a phrase."""
    words: list[str] = []
    required: dict[Phrase, None] = {}
    excluded: dict[Phrase, None] = {}
    for part in _PART.finditer(text):
        if not (tokens := tuple(analyser.tokens(part["phrase"] or part["word"] or ""))):
            continue
        if part["sign"] == "-":
            excluded[tokens] = None
            continue
        words += tokens
        if part["sign"] or part["phrase"]:
            required[tokens] = None
    return Query(tuple(words), tuple(required), tuple(excluded))
