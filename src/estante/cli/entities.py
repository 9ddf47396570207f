"""`estante entities`: tag names, list them, and train a tagger."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

import click

import estante
from estante.cli.console import print_json, print_table, printable
from estante.cli.options import FOLDER, INPUT, OUTPUT, TABLE, Workspace, as_json, workspace

if TYPE_CHECKING:
    from estante.api.entities import TrainedTagger
    from estante.formats.entities import AnnotatedText

#: The outputs that are not annotated text.
_FORMATS = {".txt": "text", ".csv": "table", ".tsv": "table", ".xlsx": "table"}
_COLUMNS = ("start", "end", "text", "category", "type", "gender", "number")
_COLOURS = {"PESSOA": "green", "ORGANIZACAO": "blue", "LOCAL": "yellow", "TEMPO": "cyan", "VALOR": "cyan"}
_OTHER_COLOURS = ("magenta", "red", "bright_magenta", "bright_red", "bright_blue")
_SHOWN_VARIANTS = 4

_model = click.option("--model", type=INPUT, help="A tagger made by `estante entities train`.")
_saved = click.option(
    "--output",
    "-o",
    "--save",
    "--model",
    "output",
    type=OUTPUT,
    required=True,
    help="The file to save the tagger in.",
)


class _Entities(click.Group):
    """Whatever does not start with a subcommand's name is for `tag`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args and args[0] in self.commands else ["tag", *args])


@click.group(cls=_Entities)
def entities() -> None:
    """Find and list the names of people, places and organisations."""


@entities.command(
    epilog="The word `tag` may be left out. See also `estante entities list` (who and what is mentioned), "
    "`estante entities train` (your own categories) and `estante entities rebuild`."
)
@workspace(sources=True)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "harem", "conll", "sgml", "text"], False),
    help="Default: text on a terminal, else by the output's extension, else jsonl.",
)
@click.option(
    "--output", "-o", type=OUTPUT, help="Write here. A .csv or .xlsx table has a row for each name."
)
@_model
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
def tag(
    workspace: Workspace, format: str | None, output: Path | None, model: Path | None, as_json: bool
) -> None:
    """Find the names in documents, with their category, type, gender and number."""
    from estante.formats.entities import write_annotated

    if as_json and format not in (None, "jsonl"):
        raise click.UsageError(f"--json and --format {format} ask for two formats. Give one of them.")
    if as_json:
        format = "jsonl"
    elif format is None:
        format = _FORMATS.get(output.suffix.lower()) if output else "text" if sys.stdout.isatty() else None
    with workspace.open() as collection:
        documents = estante.tag_entities(collection, model=model)
        if format == "text":
            _highlight(documents, output)
        elif format == "table" and output:
            found = ((each.id, entity) for each in documents for entity in each.entities)
            rows = ([id_, *(getattr(entity, name) for name in _COLUMNS)] for id_, entity in found)
            estante.write_table(output, ["id", *_COLUMNS], rows)
        else:
            write_annotated(documents, output, format)


@entities.command("list")
@workspace(sources=True)
@click.option("--kind", multiple=True, metavar="KIND", help="Only these names: PESSOA, LOCAL, TEMPO...")
@click.option("--category", metavar="NAME", help="Only the documents that were sorted into this category.")
@click.option("--document", metavar="ID", help="Only this document.")
@click.option("--top", type=click.IntRange(min=0), default=50, show_default=True, help="How many; 0 is all.")
@click.option("--output", "-o", type=TABLE, help="Write a .csv, .xlsx or .jsonl table.")
@_model
@as_json
def list_(workspace: Workspace, top: int, output: Path | None, as_json: bool, **filters: Any) -> None:
    """List who and what is mentioned, with the variants of each name."""
    with workspace.open() as collection:
        names = estante.list_entities(collection, top=top or None, **filters)
    header = ["name", "category", "mentions", "documents", "variants"]
    shown = None if output else _SHOWN_VARIANTS
    rows = [
        [
            x.name,
            x.category,
            x.mentions,
            x.documents,
            "; ".join([v for v in x.variants if v != x.name][:shown]),
        ]
        for x in names
    ]
    if output:
        estante.write_table(output, header, rows)
    if as_json:
        print_json({"names": names})
    elif not output:
        print_table(header, rows)


@entities.command()
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@_saved
@click.option(
    "--epochs", type=click.IntRange(min=1), default=20, show_default=True, help="Passes over the text."
)
@click.option(
    "--networks", type=click.IntRange(1, 10), default=1, show_default=True, help="More are slower and surer."
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Of the random choices."
)
@click.option("--language", type=click.Choice(["pt", "en"], False), help="Recognised when absent.")
@click.option("--language-model", type=FOLDER, help="Start from this spaCy model's word vectors.")
@as_json
def train(
    files: tuple[Path, ...],
    output: Path,
    language: str | None,
    language_model: Path | None,
    as_json: bool,
    **effort: int,
) -> None:
    """Learn your own categories from annotated files.

    Each FILE is HAREM markup, CoNLL columns or JSON Lines with the text and its entities.
    """
    from estante.api.entities import Training

    training = Training(**effort)
    _report(
        estante.train_tagger(files, output, training, language=language, language_model=language_model),
        as_json,
    )


@entities.command()
@click.argument("first", metavar="FIRST.xml", type=INPUT)
@click.argument("first_sgml", metavar="FIRST.sgml", type=INPUT)
@click.argument("second", metavar="SECOND.xml", type=INPUT)
@_saved
@as_json
def rebuild(first: Path, first_sgml: Path, second: Path, output: Path, as_json: bool) -> None:
    """Train Estante's own Portuguese tagger again from the HAREM golden collections."""
    from estante.api.entities import rebuild_tagger

    _report(rebuild_tagger(first, first_sgml, second, output), as_json)


def _report(trained: "TrainedTagger", as_json: bool) -> None:
    if as_json:
        print_json(trained)
        return
    print_table(["category", "names"], trained.categories.items())
    click.echo(printable(f"\nLearnt from {trained.words:,} words. Use it with --model {trained.model}"))


def _highlight(documents: "Iterable[AnnotatedText]", output: Path | None) -> None:
    """Each name in brackets with its category; Click drops the colours outside a terminal."""
    from estante.formats.output import text_output

    with text_output(output) as stream:
        for document in documents:
            text, done = printable(document.text or ""), 0
            pieces = [click.style(f"# {printable(document.id)}", bold=True), "\n"]
            for entity in document.entities:
                category = printable(entity.category or "")
                colour = (
                    _COLOURS.get(category) or _OTHER_COLOURS[crc32(category.encode()) % len(_OTHER_COLOURS)]
                )
                marked = click.style(f"[{text[entity.start : entity.end]}]({category})", fg=colour)
                pieces += [text[done : entity.start], marked]
                done = entity.end
            click.echo("".join([*pieces, text[done:]]).rstrip() + "\n", stream)
