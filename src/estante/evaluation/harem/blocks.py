"""Groups of entities whose scores depend on nothing outside (Cardoso 2006, "Permutação por blocos")."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from estante.evaluation.harem.alignment import Aligned, select
from estante.evaluation.harem.editions import Scenario
from estante.evaluation.harem.measures import Measure
from estante.evaluation.harem.terms import Term
from estante.evaluation.significance import Floats

#: A gold unit is its number in the document; a system entity is (its run, its number).
Node = Hashable


@dataclass(frozen=True, slots=True)
class Ledger:
    """What one run scored in one document, and the links that tie those scores together."""

    links: list[tuple[Node, Node]]
    #: Earnings and both denominators, each at a node.
    entries: list[tuple[Node, tuple[float, float, float]]]
    #: The run's entities at each term that is not a stop word.
    holders: dict[Term, list[Node]]


def ledgers(run: int, aligned: Sequence[Aligned], scenario: Scenario, measure: Measure) -> list[Ledger]:
    """The ledger of each document for run number `run`, to be set beside any other run's."""
    selected = [select(document, scenario) for document in aligned]
    tally, books = measure.tallier(scenario), []
    for document, outcomes in zip(selected, measure.rules(selected, scenario), strict=True):
        units = {each.gold.number: at for at, unit in enumerate(document.units) for each in unit.candidates()}
        book = Ledger(list(_links(run, document)), [], {})
        for outcome in outcomes:
            node = units[outcome.gold.number] if outcome.gold else (run, outcome.pairs[0].system.number)
            if any(sums := tally(outcome)[:3]):
                book.entries.append((node, sums))
        for mention in document.system:
            for term in mention.content:
                book.holders.setdefault(term, []).append((run, mention.number))
        books.append(book)
    return books


def blocks(first: Sequence[Ledger], second: Sequence[Ledger]) -> tuple[Floats, Floats]:
    """Two runs' earnings and denominators, a row for each connected group in which anything is counted."""
    rows = sorted(row for both in zip(first, second, strict=True) for row in _components(*both))
    table = np.array(rows, dtype=float).reshape(-1, 6)
    return table[:, :3], table[:, 3:]


def _links(run: int, document: Aligned) -> Iterator[tuple[Node, Node]]:
    for at, unit in enumerate(document.units):
        for candidate in unit.candidates():
            touching = {pair.system.number for pair in candidate.pairs} | {x.number for x in candidate.twins}
            yield from ((at, (run, number)) for number in touching)


def _components(ours: Ledger, theirs: Ledger) -> list[list[float]]:
    parents: dict[Node, Node] = {}

    def root(node: Node) -> Node:
        while node in parents:
            parents[node] = parents.get(parents[node], parents[node])
            node = parents[node]
        return node

    shared = ours.holders.keys() & theirs.holders.keys()
    overlaps = [link for term in shared for link in product(ours.holders[term], theirs.holders[term])]
    for one, other in (*ours.links, *theirs.links, *overlaps):
        if (one := root(one)) != (other := root(other)):
            parents[other] = one
    sums: defaultdict[Node, list[float]] = defaultdict(lambda: [0.0] * 6)
    for column, ledger in ((0, ours), (3, theirs)):
        for node, numbers in ledger.entries:
            row = sums[root(node)]
            for at, number in enumerate(numbers, column):
                row[at] += number
    return list(sums.values())
