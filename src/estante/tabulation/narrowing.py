"""From what someone asks a column to be counted by, to the conditions that find one of its groups."""

from collections.abc import Mapping
from typing import Any

from estante.errors import EstanteError
from estante.formats.text import typed_key
from estante.tabulation.columns import Columns
from estante.tabulation.conditions import as_texts
from estante.tabulation.dates import PERIODS
from estante.tabulation.groups import UNITS, Group, Grouping


def column_and_unit(columns: Columns, asked: str) -> tuple[str, str | None]:
    """``data:month`` in its two parts, unless a column has that very name."""
    name, _, unit = asked.rpartition(":")
    if columns.has(asked) or not name:
        return asked, None
    if unit.strip().lower() in UNITS:
        return name, unit.strip().lower()
    if columns.has(name):
        raise EstanteError("tabulation.unknown-unit", name=unit, column=name, known=list(UNITS))
    return asked, None


def asked_of(where: Mapping[str, Any], column: str) -> list[str]:
    """The conditions on one column, however its name is typed."""
    return [x for name in where if typed_key(name) == typed_key(column) for x in as_texts(where[name])]


def narrowed_where(where: Mapping[str, Any], grouping: Grouping, group: Group) -> dict[str, Any]:
    """A period or a range narrows what is already asked of its column; a value takes its place."""
    earlier, wanted = asked_of(where, grouping.name), list(group.wanted)
    if earlier and not group.residual and grouping.unit in PERIODS:
        first, _, last = wanted[0].partition("..")
        if earlier != [f"{first[:4]}-01..{first[:4]}-12"]:  # its own year says nothing more
            wanted = [*earlier, f">={first}", f"<={last}"]
    elif not group.residual and grouping.unit == "range":
        wanted = earlier + wanted
    others = {name: x for name, x in where.items() if typed_key(name) != typed_key(grouping.name)}
    return others | {grouping.name: wanted}
