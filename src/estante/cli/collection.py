"""`estante add`, `info`, `remove` and `export`."""

import click

import estante
from estante.cli.console import print_json
from estante.cli.options import Workspace, as_json, workspace


@click.command()
@as_json
@workspace(sources=True)
def add(workspace: Workspace, as_json: bool) -> None:
    """Put documents in a collection, making it if need be.

    Adding the same files again changes nothing; a changed file replaces its document.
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
