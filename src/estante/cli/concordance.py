"""`estante concordance`."""

import shutil
import sys
from pathlib import Path
from typing import Any
from unicodedata import normalize

import click

import estante
from estante.api.messages import Message, format_number
from estante.cli.filters import Querying, filters, refuse_options
from estante.cli.options import NATURAL, POSITIVE, Workspace, as_json, workspace
from estante.cli.paths import TABLE
from estante.cli.printing import cited, headings, print_json, print_table, printable, say
from estante.cli.wording import argument, command, option, setting

_PAGE = 50
_LEAST_SIDE = 20


@command(cls=Querying)
@argument("words", metavar="TERM", nargs=-1, required=True)
@workspace()
@option("--match", type=str.lower, default="inflected", metavar="inflected|exact|stem|lemma")
@option("--sort", type=str.lower, default="document", metavar="document|left|right|match")
@setting("--context", type=int, default=8)
@filters
@option("--limit", type=NATURAL)
@option("--page", type=POSITIVE, default=1)
@option("--output", type=TABLE)
@as_json
def concordance(
    workspace: Workspace, words: tuple[str, ...], page: int, output: Path | None, as_json: bool, **how: Any
) -> None:
    limit = how.pop("limit")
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
        click.echo(_summary(found, settings.within), err=True)
    else:
        _print_lines(found)
        click.echo(_summary(found, settings.within))
        if 0 < len(found.lines) < found.total:
            say("cli.concordance.page", first=skip + 1, last=skip + len(found.lines))
        elif skip >= found.total > 0:
            say("cli.concordance.past-the-end")
        if found.glossary is not None:
            _print_concept(found.glossary)
        if rows := [[each.word, each.left, each.right, each.log_dice] for each in found.collocates]:
            print_table(headings("cli.table.collocates"), rows, digits=1, above="")


def _print_concept(concept: "estante.Concept") -> None:
    click.secho("\n" + printable(Message("cli.concept.label", label=concept.label)), bold=True)
    also = concept.alternatives and Message("cli.concept.also", terms=concept.alternatives)
    under = concept.broader and Message("cli.concept.under", terms=concept.broader)
    for line in filter(None, [concept.definition, also, under, concept.uri and f"URI: {concept.uri}"]):
        click.echo(printable(f"  {line}"))


def _print_lines(found: "estante.Concordance") -> None:
    """The matches under one another, with as much of each side as a terminal holds."""
    if not found.lines:
        return
    places = [cited(_composed(x.id), x.page) + ("" if x.page else f":{x.line}") for x in found.lines]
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


def _summary(found: "estante.Concordance", within: "estante.Filters | None") -> str:
    if not found.total:
        code = "cli.concordance.none-within" if within else "cli.concordance.none"
        return printable(Message(code, term=found.term))
    forms = [f"{form} ({format_number(count)})" for form, count in found.forms.items()]
    documents = Message("cli.documents", n=found.documents)
    return printable(Message("cli.concordance.found", n=found.total, documents=documents, forms=forms))
