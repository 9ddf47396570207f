"""`estante concordance`."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import click

import estante
from estante.cli.console import print_json, print_table, printable
from estante.cli.filters import Querying, counted, filters, refuse_options
from estante.cli.options import TABLE, Workspace, as_json, workspace
from estante.progress import log

if TYPE_CHECKING:
    from estante.api.concordance import Concordance
    from estante.api.search_options import Filters

_PAGE = 50
_LEAST_SIDE = 20


@click.command(cls=Querying)
@click.argument("words", metavar="TERM", nargs=-1, required=True)
@workspace()
@click.option(
    "--match",
    type=str.lower,
    default="inflected",
    metavar="inflected|exact|stem|lemma",
    help="What counts as the term. Default: inflected.",
)
@click.option(
    "--sort",
    type=str.lower,
    default="document",
    metavar="document|left|right|match",
    help="The order of the lines. Default: document.",
)
@click.option("--context", type=int, default=8, show_default=True, help="Words on each side.")
@filters
@click.option(
    "--limit", type=click.IntRange(min=0), help="Lines on a page. Default: all, or 50 at a terminal."
)
@click.option("--page", type=click.IntRange(min=1), default=1, help="The page of lines to show.")
@click.option("--output", type=TABLE, help="Write every line to a CSV, XLSX or JSONL file.")
@as_json
def concordance(
    workspace: Workspace,
    words: tuple[str, ...],
    limit: int | None,
    page: int,
    output: Path | None,
    as_json: bool,
    **how: Any,
) -> None:
    """Show every occurrence of a word or phrase in its context, with its collocates."""
    if len(words) > 1:
        refuse_options(words)
    term, settings = " ".join(words), estante.Concordancing(**how)
    if limit is None and (page > 1 or (sys.stdout.isatty() and not as_json)):
        limit = _PAGE
    skip = (limit or 0) * (page - 1)
    with workspace.open() as collection:
        if output:
            found = estante.export_concordance(collection, term, output, settings)
        else:
            found = estante.concordance(collection, term, settings, limit=limit, skip=skip)
    if as_json:
        print_json(found)
    elif output:
        log.info("%s", _summary(found, settings.within))
    else:
        _print_lines(found)
        click.echo(printable(_summary(found, settings.within)))
        if 0 < len(found.lines) < found.total:
            click.echo(
                f"These are {skip + 1} to {skip + len(found.lines)}. For more, use --page or --output."
            )
        elif skip >= found.total > 0:
            click.echo("None is on this page.")
        if (concept := found.glossary) is not None:
            click.echo()
            click.secho(f"Glossary: {printable(concept.label)}", bold=True)
            details = {
                "": concept.definition,
                "Also: ": ", ".join(concept.alternatives),
                "Under: ": ", ".join(concept.broader),
                "URI: ": concept.uri,
            }
            for name, text in details.items():
                if text:
                    click.echo(printable(f"  {name}{text}"))
        if found.collocates:
            click.echo()
            rows = [[each.word, each.left, each.right, each.log_dice] for each in found.collocates]
            print_table(["collocate", "left", "right", "logDice"], rows, digits=1)


def _print_lines(found: "Concordance") -> None:
    """The matches under one another, with as much of each side as a terminal holds."""
    if not found.lines:
        return
    places = [f"{' '.join(_composed(line.id).split())}:{line.line}" for line in found.lines]
    lines = [[_composed(text) for text in (line.left, line.match, line.right)] for line in found.lines]
    place, middle = max(map(len, places)), max(len(match) for _, match, _ in lines)
    side = max(len(text) for left, _, right in lines for text in (left, right))
    if sys.stdout.isatty():
        side = min(side, max(_LEAST_SIDE, (shutil.get_terminal_size().columns - place - middle - 2) // 2))
    for where, (left, match, right) in zip(places, lines, strict=True):
        marked = click.style(match, bold=True, fg="yellow")
        click.echo(
            f"{click.style(where.ljust(place), fg='cyan')}  {left[-side:].rjust(side)}{marked}{right[:side]}"
        )


def _composed(text: str) -> str:
    """An accent that stands apart from its letter would count as a column."""
    return normalize("NFC", printable(text))


def _summary(found: "Concordance", within: "Filters | None") -> str:
    if not found.total:
        return f"{found.term!r} does not occur in the documents{' that the filters leave' if within else ''}."
    forms = ", ".join(f"{form} ({count:,})" for form, count in found.forms.items())
    return f"{counted(found.total, 'occurrence')} in {counted(found.documents, 'document')}: {forms}."
