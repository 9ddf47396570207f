"""Sheets and their cells on the way out, whichever format they are written in."""

import datetime
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from estante.formats.delimited import guard
from estante.formats.number_formats import DURATION, is_date, shown

Rows = Iterable[Sequence[Any]]
_DURATION = re.compile(r"(?:(-?\d+) days?, )?(\d+):(\d+):([\d.]+)")
_SIGNED = re.compile(r"[+-](?:(?:R?\$|€|£) ?)?[\d.,]*(?: ?[%€])?")


class Formatted(NamedTuple):
    """A number, or a date in ISO form, with the number format that shows it."""

    value: Any
    code: str


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table as it stands in a spreadsheet. Rows may be short or empty, and cells `Formatted`."""

    name: str
    header: Sequence[Any]
    rows: Rows
    #: The rows above the header, and the empty columns to its left.
    titles: Sequence[Sequence[Any]] = ()
    margin: int = 0
    #: In a workbook, the drop-down list of each column that is to be filled in. Rows then wrap, to be read.
    choices: Mapping[int, Sequence[str]] = field(default_factory=dict)
    #: Whether rows wrap even without `choices`.
    wrap: bool = False


def flat(cell: Any) -> Any:
    """Lists and objects, which metadata may hold, go in a cell as JSON."""
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | tuple | dict) else cell


def as_typed(cell: Any) -> Any:
    """A cell as its sheet shows it, for a text file. A signed number is no formula."""
    if type(cell) is Formatted:
        number = type(cell.value) in (int, float) and not is_date(cell.code)
        moment = as_moment(cell)
        text = shown(*cell) if number else str(moment) if isinstance(moment, datetime.date) else None
        cell = cell.value if text in (None, str(cell.value)) else text  # a bare number stays a number
    if isinstance(cell, str):
        return cell if cell[:1] in "+-" and _SIGNED.fullmatch(cell) else guard(cell)
    return flat(cell)


def as_moment(
    cell: Formatted,
) -> datetime.datetime | datetime.date | datetime.time | datetime.timedelta | None:
    """The date, time or duration that a cell holds as text. Excel has no date before 1900."""
    if not (isinstance(text := cell.value, str) and is_date(cell.code)):
        return None
    if cell.code == DURATION and (span := _DURATION.fullmatch(text)):
        days, hours, minutes, seconds = (float(part or 0) for part in span.groups())
        return datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
    kind = datetime.datetime if "T" in text else datetime.time if ":" in text else datetime.date
    try:
        return kind.fromisoformat(text) if kind is datetime.time or text >= "1900" else None
    except ValueError:
        return None
