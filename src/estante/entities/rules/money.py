"""Sums of money, as an ISO 4217 code and a number: "R$ 1,5 milhão" is "BRL 1500000"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from estante.entities.rules.vocabulary import AMOUNT, GAP, START, Vocabulary, entity
from estante.formats.entities import Entity

_FIGURE = r"(?:\d{1,3}(?:[ \xa0\u202f]\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?|\d{1,15}(?:[.,]\d{1,6}){0,5})(?!\d)"
_TOKEN = re.compile(rf"{_FIGURE}|[^\W\d]+")
#: How far before a currency's name its number may start.
_REACH = 160


def amounts(text: str, words: Vocabulary) -> Iterator[Entity]:
    signed, named, before = _patterns(words)
    for match in signed.finditer(text):
        if (number := _number(match["number"], words)) is not None:
            yield entity(match, AMOUNT, "MOEDA", _value(words.value(match["sign"], "currency-sign"), number))
    for name in named.finditer(text):
        figure = before.search(text, max(0, name.start() - _REACH), name.start())
        if figure and (number := _number(figure["number"], words)) is not None:
            number += (_number(name["cents"] or "", words) or Decimal(0)) / 100
            value = _value(words.value(name["name"], "currency-name", "currency-sign"), number)
            start, labels = figure.start(), entity(name, AMOUNT, "MOEDA", None).labels
            yield Entity(start, name.end(), text[start : name.end()], labels, value=value)


def _value(currency: str, number: Decimal) -> str:
    plain = number.normalize()
    return f"{currency} {plain:.2f}" if plain.as_tuple().exponent == -1 else f"{currency} {plain:f}"


def _number(written: str, words: Vocabulary) -> Decimal | None:
    """Figures, numerals and scales, as in "2 milhões e 300 mil". A scale multiplies all smaller terms."""
    terms: list[Decimal] = []
    for token in _TOKEN.findall(written):
        if scale := words.value(token, "scale"):
            smaller = [term for term in terms if term < int(scale)] or terms or [Decimal(1)]
            terms = [*(term for term in terms if term not in smaller), sum(smaller) * Decimal(scale)]
        elif numeral := words.value(token, "numeral"):
            terms.append(Decimal(numeral))
        elif token[0].isdigit():
            if (figure := _figure(token, words)) is None:
                return None
            terms.append(figure)
    return sum(terms, Decimal(0)) if terms else None


def _figure(written: str, words: Vocabulary) -> Decimal | None:
    """The language's decimal mark decides only where both readings are well formed, as in 1.234."""
    written = re.sub(r"\s", "", written)
    for mark in dict.fromkeys([*words.lists["decimal"], ".", ","]):
        thousands = "." if mark == "," else ","
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+)(?:[{mark}]\d+)?", written):
            return Decimal(written.replace(thousands, "").replace(mark, "."))
    return None


@cache
def _patterns(words: Vocabulary) -> tuple[re.Pattern[str], ...]:
    """A sum after its sign; a currency's name; and the number that ends where that name starts."""
    scale, numeral, link = (rf"{words.any_of(x)}(?!\w)" for x in ("scale", "numeral", "numeral-link"))
    scaled = rf"{_FIGURE}(?:(?:{GAP})?{scale}){{0,2}}"
    spelt = rf"(?:{numeral}|{scale})(?:(?:-|,?{GAP}(?:{link}{GAP})?)(?:{numeral}|{scale})){{0,14}}"
    figures = rf"(?:{_FIGURE}{GAP}{scale}{GAP}{link}{GAP}(?={_FIGURE}{GAP}{scale}))?{scaled}"
    sign, cents = words.any_of("currency-sign"), words.any_of("cents")
    return (
        re.compile(rf"(?<![\w$])(?P<sign>{sign})(?:{GAP})?(?P<number>{scaled})(?!\w)"),
        re.compile(
            rf"(?<![^\W\d])(?P<name>{words.any_of('currency-name')}|(?=[A-Z]{{3}}|€){sign})(?![\w$])"
            rf"(?:{GAP}{link}{GAP}(?P<cents>\d\d?|{spelt}){GAP}{cents}\b)?"
        ),
        re.compile(
            rf"{START}(?P<number>{figures}|{spelt})(?:(?<=[^\W\d]){GAP}{words.any_of('currency-link')})?"
            rf"(?:{GAP})?\Z"
        ),
    )
