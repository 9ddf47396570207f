"""`estante entities`: tag names, list them, and train a tagger."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zlib import crc32

import click

import estante
from estante.cli import names
from estante.cli.options import LANGUAGE, NATURAL, POSITIVE, Workspace, as_json, mistake, workspace
from estante.cli.paths import FOLDER, INPUT, OUTPUT
from estante.cli.printing import cited, headings, print_json, print_table, printable, say
from estante.cli.wording import Group, argument, flag, option, setting

#: The outputs that are not annotated text.
_FORMATS = {".txt": "text", ".csv": "table", ".tsv": "table", ".xlsx": "table"}
_COLUMNS = ("start", "end", "text", "category", "type", "gender", "number", "page")
_COLOURS = {"PESSOA": "green", "ORGANIZACAO": "blue", "LOCAL": "yellow", "TEMPO": "cyan", "VALOR": "cyan"}
_OTHER_COLOURS = ("magenta", "red", "bright_magenta", "bright_red", "bright_blue")

_saved = option("--output", "-o", "--save", "--model", "output", type=OUTPUT, required=True)


class _Entities(Group):
    """Whatever does not start with a subcommand's name is for `tag`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args and args[0] in self.commands else ["tag", *args])


entities = _Entities("entities")
for _command in names.COMMANDS:
    entities.add_command(_command)


@entities.command()
@workspace(sources=True)
@option("--format", type=click.Choice(["jsonl", "harem", "conll", "sgml", "text"], False))
@option("--output", "-o", type=OUTPUT)
@setting("--guidelines", type=click.Choice(["harem", "plain"], False), default="harem")
@option("--model", type=INPUT)
@flag("--json", "as_json")
def tag(workspace: Workspace, format: str | None, output: Path | None, as_json: bool, **tagger: Any) -> None:
    from estante.api.outputs import write_annotated

    if as_json and format not in (None, "jsonl"):
        raise mistake("cli.entities.two-formats", format=format)
    if as_json:
        format = "jsonl"
    elif format is None:
        format = _FORMATS.get(output.suffix.lower()) if output else "text" if sys.stdout.isatty() else None
    with workspace.open() as collection:
        documents = estante.tag_entities(collection, **tagger)
        if format == "text":
            _highlight(documents, output)
        elif format == "table" and output:
            found = ((each.id, entity) for each in documents for entity in each.entities)
            columns = (*_COLUMNS, "value") if tagger["guidelines"] == "plain" else _COLUMNS
            rows = ([id_, *_cells(entity, columns)] for id_, entity in found)
            estante.write_table(output, ["id", *columns], rows)
        else:
            write_annotated(documents, output, format)


@entities.command()
@argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@_saved
@setting("--epochs", type=POSITIVE, default=20)
@setting("--networks", type=click.IntRange(1, 10), default=1)
@setting("--seed", type=NATURAL, default=0)
@option("--language", type=LANGUAGE)
@option("--language-model", type=FOLDER)
@as_json
def train(
    files: tuple[Path, ...], output: Path, epochs: int, networks: int, seed: int, as_json: bool, **start: Any
) -> None:
    training = estante.Training(epochs=epochs, networks=networks, seed=seed)
    _report(estante.train_tagger(files, output, training, **start), as_json)


@entities.command()
@argument("first", metavar="FIRST.xml", type=INPUT)
@argument("first_sgml", metavar="FIRST.sgml", type=INPUT)
@argument("second", metavar="SECOND.xml", type=INPUT)
@_saved
@as_json
def rebuild(first: Path, first_sgml: Path, second: Path, output: Path, as_json: bool) -> None:
    from estante.api.entities import rebuild_tagger

    _report(rebuild_tagger(first, first_sgml, second, output), as_json)


def _report(trained: "estante.TrainedTagger", as_json: bool) -> None:
    if as_json:
        print_json(trained)
        return
    print_table(headings("cli.table.learnt"), trained.categories.items())
    click.echo()
    say("cli.entities.learnt", n=trained.words, model=trained.model)


def _cells(entity: "estante.Entity", columns: Iterable[str]) -> list[Any]:
    """A spreadsheet would show the page break within a name as a sign."""
    text = " ".join(entity.text.split()) if "\f" in entity.text else entity.text
    return [text if name == "text" else getattr(entity, name) for name in columns]


def _highlight(documents: "Iterable[estante.AnnotatedText]", output: Path | None) -> None:
    """Each name in brackets with its category; Click drops the colours outside a terminal."""
    from estante.api.outputs import text_output

    with text_output(output) as stream:
        for document in documents:
            text, done = printable(document.text or ""), 0
            pieces = [click.style(f"# {printable(document.id)}", bold=True), "\n"]
            for entity in document.entities:
                category = printable(entity.category or "")
                other = _OTHER_COLOURS[crc32(category.encode()) % len(_OTHER_COLOURS)]
                colour = _COLOURS.get(category, other)
                label = cited(category, entity.page)
                marked = click.style(f"[{text[entity.start : entity.end]}]({label})", fg=colour)
                pieces += [text[done : entity.start], marked]
                done = entity.end
            click.echo("".join([*pieces, text[done:]]).rstrip() + "\n", stream)
