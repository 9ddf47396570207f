"""A type for each link that has evidence for one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from estante.thesaurus.corpus import Corpus, Neighbourhoods
from estante.thesaurus.hierarchy import kinds
from estante.thesaurus.model import INVERSE
from estante.thesaurus.spelling import initials

#: A prefix makes an opposite or a narrower term only of a word at least this long.
SHORTEST_BASE = 5
#: Prefixes and patterns mislead often, so they type only terms that are this near each other.
NEAR = 20
#: The word that a noun is made from is looked for among this many neighbours.
INCLUSION_RANKS = 5
#: A broader term is this many times as frequent, and has this share of the weight of the other's contexts.
COMMONER, INCLUDED = 4, 0.4


@dataclass(frozen=True, slots=True)
class TypedLink:
    """What the term `related` is to `term`, and why."""

    term: int
    related: int
    relation: str
    reason: str
    #: Where the text says so: a document's key and an offset.
    place: tuple[int, int] | None = None
    #: Evidence of its kind is wrong too often for the type to go unchecked.
    guess: bool = False


def type_links(corpus: Corpus, found: Neighbourhoods) -> dict[tuple[int, int], TypedLink]:
    """The type of pairs, in both directions. Where sources of evidence differ, the earlier one holds."""
    typed: dict[tuple[int, int], TypedLink] = {}
    for source in (_acronyms, _opposites, _variants, _shared_heads, _interchangeable, _patterns, _included):
        for link in source(corpus, found):
            if link.term != link.related and (link.term, link.related) not in typed:
                inverse = INVERSE.get(link.relation, link.relation)
                back = replace(link, term=link.related, related=link.term, relation=inverse)
                typed[link.term, link.related], typed[link.related, link.term] = link, back
    return typed


def _acronyms(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    """Those that the text spells out, and, as guesses, terms in capitals that are a neighbour's initials."""
    for acronym in corpus.acronyms:
        yield TypedLink(acronym.long, acronym.short, "synonym", "acronym", acronym.place, not acronym.certain)
    spelt_out = {acronym.short for acronym in corpus.acronyms}
    for term, label in enumerate(corpus.labels):
        if label.isupper() and len(label) > 2 and term not in spelt_out:
            for other in found.nearest.terms[term].tolist():
                if other >= 0 and initials(corpus.labels[other], corpus.language.code) == label.lower():
                    yield TypedLink(term, other, "synonym", "acronym", guess=True)
                    break


def _opposites(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    """Terms that differ by one prefix: "capacidade" and "incapacidade", "import" and "export"."""
    prefixes = [pair.split(">") for pair in corpus.language.profile.sections("affixes")["opposite"]]
    for number, term in enumerate(corpus.terms):
        words = term.key.split()
        for at, word in enumerate(words):
            for plain, negative in prefixes:
                if word.startswith(negative) and len(base := plain + word[len(negative) :]) >= SHORTEST_BASE:
                    other = corpus.numbers.get(" ".join([*words[:at], base, *words[at + 1 :]]))
                    if other is not None and _near(found, number, other):
                        yield TypedLink(number, other, "opposite", "prefix")


def _variants(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    """Phrases with one head and the same other words: "data protection" and "protection of data"."""
    neutral = corpus.language.profile.sections("affixes")["neutral"]
    groups = defaultdict(list)
    for number, term in enumerate(corpus.terms):
        words = term.key.split()
        head = words.pop(term.head)
        groups[head, *(word for word in words if word not in neutral)].append(number)
    for group in groups.values():
        yield from (TypedLink(one, other, "synonym", "same words") for one, other in combinations(group, 2))


def _shared_heads(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    return (TypedLink(phrase, head, "broader", "shared head") for phrase, head in kinds(corpus))


def _patterns(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    """What the text says of two terms. A broader one is the more frequent, and no word of the other."""
    for cue in corpus.cues:
        below, above = (cue.left, cue.right) if cue.relation == "broader" else (cue.right, cue.left)
        misread = cue.relation in INVERSE and (
            corpus.frequency[above] < corpus.frequency[below]
            or corpus.terms[above].key in corpus.terms[below].key.split()
        )
        if not misread and _near(found, below, above):
            yield TypedLink(cue.left, cue.right, cue.relation, "pattern", cue.place, guess=True)


def _interchangeable(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    return (
        TypedLink(*pair, "synonym", "mutual neighbours", guess=True) for pair in sorted(found.interchangeable)
    )


def _included(corpus: Corpus, found: Neighbourhoods) -> Iterator[TypedLink]:
    """A noun under the one that it is made from ("teletrabalho", "trabalho"), if that includes its contexts.

    Inclusion alone is no evidence: it puts "homem" under "mulher" wherever women are mentioned more.
    """
    for term in np.flatnonzero(corpus.common).tolist():
        word = corpus.terms[term].key
        for other in found.nearest.terms[term, :INCLUSION_RANKS].tolist():
            base = corpus.terms[other].key
            made_from = len(base) >= SHORTEST_BASE and word.endswith(base) and "-" not in word
            if other >= 0 and made_from and corpus.common[other] and _includes(corpus, found, other, term):
                yield TypedLink(term, other, "broader", "inclusion", guess=True)


def _includes(corpus: Corpus, found: Neighbourhoods, above: int, below: int) -> bool:
    """Whether a term is far commoner than another and has many of its contexts (Weeds et al. 2004)."""
    if corpus.frequency[above] < COMMONER * corpus.frequency[below]:
        return False
    wide, narrow = found.contexts.matrix[[above]], found.contexts.matrix[[below]]
    return bool((narrow * (wide > 0)).sum() > INCLUDED * narrow.sum())


def _near(found: Neighbourhoods, one: int, other: int) -> bool:
    return other in found.nearest.terms[one, :NEAR] or one in found.nearest.terms[other, :NEAR]
