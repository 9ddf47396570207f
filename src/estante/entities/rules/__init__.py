"""What rules find better than a tagger: identifiers, contacts, case numbers, laws, money and dates.

Each has a `value` that is the same however it is written.
"""

from collections.abc import Iterable
from dataclasses import replace

from estante.entities.rules.cases import case_numbers
from estante.entities.rules.cleaning import CleanText
from estante.entities.rules.contacts import email_addresses, telephones
from estante.entities.rules.dates import YEAR, cued_years, dates
from estante.entities.rules.laws import laws
from estante.entities.rules.money import amounts
from estante.entities.rules.tax_numbers import tax_numbers
from estante.entities.rules.vocabulary import TIME, vocabulary
from estante.formats.entities import Entity

#: Raised whenever the rules would find something else.
VERSION = 2
#: Where two overlap, the earlier rule wins: the date of a law is part of the law.
_RULES = (email_addresses, tax_numbers, case_numbers, laws, telephones, amounts, dates)


def with_rules(text: str, tagged: Iterable[Entity], language: str) -> list[Entity]:
    """What the rules find, with the tagger's names that do not overlap it, in the text's order.

    A date or a sum within a longer name, as in "Rua 25 de Abril", belongs to the name.
    """
    words, taken, kept = vocabulary(language), bytearray(len(text)), []
    names = [name for name in map(_checked, tagged) if name]
    clean = CleanText(text)
    ruled = [clean.in_original(found) for rule in _RULES for found in rule(clean.text, words)]
    years = map(clean.in_original, cued_years(clean.text, words))
    for entity in [*_holding(names, ruled), *ruled, *names, *years]:
        if taken.find(1, entity.start, entity.end) < 0:
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            kept.append(entity)
    return sorted(kept, key=lambda entity: entity.start)


def _checked(entity: Entity) -> Entity | None:
    """Of the times that a tagger finds in figures alone, only a year or a clock's time is one."""
    if entity.category != TIME or ":" in entity.text or any(map(str.isalpha, entity.text)):
        return entity
    return replace(entity, value=entity.text) if YEAR.fullmatch(entity.text) else None


def _holding(names: list[Entity], ruled: list[Entity]) -> list[Entity]:
    """The places, organisations and events that are named after a day."""
    days = {found.end: found.start for found in ruled if (found.value or "").startswith("--")}
    named = (name for name in names if name.category != TIME and name.text[:1].isupper())
    return [name for name in named if days.get(name.end, -1) > name.start]
