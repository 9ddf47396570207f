"""The numbers of a column: 1.234,56 or 1,234.56, with signs, currencies and percent signs."""

import math
import re
from collections.abc import Sequence

from estante.tabulation.columns import Value
from estante.tabulation.spelling import DECIMAL_MARKS, only_reading, proven

_UNITS = re.compile(r"(?:R|US)?\$|[€£%]|\b(?:BRL|EUR|USD|GBP)\b", re.IGNORECASE)
#: The minus sign, and the full-width forms of ASCII.
_PLAIN = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
_FORM = r"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|(?=[{mark}]\d))(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?"
#: For each of `DECIMAL_MARKS`, a number's form and what turns it into Python's.
_FORMS = [
    (re.compile(_FORM.format(mark=mark, thousands=thousands)), str.maketrans(mark, ".", f"{thousands} '’"))
    for mark, thousands in (",.", ".,")
]

#: A value read with a decimal comma, and with a decimal point.
Readings = tuple[float | None, float | None]


class NumberColumn:
    """A column's values as numbers. `decimal` is ``comma`` or ``point``, or None if they show it."""

    def __init__(self, name: str, values: Sequence[Value], decimal: str | None = None) -> None:
        self._name, self._values = name, dict.fromkeys(values)
        self._readings = {text: readings(text) for text in self._values if isinstance(text, str)}
        self._side = proven(self._readings) if decimal is None else DECIMAL_MARKS.index(decimal)

    def numbers(self) -> dict[Value, float | None]:
        """What each value stands for."""
        return {x: self._choose(x) if isinstance(x, str) else x for x in self._values}

    def bound(self, text: str) -> float | None:
        """A number that someone typed, with the column's decimal mark if it could have either."""
        pair = readings(text)
        if None not in pair and self._side is not None:
            return pair[self._side]
        return only_reading(pair, "tabulation.ambiguous-number-bound", self._name, text)

    def _choose(self, text: str) -> float | None:
        if self._side is None:
            return only_reading(self._readings[text], "tabulation.ambiguous-number", self._name, text)
        return self._readings[text][self._side]


def is_number(value: Value) -> bool:
    return not isinstance(value, str) or readings(value) != (None, None)


def readings(text: str) -> Readings:
    """Both readings of a value. As in accounts, (5) and 5- are negative."""
    text = " ".join(_UNITS.sub("", text.translate(_PLAIN)).split())
    negative = text.startswith("-") or text.endswith("-") or (text[:1], text[-1:]) == ("(", ")")
    digits = (text[1:-1] if negative and text[0] == "(" else re.sub("^[+-]|-$", "", text, count=1)).strip()
    found = (float(digits.translate(plain)) if form.fullmatch(digits) else math.nan for form, plain in _FORMS)
    comma, point = ((-x if negative else x) if math.isfinite(x) else None for x in found)
    return comma, point
