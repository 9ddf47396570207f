"""The sources of typed links between terms: a thesaurus, and the user's synonyms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from estante.text.analyser import Analyser, Phrase
from estante.text.words import fold

if TYPE_CHECKING:
    from estante.thesaurus.reader import Thesaurus

#: The weight of a term's sure links of each type, beside 1 for a word of the query.
LINK_WEIGHTS = {"synonym": 0.7, "narrower": 0.5, "broader": 0.3, "related": 0.3}
#: The share of that weight for a link that was found by machine and that no judge has approved.
UNJUDGED = 0.5
#: A neighbour that has no type and no judge's approval is followed only down to this rank.
NEAREST = 3


@dataclass(frozen=True, slots=True)
class ExpansionLink:
    """A term that a source gives for another."""

    term: str
    relation: str
    weight: float


#: From a term as it was typed to its links, the surest first.
Links = Callable[[str], Iterable[ExpansionLink]]


def synonym_links(synonyms: Mapping[str, Sequence[str]], analyser: Analyser) -> Links:
    """Looks a term up in any inflection: "casas" takes the synonyms of "casa", not those of "casar"."""
    entries: dict[Phrase, list[str]] = {}
    for term in synonyms:
        entries.setdefault(analyser.key(analyser.tokens(term)), []).append(term)

    def links(typed: str) -> list[ExpansionLink]:
        def likeness(term: str) -> tuple[bool, float]:
            return term == typed, SequenceMatcher(None, fold(term), fold(typed)).ratio()

        terms = entries.get(analyser.key(analyser.tokens(typed)))
        others = synonyms[max(terms, key=likeness)] if terms else ()
        return [ExpansionLink(other, "synonym", LINK_WEIGHTS["synonym"]) for other in others]

    return links


def thesaurus_links(thesaurus: "Thesaurus") -> Links:
    """A part counts as related and an opposite not at all."""

    def links(typed: str) -> Iterator[ExpansionLink]:
        for link in thesaurus.entry(typed).links if typed in thesaurus else ():
            relation = "related" if link.relation == "part" else link.relation
            followed = link.approved or link.relation != "related" or link.rank <= NEAREST
            if followed and relation in LINK_WEIGHTS:
                share = 1 if link.approved else UNJUDGED
                yield ExpansionLink(link.label, relation, LINK_WEIGHTS[relation] * share)

    return links
