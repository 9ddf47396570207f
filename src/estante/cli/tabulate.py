"""`estante tabulate` and `estante report`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api.messages import Message, format_number, inform, locales, log
from estante.cli.filters import filters, spelling
from estante.cli.options import POSITIVE, Registered, as_json, collection_path
from estante.cli.paths import FILE, OUTPUT
from estante.cli.printing import print_json, print_table, say
from estante.cli.wording import command, option, setting

#: The terminal shows so many columns, in blocks about so wide, and so many of the cells that stand out.
_COLUMNS, _CHARACTERS, _STANDING = 36, 80, 20

_by = option("--by", metavar="COLUMN[:month|quarter|year]", multiple=True)


@command()
@collection_path
@_by
@option("--level", type=POSITIVE)
@filters
@option("--output", "-o", type=OUTPUT)
@option("--plot", type=FILE)
@as_json
def tabulate(path: Path, output: Path | None, plot: Path | None, as_json: bool, **how: Any) -> None:
    from estante.api.tabulate import check_output

    check_output(output)
    with estante.open_collection(path) as collection:
        table = estante.tabulate(collection, **how)
    for note in table.notes:
        log.warning(note)
    if plot:
        table.write_plot(plot)
    if output:
        table.write(output)
    if written := [each for each in (output, plot) if each and str(each) != "-"]:
        inform("cli.wrote", paths=written)
    if as_json and str(output) != "-":
        print_json(table.to_dict())
    elif not output:
        _print_counts(table)
        _print_standing(table)


@command()
@collection_path
@_by
@setting("--level", type=POSITIVE, default=1)
@spelling
@option("--title", metavar="TEXT")
@option("--locale", type=Registered(locales))
@option("--output", "-o", type=FILE, required=True)
@as_json
def report(path: Path, output: Path, by: tuple[str, ...], as_json: bool, **how: Any) -> None:
    with estante.open_collection(path) as collection:
        estante.write_report(collection, output, by=by or None, **how)
    if as_json:
        print_json({"files": [output]})
    else:
        inform("cli.wrote", paths=[output])


def _print_counts(table: "estante.Tabulation") -> None:
    say(
        "tabulation.terminal-lead",
        title=table.title,
        n=table.documents,
        estimates=Message("tabulation.estimates"),
    )
    rows, columns = table.shown(_COLUMNS)
    if len(columns) < len(table.columns):
        say("tabulation.some-columns", shown=len(columns), all=len(table.columns))
    across = max(1, _CHARACTERS // (max(5, *(len(table.columns[at]) for at in columns)) + 9))
    for start in range(0, len(columns), across):
        block = columns[start : start + across]
        header = [
            Message("tabulation.column.category"),
            *(x for at in block for x in (table.columns[at], "%")),
        ]
        lines = [
            [table.categories[row], *(x for at in block for x in _figures(table, row, at))] for row in rows
        ]
        totals = [
            Message("tabulation.column.total"),
            *(x for at in block for x in (table.column_totals[at], "")),
        ]
        print_table(header, [*lines, totals], above="")


def _figures(table: "estante.Tabulation", row: int, column: int) -> tuple[int, str]:
    count, total = table.counts[row][column], table.column_totals[column]
    return count, (format_number(100 * count / total, ".1f") if total else "") + table.mark(row, column)


def _print_standing(table: "estante.Tabulation") -> None:
    click.echo(f"\n{table.standing_note(_STANDING)}")
    header = [Message(f"tabulation.column.{name}") for name in ("finding", "documents", "expected", "filter")]
    if cells := table.standing_out()[:_STANDING]:
        print_table(
            header,
            ([Message(f"tabulation.{x.stands_out}"), x.count, x.expected, x.options] for x in cells),
            1,
        )
