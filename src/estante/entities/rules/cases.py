"""The numbers of court cases and administrative proceedings."""

import re
from collections.abc import Iterator
from functools import cache

from estante.entities.rules.vocabulary import CASE, END, GAP, START, Vocabulary, digits, entity, full_year
from estante.formats.entities import Entity

#: Brazil's single numbering, NNNNNNN-DD.AAAA.J.TR.OOOO. Courts leave out leading zeros, and vary the marks.
_CNJ = re.compile(
    r"(?=\d)(?<![^\Wº])(?<!\d\.)(\d{1,7})[-–.]\s?(\d\d)[.-]\s?((?:19|20)\d\d)[.-]\s?(\d)\.?(\d\d)[.-]\s?(\d{4})(?!\d)"
)
_BARE_CNJ = re.compile(rf"(?=\d){START}(\d{{7}})(\d\d)((?:19|20)\d\d)(\d)(\d\d)(\d{{4}}){END}")
_SHAPES = re.compile(
    rf"(?=[\d\[CT]){START}(?:"
    r"\d{1,6}/\d\d\.\d ?[A-Z][A-Z0-9]{3,5}(?:-[A-Z]{1,2})?(?:\.[A-Z]\d){0,3}(?:-\d\b)?"  # Portugal
    r"|\d{5}\.\d{6}/(?:\d\d){1,2}-\d\d"  # Brazil's federal administration: 00400.001234/2020-11
    r"|\d:\d\d-(?i:cv|cr|md|mc|bk)-\d{3,6}"  # United States: 1:20-cv-01234
    r"|\[(?:19|20)\d\d\] [A-Z]{3,6}(?: [A-Z][a-z]{2,4})? \d{1,5}"  # a neutral citation: [2019] UKSC 41
    r"|[CT]-\d{1,4}/\d\d"  # the European Union: C-131/12
    rf"){END}"
)
_FEWEST_DIGITS = 3


def case_numbers(text: str, words: Vocabulary) -> Iterator[Entity]:
    from stdnum.iso7064 import mod_97_10

    for pattern in (_CNJ, _BARE_CNJ):
        for match in pattern.finditer(text):
            number, check, *rest = match.groups()
            known = pattern is _CNJ or words.cue_end("case-cue", text, match.start())
            if known or mod_97_10.is_valid("".join([number, *rest, check])):
                yield entity(match, CASE, None, f"{number:0>7}-{check}.{'.'.join(rest)}")
    for match in _SHAPES.finditer(text):
        yield entity(match, CASE, None, match[0] if match[0][0] == "[" else match[0].replace(" ", "").upper())
    for match in _announced(words).finditer(text):
        kind, number = words.value(match["class"] or "", "case-class"), match["number"]
        if len(digits(number)) < _FEWEST_DIGITS:
            continue
        if kind:
            yield entity(match, CASE, None, f"{kind} {_plain(number)}")
        elif match["sign"] or "/" in number:  # "o processo 2024" has no case's number
            yield entity(match, CASE, None, _plain(number), match.re.groupindex["number"])


def _plain(number: str) -> str:
    """Without the dots of thousands, and with the whole year."""
    if simple := re.fullmatch(r"(\d{1,3}(?:\.\d{3})+|\d+)(?:/(\d\d|\d{4}))?", number):
        return digits(simple[1]) + (f"/{full_year(simple[2])}" if simple[2] else "")
    return number


@cache
def _announced(words: Vocabulary) -> re.Pattern[str]:
    return re.compile(
        rf"\b(?<!/)(?:(?P<class>{words.any_of('case-class')})|{words.any_of('case-cue')}):?{GAP}"
        rf"(?P<sign>{words.any_of('number-sign')}:?(?:{GAP})?)?"
        r"(?P<number>\d++(?:[./-]\d++){0,8})(?!\w|,\d)(?(class)(?:[/-][A-Z]{2}\b)?)"
    )
