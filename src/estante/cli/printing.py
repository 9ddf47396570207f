"""Results at the terminal: sentences, tables and reports in the user's language, and JSON in none."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

import estante
from estante.api.messages import Message, format_number

# Control characters in a document would be commands to a terminal.
_CONTROLS = {code: " " for code in [*range(32), *range(127, 160)] if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    """A user's text with the characters that a terminal would obey turned into spaces."""
    return text.translate(_CONTROLS)


def cited(document_id: str, page: int | None) -> str:
    """An id on one line, with the page if there is one."""
    name = " ".join(printable(document_id).split())
    return Message("scans.cited", id=name, page=page) if page else name


def say(code: str, /, **values: Any) -> None:
    """Print a message as part of the result."""
    click.echo(printable(Message(code, **values)))


def headings(code: str, /, **values: Any) -> list[str]:
    """The names of a table's columns or rows, which the catalogue separates by bars."""
    return Message(code, **values).split(" | ")


def print_json(value: Any) -> None:
    """Print a report as JSON; dataclasses become objects."""
    import json

    click.echo(json.dumps(value, ensure_ascii=False, indent=2, default=_plain))


def print_report(report: "estante.Report", *, titled: bool = True) -> None:
    """Print a report's tables, each under its note, but not those that are only detail."""
    if titled:
        click.echo(printable(f"{report.title}\n{report.lead}"))
    for number, section in enumerate(each for each in report.sections if not each.detail):
        caption = f"{section.title}. {section.note}".rstrip() if titled else section.note
        above = f"\n{caption}".rstrip() if titled or number else caption or None
        print_table(section.header, section.rows, section.digits, above=above)


def print_table(
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    digits: int = 3,
    *,
    above: str | None = None,
    err: bool = False,
) -> None:
    """Print rows in aligned columns, numbers to the right; `above` is a line to print first."""
    if above is not None:
        click.echo(printable(above), err=err)
    rows = list(rows)
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]
    lines = [[_cell(value, digits) for value in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = zip(line, widths, numeric, strict=True)
        text = "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells)
        click.secho(text.rstrip(), bold=number == 0, err=err)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return format_number(value, f".{digits}f")
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return " ".join(printable(text).split())


def _plain(value: Any) -> Any:
    from dataclasses import fields, is_dataclass

    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist() if hasattr(value, "tolist") else str(value)
