"""From a query's tree to its patterns in an index, and to the exact set of documents that match."""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from functools import reduce
from itertools import chain, islice, product
from operator import and_

from estante.errors import EstanteError
from estante.search.patterns import Pattern, Slots
from estante.search.reader import Index
from estante.search.syntax import MAX_TERMS, Either, Group, Near, Node, Term, has_star
from estante.search.vocabulary import Vocabulary
from estante.text.analyser import Phrase, form_of

#: A number as people punctuate it: a law's, a tax number, a postcode, a telephone's.
NUMBER = re.compile(r"(?<![\w.,])(?:[0-9]{1,3}(?: [0-9]{3})++|[0-9]++(?:[-./,][0-9]++)*+)(?![\w*])")
#: A number of so many digits is found wherever it was cut; a shorter one, only before its thousands.
LONG_NUMBER, THOUSANDS = range(6, 45), range(4, 6)
#: The most beginnings of one number that are followed, and the most ways of writing a phrase's numbers.
MAX_CUTS, MAX_WRITINGS = 400, 32

#: Gives the tokens that a typed one stands for.
Choose = Callable[[Vocabulary, str], Iterable[str]]


def inflected(vocabulary: Vocabulary, token: str) -> Iterable[str]:
    return vocabulary.inflected(token)


def quoted(vocabulary: Vocabulary, token: str) -> Iterable[str]:
    return vocabulary.quoted(token)


def phrases_of(term: Term, view: Index, choose: Choose) -> list[Slots]:
    """The ways in which a term may stand in one language's documents."""
    choose, parts, done = quoted if term.quoted else choose, list[list[Slots]](), 0

    def words(text: str) -> Iterator[frozenset[str]]:
        for chunk in text.split():
            tokens = view.analyser.tokens(chunk)
            last = [view.vocabulary.starting(tokens.pop())] if tokens and has_star(chunk) else []
            yield from [*(frozenset(choose(view.vocabulary, token)) for token in tokens), *last]

    for number in NUMBER.finditer(term.text):
        parts += [[tuple(words(term.text[done : number.start()]))], writings(number[0], view)]
        done = number.end()
    parts.append([tuple(words(term.text[done:]))])
    joined = (tuple(chain.from_iterable(each)) for each in islice(product(*parts), MAX_WRITINGS))
    return [slots for slots in joined if slots and all(slots)]


def writings(number: str, view: Index) -> list[Slots]:
    """A number as it was typed, and the runs of pieces in which the collection has the same digits."""
    tokens, spelt = view.analyser.tokens, view.vocabulary.quoted
    pieces = tokens(number)
    typed, digits = tuple(map(spelt, pieces)), "".join(map(form_of, pieces))
    found: dict[Slots, None] = {typed: None} if all(typed) else {}
    if not digits.isdigit():
        return list(found)
    if len(digits) in LONG_NUMBER:
        cuts = list(range(1, len(digits)))
    elif len(digits) in THOUSANDS and (len(pieces) == 1 or " " in number):
        cuts = [len(digits) - 3]
    else:
        return list(found)
    pending: list[tuple[int, tuple[frozenset[str], ...]]] = [(0, ())]
    for start, before in islice(pending, MAX_CUTS):  # it grows as it is read
        for end in (cut for cut in [*cuts, len(digits)] if cut > start):
            slots = (*before, spelt(*tokens(digits[start:end])))
            if slots[-1] and (not before or view.occurs(slots)):
                if end < len(digits):
                    pending.append((end, slots))
                else:
                    found[slots] = None
    return list(found)


class Matcher:
    """Evaluates one query's nodes. A document has one language's tokens, so all are sought at once."""

    def __init__(self, index: Index, choose: Choose = inflected) -> None:
        self._index, self._choose = index, choose
        self._phrases: dict[Term, tuple[Slots, ...]] = {}

    def pattern(self, node: Term | Near, words: Phrase = ()) -> Pattern:
        if isinstance(node, Term):
            return Pattern(words, (self._step(node),))
        if len(node.operands) > MAX_TERMS:
            raise EstanteError("query.too-long", most=MAX_TERMS)
        return Pattern(words, tuple(map(self._step, node.operands)), node.distances)

    def documents(self, node: Node) -> Set[int]:
        """The keys of the documents that match."""
        match node:
            case Term() | Near():
                return holding(self._index, self.pattern(node))
            case Either(options):
                return self.any_of(options)
        if node.required:
            found = reduce(and_, map(self.documents, dict.fromkeys(node.required)))
        elif node.optional or not node.excluded:
            found = self.any_of(node.optional)
        else:
            found = self._index.keys()
        return found - self.any_of(node.excluded) if node.excluded else found

    def pieces(self, number: str) -> list[str]:
        return list(map(form_of, self._index.analyser.tokens(number)))

    def any_of(self, nodes: Iterable[Node]) -> Set[int]:
        return set[int]().union(*map(self.documents, dict.fromkeys(nodes)))

    def _step(self, node: Node) -> tuple[Slots, ...]:
        """The phrases of a term, or of any of the terms in brackets."""
        match node:
            case Either(options) | Group(wanted=options, excluded=()):
                return tuple(chain.from_iterable(map(self._step, options)))
            case Near() | Group():
                raise EstanteError("query.bad-near")
        if node not in self._phrases:
            if len(self._phrases) >= MAX_TERMS:
                raise EstanteError("query.too-long", most=MAX_TERMS)
            found = (phrases_of(node, view, self._choose) for view in self._index.views.values())
            self._phrases[node] = tuple(chain.from_iterable(found))
        return self._phrases[node]


def candidates(pattern: Pattern, holders: Callable[[Slots], Set[int]]) -> Set[int]:
    """The documents that have each of a pattern's steps, however far apart."""
    return reduce(and_, (set[int]().union(*map(holders, step)) for step in dict.fromkeys(pattern.steps)))


def holding(index: Index, pattern: Pattern) -> Set[int]:
    """The keys of the documents that have a pattern."""
    if not pattern.distances:
        return candidates(pattern, index.holding)
    return index.scanned(pattern, candidates(pattern, index.perhaps_holding))
