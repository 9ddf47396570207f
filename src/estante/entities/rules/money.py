"""Sums of money, as an ISO 4217 code and a number: "R$ 1,5 milhão" is "BRL 1500000"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from estante.entities.rules.vocabulary import AMOUNT, GAP, START, Vocabulary
from estante.formats.entities import Entity, EntityLabel

_FIGURE = r"(?:\d{1,3}(?:[ \xa0\u202f]\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?|\d{1,15}(?:[.,]\d{1,6}){0,5})(?!\d)"
_TOKEN = re.compile(rf"{_FIGURE}|[^\W\d]+")
#: How far before a currency's name its number may start.
_REACH = 160
#: The ends of a range share a scale only if one is at most this many times the other.
_WIDEST_RANGE = 10
_HALF = Decimal("0.5")


class _Patterns(NamedTuple):
    #: A sum after its sign, and the upper end of a range that follows one.
    signed: re.Pattern[str]
    upper: re.Pattern[str]
    #: A currency's name, and the number that ends where that name starts.
    named: re.Pattern[str]
    before: re.Pattern[str]
    #: "Between", where it ends just before a sum, and the "and" that it calls for.
    opening: re.Pattern[str]
    link: re.Pattern[str]


def amounts(text: str, words: Vocabulary) -> Iterator[Entity]:
    yield from _after_signs(text, words)
    yield from _before_names(text, words)


def _after_signs(text: str, words: Vocabulary) -> Iterator[Entity]:
    patterns = _patterns(words)
    for match in patterns.signed.finditer(text):
        currency, ranged = words.value(match["sign"], "currency-sign"), _is_range(text, match.start(), words)
        end = match.end()
        if ranged or (number := _number(text[match.start("number") : end], words)) is None:
            end, number = match.end("number"), _number(match["number"], words)
        if number is None:
            continue
        upper = patterns.upper.match(text, end)
        if upper and (ranged or not upper["and"]) and (most := _number(upper["number"], words)):
            # In "R$ 2 a 3 milhões" the scale is of both ends; not so in "de R$ 500 a R$ 2 mil".
            figure = _figure(upper["figure"], words)
            if figure and match["number"][-1].isdigit() and number < figure <= _WIDEST_RANGE * number:
                yield _amount(text, match.start(), end, currency, number * most / figure)
                yield _amount(text, *upper.span("sum"), currency, most)
                continue
        yield _amount(text, match.start(), end, currency, number)


def _before_names(text: str, words: Vocabulary) -> Iterator[Entity]:
    """The longest run of words before a currency's name that is one number."""
    patterns = _patterns(words)
    for name in patterns.named.finditer(text):
        start = max(0, name.start() - _REACH)
        while found := patterns.before.search(text, start, name.start()):
            link = patterns.link.search(text, *found.span())
            two = link and _is_range(text, found.start(), words)
            if not two and (number := _number(found["number"], words)) is not None:
                number += (_number(name["cents"] or "", words) or Decimal(0)) / 100
                currency = words.value(name["name"], "currency-name", "currency-sign")
                yield _amount(text, found.start(), name.end(), currency, number)
                break
            if not link:
                break
            start = link.end() if two else next(_TOKEN.finditer(text, found.start())).end()


def _is_range(text: str, start: int, words: Vocabulary) -> bool:
    return _patterns(words).opening.search(text, max(0, start - _REACH), start) is not None


def _amount(text: str, start: int, end: int, currency: str, number: Decimal) -> Entity:
    plain = number.normalize()
    value = f"{currency} {plain:.2f}" if plain.as_tuple().exponent == -1 else f"{currency} {plain:f}"
    return Entity(start, end, text[start:end], (EntityLabel(AMOUNT, "MOEDA"),), value=value)


def _number(written: str, words: Vocabulary) -> Decimal | None:
    """Figures, numerals and scales, as in "2 milhões e 300 mil"; None if they are not one number.

    A scale multiplies all smaller terms. Each term must fit in the zeros of the one before it.
    """
    terms: list[Decimal] = []
    scale = Decimal(1)
    for token in _TOKEN.findall(written):
        if listed := words.value(token, "scale"):
            scale = Decimal(listed)
            smaller = [term for term in terms if term < scale] or terms or [Decimal(1)]
            if not _descends(smaller) or (len(smaller) > 1 and written[0].isdigit()):
                return None
            terms = [*(term for term in terms if term not in smaller), sum(smaller) * scale]
        elif numeral := words.value(token, "numeral"):
            terms.append(Decimal(numeral))
        elif token[0].isdigit():
            if (figure := _figure(token, words)) is None:
                return None
            terms.append(figure)
    if terms[1:] and terms[-1] == _HALF:  # "um milhão e meio"
        terms[-1] *= scale
    return sum(terms, Decimal(0)) if terms and _descends(terms) else None


def _descends(terms: list[Decimal]) -> bool:
    return all(after < 10 ** int(term.normalize().as_tuple().exponent) for term, after in pairwise(terms))


def _figure(written: str, words: Vocabulary) -> Decimal | None:
    """The language's decimal mark decides only where both readings are well formed, as in 1.234."""
    written = re.sub(r"\s", "", written)
    for mark in dict.fromkeys([*words.lists["decimal"], ".", ","]):
        thousands = "." if mark == "," else ","
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+)(?:[{mark}]\d+)?", written):
            return Decimal(written.replace(thousands, "").replace(mark, "."))
    return None


@cache
def _patterns(words: Vocabulary) -> _Patterns:
    scale, numeral, link = (rf"{words.any_of(x)}(?!\w)" for x in ("scale", "numeral", "numeral-link"))
    scales = rf"(?:(?:{GAP})?{scale})"
    scaled = rf"{_FIGURE}{scales}{{0,2}}"
    # What a scale may be followed by: "e 300 mil", "e meio".
    rest = rf"(?<=[^\W\d]){GAP}{link}{GAP}(?:{_FIGURE}{GAP}{scale}|{words.any_of('half')}(?!\w))"
    spelt = rf"(?:{numeral}|{scale})(?:(?:-|,?{GAP}(?:{link}{GAP})?)(?:{numeral}|{scale})){{0,14}}"
    sign, cents = words.any_of("currency-sign"), words.any_of("cents")
    return _Patterns(
        re.compile(rf"(?<![\w$])(?P<sign>{sign})(?:{GAP})?(?P<number>{scaled})(?:{rest})?(?!\w)"),
        re.compile(
            rf"(?: ?[-–] ?|{GAP}(?:{words.any_of('range-link')}|(?P<and>{link})){GAP})"
            rf"(?P<sum>(?:{sign}(?:{GAP})?)?(?P<number>(?P<figure>{_FIGURE}){scales}{{1,2}}))"
        ),
        re.compile(
            rf"(?<![^\W\d])(?P<name>{words.any_of('currency-name')}|(?=[A-Z]{{3}}|€){sign})(?![\w$])"
            rf"(?:{GAP}{link}{GAP}(?P<cents>\d\d?|{spelt}){GAP}{cents}\b)?"
        ),
        re.compile(
            rf"{START}(?P<number>{scaled}(?:{rest})?|{spelt})"
            rf"(?:(?<=[^\W\d]){GAP}{words.any_of('currency-link')})?(?:{GAP})?\Z"
        ),
        re.compile(rf"\b{words.any_of('range-opening')}{GAP}\Z"),
        re.compile(rf"\b{link}"),
    )
