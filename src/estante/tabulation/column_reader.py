"""A column's values as text, dates or numbers, and which of them a value, a range or a comparison takes."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from estante.errors import EstanteError
from estante.formats.grid import cell_text
from estante.formats.text import shorten, typed_key
from estante.messages import Message, abridged
from estante.tabulation.columns import Column, Value
from estante.tabulation.dates import PERIODS, DateColumn, Span
from estante.tabulation.dates import readings as date_readings
from estante.tabulation.numbers import NumberColumn, is_number
from estante.tabulation.spelling import AmbiguityError, Spelling

_COMPARISON = re.compile(r"([<>]=?)\s*(\S.*)", re.DOTALL)
_RANGE = re.compile(r"\s*(.*?)\s*\.\.(?!\.)\s*(.*?)\s*", re.DOTALL)
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SHOWN, _SAMPLED = 12, 500
#: Signs, each with a date or a number as typed. A value must meet them all.
Bounds = list[tuple[str, str]]


def unreadable(unit: str) -> str:
    """The condition that stands for a value that gives no month, quarter, year or number."""
    return f"(no {unit})"


class ColumnReader:
    """A column as text, dates or numbers. Each list that it gives is in the order of the column's values."""

    def __init__(self, column: Column, spelling: Spelling) -> None:
        self.column, self._spelling = column, spelling

    @cached_property
    def dates(self) -> DateColumn:
        return DateColumn(self.column.name, self.column.values, self._spelling.date_order)

    @cached_property
    def numbers(self) -> NumberColumn:
        return NumberColumn(self.column.name, self.column.values, self._spelling.decimal)

    @cached_property
    def folded(self) -> dict[Value, str]:
        """Each value without case, accents or spacing."""
        return {value: typed_key(cell_text(value)) for value in dict.fromkeys(self.column.values)}

    @cached_property
    def sample(self) -> list[Value]:
        """Some filled values from all along the column."""
        values = self.column.values
        return [x for x in dict.fromkeys(values[:: len(values) // _SAMPLED + 1]) if cell_text(x)]

    @cached_property
    def kind(self) -> str:
        """``number``, ``date`` or ``text``: what most of its values are."""
        numbers = set(filter(is_number, self.sample))
        dates = sum(any(date_readings(str(x))) for x in self.sample if x not in numbers)
        if 2 * (len(numbers) + dates) < max(len(self.sample), 1):
            return "text"
        return "date" if 10 * dates > len(numbers) else "number"

    def equal_to(self, text: str) -> list[bool]:
        key = typed_key(text)
        # Folding a million different values is slow, and only one with such a sign can equal a range.
        if sign := next((x for x in ("..", "<", ">", "(") if x in text), None):
            return [type(x) is str and sign in x and typed_key(x) == key for x in self.column.values]
        return [self.folded[value] == key for value in self.column.values]

    def chosen(self, wanted: Sequence[str]) -> list[bool]:
        """Any of the values and ranges will do, and every comparison must hold.

        What the column holds letter for letter is a value, even if it looks like a range.
        """
        either, bounds = [], []
        for text in wanted:
            if any(equal := self.equal_to(text)):
                either.append(equal)
            elif is_comparison(text):
                bounds.append(_split_comparison(text))
            else:
                either.append(self._meant_by(text) or equal)
        chosen = [any(each) for each in zip(*either, strict=True)] or [bool(bounds)] * len(self.column.values)
        return list(map(operator.and_, chosen, self._within(bounds))) if bounds else chosen

    def what_exists(self, wanted: Sequence[str]) -> Message:
        """For a filter that matched nothing: the column's extent, or its values, the likeliest first."""
        about = {"column": self.column.name, "wanted": list(wanted)}
        with suppress(AmbiguityError):
            if self.kind == "date" and (spans := list(filter(None, self.dates.spans().values()))):
                first, last = min(x.first for x in spans), max(x.last for x in spans)
                return Message("tabulation.no-match-between", first=str(first), last=str(last), **about)
            if self.kind == "number" and len(self.folded) > _SHOWN:
                known = {x: number for x, number in self.numbers.numbers().items() if number is not None}
                least, most = (cell_text(pick(known, key=known.__getitem__)) for pick in (min, max))
                return Message("tabulation.no-match-between", first=least, last=most, **about)
        counts, spelt = Counter[str](), dict[str, str]()
        for _, codes, start in self.column.parts:
            for code, count in Counter(codes).items():
                if key := self.folded[value := self.column.values[start + code]]:
                    counts[key] += count
                    spelt.setdefault(key, shorten(" ".join(cell_text(value).split()), 60))
        typed = [typed_key(text) for text in wanted]

        def likeness(key: str) -> tuple[bool, bool, int]:
            words = re.findall(r"\w+", key)
            return any(x in words for x in typed), any(x in key or key in x for x in typed), counts[key]

        shown = [f"“{spelt[key]}”" for key in sorted(counts, key=likeness, reverse=True)]
        if not shown:
            return Message("tabulation.no-match-empty", **about)
        return Message("tabulation.no-match", values=abridged(shown, _SHOWN), **about)

    def _meant_by(self, text: str) -> list[bool] | None:
        """The values in a range or a period, or that cannot be read; None if `text` is none of these."""
        filled = (cell_text(value) != "" for value in self.column.values)
        for unit in (unit for unit in PERIODS if text == unreadable(unit)):
            spans = self.dates.spans(whole_years=unit == "year")
            lacking = {day: span is None or span.period(unit) is None for day, span in spans.items()}
            return list(map(operator.and_, filled, map(lacking.__getitem__, self.dates.days)))
        if text == unreadable("number"):
            numbers = self.numbers.numbers()
            return list(map(operator.and_, filled, (numbers[x] is None for x in self.column.values)))
        if (found := _RANGE.fullmatch(text)) and any(map(_is_bound, found.groups())):
            return self._within([x for x in zip((">=", "<="), found.groups(), strict=True) if x[1]])
        if any(date_readings(text)) and self.kind == "date":
            with suppress(AmbiguityError):
                return self._within([(">=", text), ("<=", text)])
        return None

    def _within(self, bounds: Bounds) -> list[bool]:
        if self.kind != "date" and all(is_number(text) for _, text in bounds):
            limits = [(_OPERATORS[sign], self.numbers.bound(text) or 0) for sign, text in bounds]
            numbers = self.numbers.numbers().items()
            holds = {x: n is not None and all(test(n, limit) for test, limit in limits) for x, n in numbers}
            return list(map(holds.__getitem__, self.column.values))
        # A value passes if all of its days do. Both 'after March' and 'up to March' go by its last day.
        days = [(sign, self._date(text)[sign in (">", "<=")]) for sign, text in bounds]
        whole_years = all(
            (x.month, x.day) == ((12, 31) if sign in (">", "<=") else (1, 1)) for sign, x in days
        )
        holds = {
            x: span is not None and all(_OPERATORS[sign](span[sign[0] == "<"], day) for sign, day in days)
            for x, span in self.dates.spans(whole_years=whole_years).items()
        }
        return list(map(holds.__getitem__, self.dates.days))

    def _date(self, text: str) -> Span:
        if (span := self.dates.bound(text)) is None:
            raise EstanteError("tabulation.bad-bound", column=self.column.name, value=text)
        return span


def _is_bound(text: str) -> bool:
    return is_number(text) or any(date_readings(text))


def is_comparison(text: str) -> bool:
    """One that could be meant: a sign, and then something with a figure."""
    return bool(_COMPARISON.fullmatch(text)) and any(map(str.isdigit, text))


def _split_comparison(text: str) -> tuple[str, str]:
    rest = text[1:].removeprefix("=")
    return text.removesuffix(rest), rest.strip()
