"""The dates of a column, however they are spelt. A date is the day as written, whatever its time and zone.

The libraries that parse dates guess at each value alone, and supply the parts that it lacks. Here the whole
column decides between day and month, and "mar/24" stays a month.
"""

import calendar
import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from estante.formats.text import typed_key
from estante.language.profile import phrases_of_all_languages
from estante.tabulation.columns import Value
from estante.tabulation.spelling import AmbiguityError, only_reading, proven

#: The months in each kind of period.
PERIODS = {"month": 1, "quarter": 3, "year": 12}
#: Other years are slips or placeholders, such as 9999.
YEARS = range(1000, 2200)
#: A year of two digits is in the 2000s below this, as in Windows.
_CENTURY_PIVOT = 50
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_LONGEST = 100

_TIME = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?|h(?:\d\d(?:min|m)?)?\b|(?= ?[ap]m\b))"
    r"(?: ?[ap]\.? ?m\b\.?)?(?: ?(?:z|utc|gmt)\b)?(?: ?[+-]\d\d?(?::?\d\d)?(?![\d/.-]))?(?: ?[(\[].*[)\]])?"
)
_ZONE = re.compile("[a-z]{1,3}t|utc")
_COMPACT = re.compile(r"(?:d:)?(\d{8})(?:[t_ ]?\d{6}(?:[z+.-].*)?)?")
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_UNIX = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_TOKEN = re.compile(r"[0-9]+|[^\s0-9/.,'’:()\-–]+")


