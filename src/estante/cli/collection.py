"""`estante add`, `info`, `remove` and `export`."""

from pathlib import Path

import click

import estante
from estante.cli.console import print_json, print_table
from estante.cli.options import FOLDER, SOURCE, Workspace, as_json, workspace

_collection = click.option(
    "--collection", "path", type=FOLDER, required=True, help="The collection's folder."
)


@click.command()
@as_json
@workspace(sources=True)
def add(workspace: Workspace, as_json: bool) -> None:
    """Put documents in a collection, making it if need be.

    Adding the same files again changes nothing; a changed file replaces its document. A folder that
    `estante export` wrote brings its corrections and judgements too.
    """
    if workspace.path is None or not workspace.sources:
        raise click.UsageError(
            "Name the documents and the collection: estante add SOURCE... --collection DIR"
        )
    with workspace.connect() as collection:
        added = estante.add_documents(
            collection, workspace.sources, text_column=workspace.text_column, id_column=workspace.id_column
        )
        total = len(collection.documents)
    if as_json:
        print_json(added)
    else:
        click.echo(
            f"{added.added:,} added, {added.replaced:,} replaced, {added.unchanged:,} unchanged; "
            f"{total:,} in {workspace.path}."
        )
    added.warn_of_skipped()


@click.command()
@_collection
@as_json
def info(path: Path, as_json: bool) -> None:
    """Show what a collection holds and the room that it takes."""

    with estante.open_collection(path) as collection:
        found = estante.describe_collection(collection)
    if as_json:
        print_json(found)
        return
    facts = {
        "Documents": f"{found.documents:,}",
        "Characters": f"{found.characters:,}",
        "Language": found.language or "not yet recognised",
        "Metadata": ", ".join(found.metadata) or "none",
        "Corrections": f"{found.corrections:,}",
        "Judgements": f"{found.judgements:,}",
    }
    print_table(["Collection", found.path], facts.items())
    if found.categories:
        click.echo()
        print_table(
            ["Category", "Documents"], [(name or "(none)", n) for name, n in found.categories.items()]
        )
    stored = [
        ("database", found.documents, found.database_bytes),
        *((f"layers/{layer.name}", layer.documents, layer.bytes) for layer in found.layers),
        *((f"derived/{name}", None, size) for name, size in found.derived.items()),
    ]
    click.echo()
    print_table(["Stored", "Documents", "MiB"], [(*row, size / 2**20) for *row, size in stored], digits=1)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--ids", "listed", type=SOURCE, help="A table with an id column, or a .txt with one id a line.")
@_collection
@as_json
def remove(ids: tuple[str, ...], listed: Path | None, path: Path, as_json: bool) -> None:
    """Remove documents, and erase their text from every file of the collection.

    Their labels and corrections go with them. The files that they were read from are not touched.
    """
    from estante.api.removal import read_ids

    if not ids and listed is None:
        raise click.UsageError("Name the documents to remove: their ids, or --ids FILE.")
    with estante.open_collection(path) as collection:
        removed = estante.remove_documents(collection, [*ids, *(read_ids(listed) if listed else ())])
        left = len(collection.documents)
    if as_json:
        print_json({"removed": removed, "documents": left})
    else:
        click.echo(f"{removed:,} removed; {left:,} in {path}.")


@click.command()
@_collection
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, allow_dash=True),
    help="A folder for everything, or a .jsonl, .csv, .tsv or .xlsx file for one table.",
)
@click.option(
    "--what",
    type=click.Choice(["documents", "labels", "corrections", "judgements"], False),
    help="The one table to write. Default: documents.",
)
@as_json
def export(path: Path, output: Path | None, what: str | None, as_json: bool) -> None:
    """Write the documents, labels, corrections and judgements in open formats.

    `estante add` takes an exported folder back. Without --output, one table is printed.
    """

    with estante.open_collection(path) as collection:
        if output is None or str(output) == "-":
            estante.export_table(collection, None, what or "documents")
            return
        if what or (output.suffix[1:].isalpha() and not output.is_dir()):
            estante.export_table(collection, output, what or "documents")
            written = [output]
        else:
            written = estante.export_collection(collection, output)
    if as_json:
        print_json({"files": written})
    else:
        click.echo(f"Wrote {', '.join(map(str, written))}.", err=True)
