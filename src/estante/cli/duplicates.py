"""`estante duplicates`."""

from pathlib import Path

import click

import estante
from estante.cli.options import Workspace, as_json, workspace
from estante.cli.paths import TABLE
from estante.cli.printing import print_json
from estante.cli.wording import command, option


@command()
@workspace(sources=True)
@option("--output", "-o", type=TABLE)
@as_json
def duplicates(workspace: Workspace, output: Path | None, as_json: bool) -> None:
    with workspace.open() as collection:
        found = estante.find_duplicates(collection)
        if output or not as_json:
            found.write(output)
        if as_json:
            print_json({"documents": len(collection.documents), "groups": len(found), "copies": list(found)})
        click.echo(found.summary(), err=True)