class Span(NamedTuple):
    """The days that a value stands for: one, or a month, a quarter or a year."""

    first: date
    last: date

    def period(self, unit: str) -> int | None:
        """The number of the period that holds it, counted from year 0; None if it is wider than one."""
        first, last = ((12 * day.year + day.month - 1) // PERIODS[unit] for day in self)
        return first if first == last else None


#: A value read with the day first, and with the month first.
Readings = tuple[Span | None, Span | None]


def period_name(number: int, unit: str) -> str:
    """``2024-03``, ``2024-Q1`` or ``2024``."""
    year, part = divmod(number, 12 // PERIODS[unit])
    return {"month": f"{year}-{part + 1:02}", "quarter": f"{year}-Q{part + 1}", "year": str(year)}[unit]


class DateColumn:
    """A column's values as dates. `order` is ``dmy``, ``mdy`` or ``ymd``, or None if they show it."""

    def __init__(self, name: str, values: Sequence[Value], order: str | None = None) -> None:
        self._name, self._order = name, order
        #: Each value, with the commonest form of time cut off, so that a day is read only once.
        self.days = [
            x[:10] if type(x) is str and x[13:14] == ":" and x[10] in " T" and x[0] <= "9" else x
            for x in values
        ]
        self._texts = {day: _text(day) for day in dict.fromkeys(self.days)}
        self._readings = {text: readings(text, order) for text in self._texts.values()}
        self._side = proven(self._readings) if order is None else int(order == "mdy")

    def spans(self, *, whole_years: bool = False) -> dict[Value, Span | None]:
        """What each of `days` stands for. For `whole_years`, day and month may stay in doubt."""
        if self._order is None and (short := _may_start_with_year(list(self._readings))):
            raise AmbiguityError("tabulation.year-first", column=self._name, value=short)
        spans = {}
        for day, text in self._texts.items():
            pair = self._readings[text]
            spans[day] = (
                (pair[0] or pair[1]) if whole_years and self._side is None else self._choose(text, pair)
            )
        return spans

    def bound(self, text: str) -> Span | None:
        """A date that someone typed, in the column's order if it could be in either."""
        pair = readings(text, self._order)
        if all(pair) and self._side is not None:
            return pair[self._side]
        return only_reading(pair, "tabulation.ambiguous-date-bound", self._name, text)

    def _choose(self, text: str, pair: Readings) -> Span | None:
        if self._side is None:
            return only_reading(pair, "tabulation.ambiguous-date", self._name, text)
        return pair[self._side]


def readings(text: str, order: str | None = None) -> Readings:
    """Both readings of a value. They differ only if day and month are numbers that come before the year."""
    text, timed = _TIME.subn(" ", typed_key(text)) if len(text) <= _LONGEST else ("", 0)
    if counted := _in_figures(text := text.strip()):
        return counted
    months, quarters, ignored = _words()
    tokens = [x for x in _TOKEN.findall(text) if x not in ignored]
    numbers = [x for x in tokens if x.isascii() and x.isdigit()]
    words = [x for x in tokens if x not in numbers and (x in months or not (timed and _ZONE.fullmatch(x)))]
    span = None
    match words, numbers:
        case [], [year, month, day] if len(year) == 4 or (order == "ymd" and len(day) <= 2):
            span = _day(year, month, day)
        case [], [one, other, year]:
            return _day(year, other, one), _day(year, one, other)
        case [], [one, other] if 4 in (len(one), len(other)):
            span = _months(one, other) if len(one) == 4 else _months(other, one)
        case [], [year] if len(year) == 4 and not text.startswith("-"):
            span = _months(year, 1, 12)
        case [word], [one, other] if word in months:
            year, day = (one, other) if len(one) == 4 else (other, one)
            span = _day(year, months[word], day)
        # "mar/24" is a month, as spreadsheets show one; "March 24" and "24-Mar" may be days of any year.
        case [word], [year] if word in months and (len(year) == 4 or re.search(r"[a-z]\.?[/'’-]\d\d$", text)):
            span = _months(year, months[word])
        case [word], [one, other] if word in quarters:
            year, quarter = (one, other) if len(other) == 1 else (other, one)
            span = _months(year, 3 * int(quarter) - 2, 3)
    return span, span


def _text(value: Value) -> str:
    """A number with a fraction is a date only as an Excel serial: 2024.5 is not May."""
    if isinstance(value, float) and (value.is_integer() or value >= 10_000):
        return str(int(value))
    return "" if isinstance(value, float) else str(value)


def _in_figures(text: str) -> Readings | None:
    """20240305, 05032024, 202403, Excel's count of days and Unix's of seconds."""
    if found := _COMPACT.fullmatch(text):
        digits = found[1]
        if not (digits[:2] in ("18", "19", "20") and (span := _day(digits[:4], digits[4:6], digits[6:]))):
            return _day(digits[4:], digits[2:4], digits[:2]), _day(digits[4:], digits[:2], digits[2:4])
    elif re.fullmatch(r"(19|20)\d{4}", text):
        span = _months(text[:4], text[4:])
    elif found := _SERIAL.fullmatch(text):
        span = Span(day := _EXCEL_EPOCH + timedelta(int(found[1])), day)
    elif found := _UNIX.fullmatch(text):
        span = Span(day := _UNIX_EPOCH + timedelta(seconds=int(found[1])), day)
    else:
        return None
    return span, span


def _may_start_with_year(texts: Sequence[str]) -> str | None:
    """A value like 24-03-05, if in such values the last number varies as days do, and the first not."""
    found = [x for text in texts if (x := re.match(r"(\d\d)[/.-]\d\d[/.-](\d\d)\b", text))]
    first, last = ({int(each[part]) for each in found} for part in (1, 2))
    return (
        found[0][0] if found and min(first) > 12 and max(last) <= 31 and len(last) > len(first) + 2 else None
    )


def _day(year: str, month: str | int, day: str) -> Span | None:
    whole = _months(year, month)
    if whole is None or len(day) > 2 or not 1 <= int(day) <= whole.last.day:
        return None
    return Span(found := whole.first.replace(day=int(day)), found)


def _months(year: str, month: str | int, count: int = 1) -> Span | None:
    number, first = int(year), int(month)
    if len(year) == 2:
        number += 2000 if number < _CENTURY_PIVOT else 1900
    if number not in YEARS or not 1 <= first <= 12 or len(str(month)) > 2:
        return None
    last = first + count - 1
    return Span(date(number, first, 1), date(number, last, calendar.monthrange(number, last)[1]))


@cache
def _words() -> tuple[dict[str, int], set[str], set[str]]:
    """The months by name, the words for a quarter, and those to ignore, in all languages."""
    listed = enumerate(phrases_of_all_languages("dates", "months"))
    months = {name: place % 12 + 1 for place, names in listed for name in names.split(",")}
    quarters, ignored = (set(phrases_of_all_languages("dates", part)) for part in ("quarter", "ignored"))
    return months, quarters, ignored
