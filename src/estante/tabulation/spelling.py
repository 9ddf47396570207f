"""How a column spells what can be read in two ways, such as 01/02/2024 or 1.234."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from estante.errors import EstanteError, UnknownNameError

Reading = TypeVar("Reading")

DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = ("comma", "point")
#: One spelling holds for a column if this many times more values prove it than prove the other.
_MAJORITY = 20


@dataclass(frozen=True, slots=True)
class Spelling:
    """How dates and numbers are written, for columns whose own values do not show it."""

    #: ``dmy``, ``mdy`` or ``ymd``.
    date_order: str | None = None
    #: The decimal mark: ``comma`` or ``point``.
    decimal: str | None = None

    def __post_init__(self) -> None:
        for given, known in ((self.date_order, DATE_ORDERS), (self.decimal, DECIMAL_MARKS)):
            if given is not None and given not in known:
                raise UnknownNameError("tabulation.unknown-spelling", given, known)


class AmbiguityError(EstanteError):
    """A value that can be read in two ways, in a column that does not show which."""


def proven(readings: Mapping[str, tuple[Reading | None, Reading | None]]) -> int | None:
    """Which of two spellings, 0 or 1, the values that fit only one of them show; None if neither."""
    first = sum(one is not None and other is None for one, other in readings.values())
    second = sum(one is None and other is not None for one, other in readings.values())
    return 0 if first > _MAJORITY * second else 1 if second > _MAJORITY * first else None


def only_reading(
    pair: tuple[Reading | None, Reading | None], code: str, column: str, value: str
) -> Reading | None:
    """What a value means whichever the spelling, or else an error of that `code`."""
    one, other = pair
    if one is not None and other is not None and one != other:
        raise AmbiguityError(code, column=column, value=value)
    return other if one is None else one
