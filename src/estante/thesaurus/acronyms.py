"""Which acronyms the text spells out, and of which there is no doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from estante.text.analyser import analyser_for
from estante.thesaurus.vocabulary import VocabularyEntry

#: The least share of an acronym's occurrences that have a capital. "ARTs" is no acronym among many "arts".
CAPITALISED_SHARE = 0.8
#: A meaning is certain if this share of the places that spell the acronym out give it.
USUAL_SHARE = 0.75


@dataclass(frozen=True, slots=True)
class Acronym:
    """The term `short` stands for the term `long`, as the text says at `place`."""

    short: int
    long: int
    place: tuple[int, int]
    #: The text seldom or never gives it another meaning.
    certain: bool


def find_acronyms(
    terms: Sequence[VocabularyEntry], spelt_out: Iterable[tuple[int, int, tuple[int, int]]], language: str
) -> list[Acronym]:
    """From the places that give a long form and a short one; an acronym's commonest long form comes first."""
    meanings: dict[int, Counter[int]] = defaultdict(Counter)
    places: dict[tuple[int, int], tuple[int, int]] = {}
    for long, short, place in spelt_out:
        if is_capitalised(terms[short]):
            meanings[short][long] += 1
            places.setdefault((short, long), place)
    found, key = [], analyser_for(language).term_key
    for short, longs in sorted(meanings.items()):
        counts: Counter[str] = Counter()
        for long, count in longs.items():
            counts[key(terms[long].label)] += count
        for long, _ in longs.most_common():
            certain = counts[key(terms[long].label)] >= USUAL_SHARE * counts.total()
            found.append(Acronym(short, long, places[short, long], certain))
    return found


def is_capitalised(term: VocabularyEntry) -> bool:
    return (
        sum(count for form, count in term.written.items() if not form.islower())
        >= CAPITALISED_SHARE * term.mentions
    )
