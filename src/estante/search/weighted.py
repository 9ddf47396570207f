"""A query as the scorers take it: each word's postings and weights."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple


class Postings(NamedTuple):
    """The documents that have a token, with its packed counts in each and its weight in the query."""

    weight: float
    keys: Sequence[int]
    codes: Sequence[int]


@dataclass(frozen=True, eq=False)
class WeightedTerm:
    """A word of a query, in all the forms that it finds."""

    forms: Mapping[str, Postings]
    #: Those of the forms that are the word as it was typed.
    typed: Sequence[str]
    #: Its weight in a passage, and its share of the query's meaning (empty if it has none).
    weight: float
    vector: Sequence[float]
    #: What the vectorised scorer has made of the postings, for the next query that has the word.
    arrays: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def size(self) -> int:
        return sum(len(postings.keys) for postings in self.forms.values())

    @cached_property
    def typed_size(self) -> int:
        return sum(len(self.forms[token].keys) for token in self.typed)


@dataclass(frozen=True, slots=True)
class WeightedQuery:
    """All that goes into a query's scores."""

    terms: Sequence[WeightedTerm]
    #: For each phrase: what it adds, and the documents that have it.
    phrases: Sequence[tuple[float, Set[int]]] = ()
    #: For each language, the words typed. A document that has them all, as typed, comes first.
    typed: Sequence[Sequence[WeightedTerm]] = ()
    #: The documents that match, whatever their scores; None if those with a score do.
    only: Set[int] | None = None
    #: The documents that may match, if not all, and those that may not.
    allowed: Set[int] | None = None
    without: Set[int] = frozenset()

    def __or__(self, other: "WeightedQuery") -> "WeightedQuery":
        """The query in two languages, each of which finds its own documents."""
        only = None if self.only is None or other.only is None else self.only | other.only
        terms, phrases = [*self.terms, *other.terms], [*self.phrases, *other.phrases]
        typed = [*self.typed, *other.typed]
        return WeightedQuery(terms, phrases, typed, only, self.allowed, self.without | other.without)
