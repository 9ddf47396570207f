"""Dates as ISO 8601 values: 2024-05-03, 2024-05, 2024, and --05-03 for a day of no stated year."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from estante.entities.rules.vocabulary import (
    END,
    GAP,
    LOOSE_END,
    LOOSE_START,
    TIME,
    Vocabulary,
    digits,
    entity,
    full_year,
)
from estante.formats.entities import Entity

_YEAR = r"(?:1\d|2[01])\d\d"
YEAR = re.compile(_YEAR)
#: A date may touch another, as in 03/05/2024-10/05/2024, but not by the mark that is within it.
_START, _END = rf"{LOOSE_START}(?!(?<=\d/)\d+/|(?<=\d-)\d+-)", rf"(?!\2\d){LOOSE_END}"
_ISO = re.compile(rf"(?=[12]){_START}({_YEAR})([/-])(\d\d)\2(\d\d)(?:(?=T\d)|{_END})")
#: With dots and a short year, 1.2.10 would be a section or a version.
_FIGURES = re.compile(
    rf"(?=\d){_START}(\d\d?)[º°]?([/.-])(\d\d?)\2({_YEAR}|(?<=/)\d\d|(?<=\d\d[.-]\d\d[.-])\d\d){_END}"
)
_LEAP_YEAR = 2000


def dates(text: str, words: Vocabulary) -> Iterator[Entity]:
    for match in _ISO.finditer(text):
        if value := _iso(match[1], match[3], match[4]):
            yield entity(match, TIME, "DATA", value)
    yield from _in_figures(text, words)
    for pattern in _worded(words):
        for match in pattern.finditer(text):
            parts = match.groupdict()
            year = digits(parts["year"] or parts.get("short") or "")
            # "may" and "mar" are ordinary words too: without a year, a month must look like one.
            if not year and len(match["month"]) <= 3 and match["month"].islower():
                continue
            day = parts.get("day") or ("1" if parts.get("first") else None)
            if value := _iso(year, words.value(match["month"], "month"), day):
                yield entity(match, TIME, "DATA", value)


def cued_years(text: str, words: Vocabulary) -> Iterator[Entity]:
    """Years that a word such as "desde" announces."""
    for match in _cued_year(words).finditer(text):
        if not words.is_count(text, match.end()):
            yield entity(match, TIME, "DATA", match[1], 1)


def _in_figures(text: str, words: Vocabulary) -> Iterator[Entity]:
    """Where day and month may come in either order, other dates decide, or there is no value."""
    found = [
        (match, {"dmy": _iso(match[4], match[3], match[1]), "mdy": _iso(match[4], match[1], match[3])})
        for match in _FIGURES.finditer(text)
    ]
    usual = words.lists["date-order"] or ["dmy", "mdy"]
    possible = [order for order in usual if all(x[order] for _, x in found if any(x.values()))] or usual
    for match, readings in found:
        if values := {readings[order] for order in possible} - {None}:
            yield entity(match, TIME, "DATA", values.pop() if len(values) == 1 else None)


def _iso(year: str, month: str, day: str | None) -> str | None:
    try:
        value = date(full_year(year) if year else _LEAP_YEAR, int(month), int(day or 1)).isoformat()
    except ValueError:
        return None
    return value[:7] if day is None else value if year else f"-{value[4:]}"


@cache
def _worded(words: Vocabulary) -> tuple[re.Pattern[str], ...]:
    """The day before its month; the day after it; a month of a year."""
    link = f"(?:{words.any_of('date-link')}{GAP})?"
    month = rf"(?P<month>{words.any_of('month')})(?![^\W\d])"
    day = rf"(?P<day>\d\d?){words.any_of('ordinal')}?(?!\w|[.,:]\d)"
    year = rf"(?:\.?,?{GAP}{link}|\.?[/-])(?P<year>{_YEAR}|[12]\.[09]\d\d|(?<=/)\d\d){END}"
    # "3 de maio de 94". A smaller number may be an hour or a day.
    short_year = rf"{GAP}{words.any_of('date-link')}{GAP}(?P<short>[4-9]\d){END}(?! ?%)"
    first = f"(?P<first>{words.any_of('first-day')})"
    patterns = [rf"\b(?<!\d[.,])(?:{day}|{first})(?:{GAP}{link}|[/-]){month}(?:{year}|{short_year})?"]
    if "mdy" in words.lists["date-order"]:
        patterns.append(rf"\b(?=[A-Z]){month}\.?{GAP}{day}(?:{year})?")
    return tuple(map(re.compile, [*patterns, rf"\b{month}{year}"]))


@cache
def _cued_year(words: Vocabulary) -> re.Pattern[str]:
    return re.compile(rf"\b{words.any_of('year-cue')}{GAP}((?:1[5-9]|20)\d\d){END}")
