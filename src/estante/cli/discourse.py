"""`estante discourse`."""

from pathlib import Path

import click

import estante
from estante.cli.options import OUTPUT, Workspace, as_json, workspace
from estante.discourse.rules import RULES
from estante.discourse.writers import WRITERS

_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".xml": "xml", ".svg": "svg", ".conll": "conll"}


@click.command()
@workspace(sources=True)
@click.option(
    "--rules",
    type=click.Choice(list(RULES), False),
    default="full",
    show_default=True,
    help="The whole theory, or only the algorithms that Bossois (2010) prints.",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(list(WRITERS), False),
    help="Default: by the extension of --output, else text.",
)
@click.option(
    "--text-mode",
    type=click.IntRange(1, 4),
    help="For --format rewritten. 1: the text; 2: its terms; 3: antecedents in place of anaphors; "
    "4 (the default): both.",
)
@click.option(
    "--names", is_flag=True, help="Run the name tagger first: slower, and surer of who is a person."
)
@click.option("--id", "ids", metavar="ID", multiple=True, help="Only this document. May be repeated.")
@click.option("--output", "-o", type=OUTPUT, help="The file to write. Default: the standard output.")
@as_json
def discourse(
    workspace: Workspace,
    rules: str,
    layout: str | None,
    text_mode: int | None,
    names: bool,
    ids: tuple[str, ...],
    output: Path | None,
    as_json: bool,
) -> None:
    """Show what refers to what, and what each text is most about.

    SOURCE is a file, a folder or - for the standard input. It may be CoNLL-U or PALAVRAS output.
    """

    if as_json and layout not in (None, "text", "json"):
        raise click.UsageError(f"--json and --format {layout} ask for different things. Leave one out.")
    implied = "rewritten" if text_mode else _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    layout = "json" if as_json else layout or implied
    if text_mode and layout != "rewritten":
        raise click.UsageError("--text-mode goes with --format rewritten. Use that format, or leave it out.")
    with workspace.open() as collection:
        analyses = estante.analyse_discourse(
            collection, rules=rules, names=names, ids=ids or None, text_mode=text_mode or 4
        )
        estante.write_discourse(analyses, output, layout)
