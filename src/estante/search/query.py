"""Reading a query. Every string is one: what is not an operator is text."""

import re
from dataclasses import dataclass

from estante.text.analyser import Analyser, Phrase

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
