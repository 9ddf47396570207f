"""A table laid out for people."""

from collections.abc import Sequence
from math import isnan

from estante.formats.text import typed_key
from estante.messages import Message, is_code
from estante.reports.report import Cell, Percent, Section
from estante.tabulation.charts import chart_of
from estante.tabulation.dates import PERIODS
from estante.tabulation.groups import Group
from estante.tabulation.statistics import ALPHA
from estante.tabulation.table import Crosstab

#: The cells that stand out which a page lists; a workbook has them all.
LISTED = 20


def heading(name: str) -> Message:
    return Message(f"tabulation.column.{name}")


def joined(names: Sequence[str]) -> str:
    """Several names as one, which can still be said in another language."""
    return (
        names[0] if len(names) == 1 else Message("tabulation.pair", first=names[0], second=joined(names[1:]))
    )


def name_of(column: Sequence[Group]) -> str:
    return joined([group.name for group in column])


def _label(column: str) -> str:
    """A column in a title. Those that Estante names itself, as for e-mails and folders, are translated."""
    return Message(code) if is_code(code := f"tabulation.own-column.{column}".replace(" ", "-")) else column


def subject(table: Crosstab) -> str:
    """What the columns are: "uf", "data (month)"."""
    return joined(
        [
            Message("tabulation.in-periods", column=_label(x.name), unit=Message(f"tabulation.unit.{x.unit}"))
            if x.unit in PERIODS and typed_key(x.name) != typed_key(Message(f"tabulation.unit.{x.unit}"))
            else _label(x.name)
            for x in table.by
        ]
    )


def laid_out(tables: Sequence[Crosstab]) -> list[Section]:
    """A page gets the plots and the first cells that stand out, and a workbook all the figures."""
    found = []
    for number, table in enumerate(tables, 1):
        found += [plot_section(table, f"plot-{number}")] if len(table.by) == 1 else []
        found += [counts_section(table, f"counts-{number}"), shares_section(table, f"shares-{number}")]
        found += [standing_section(table, f"standing-{number}", only) for only in ("page", "workbook")]
    return found


def counts_section(table: Crosstab, name: str = "counts") -> Section:
    rows: list[list[Cell]] = [
        [group.name, *table.counts[row].tolist(), int(table.row_totals[row])]
        for row, group in enumerate(table.categories.groups)
    ]
    rows.append([heading("total"), *table.column_totals.tolist(), table.total])
    title = Message("tabulation.counts", by=subject(table))
    return Section(name, title, _header(table), rows, _note(table), only="workbook")


def shares_section(table: Crosstab, name: str = "shares") -> Section:
    rows: list[list[Cell]] = []
    for row, group in enumerate(table.categories.groups):
        shares = [None if isnan(share) else Percent(share) for share in table.shares[row].tolist()]
        rows.append([group.name, *shares, Percent(int(table.row_totals[row]) / table.total)])
    title = Message("tabulation.shares", by=subject(table))
    return Section(name, title, _header(table), rows, _note(table), only="workbook")


def plot_section(table: Crosstab, name: str) -> Section:
    chart, caption = chart_of(table)
    title = Message("tabulation.title", by=subject(table))
    notes = (note.translated() for note in table.by[0].notes)
    return Section(name, title, (), (), " ".join([caption, *notes]), chart, only="page")


def standing_section(table: Crosstab, name: str = "standing out", only: str | None = None) -> Section:
    cells = table.standing_out()
    rows: list[list[Cell]] = [
        [
            table.categories.groups[row].name,
            name_of(table.columns[column]),
            int(table.counts[row, column]),
            round(float(table.expected[row, column]), 1),
            Percent(float(table.shares[row, column])),
            Percent(int(table.row_totals[row]) / table.total),
            Message("tabulation.more" if table.marks[row, column] > 0 else "tabulation.fewer"),
        ]
        for row, column in (cells if only == "workbook" else cells[:LISTED])
    ]
    figures = map(heading, ["documents", "expected", "share", "overall", "finding"])
    title = Message("tabulation.standing", by=subject(table))
    header = [heading("category"), subject(table), *figures]
    return Section(name, title, header, rows, standing_note(len(cells), len(rows)), digits=1, only=only)


def standing_note(found: int, shown: int) -> Message:
    code = "tabulation.standing-some" if shown < found else "tabulation.standing-all"
    return Message(code if found else "tabulation.standing-none", n=found, shown=shown, alpha=ALPHA)


def _note(table: Crosstab) -> str:
    return " ".join(note.translated() for note in (Message("tabulation.estimates"), *table.notes))


def _header(table: Crosstab) -> list[str]:
    return [heading("category"), *map(name_of, table.columns), heading("total")]
