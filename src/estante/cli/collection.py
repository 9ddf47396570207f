"""`estante add`, `info`, `remove` and `export`."""

from pathlib import Path

import click

import estante
from estante.api.messages import Message, format_number, inform
from estante.cli.filters import filters
from estante.cli.options import Workspace, as_json, collection_path, mistake, workspace
from estante.cli.paths import SOURCE
from estante.cli.printing import headings, print_json, print_table, say
from estante.cli.wording import argument, command, flag, option


@command()
@flag("--undo")
@as_json
@workspace(sources=True)
def add(workspace: Workspace, undo: bool, as_json: bool) -> None:
    if undo:
        _undo(workspace, as_json)
        return
    if workspace.path is None or not workspace.sources:
        raise mistake("cli.add.incomplete")
    with workspace.connect() as collection:
        added = workspace.add_to(collection)
        total = len(collection.documents)
    if as_json:
        print_json(added)
    else:
        counts = {"added": added.added, "replaced": added.replaced, "unchanged": added.unchanged}
        say("cli.add.done", **counts, total=total, path=workspace.path)
    added.warn_of_skipped()


def _undo(workspace: Workspace, as_json: bool) -> None:
    if workspace.path is None or workspace.sources:
        raise mistake("collection.undo-alone")
    with workspace.connect() as collection:
        undone = estante.undo_addition(collection)
        total = len(collection.documents)
    if as_json:
        print_json(undone)
    else:
        counts = {"removed": undone.removed, "restored": undone.restored}
        say("collection.undone", **counts, total=total, path=workspace.path)


@command()
@collection_path
@as_json
def info(path: Path, as_json: bool) -> None:
    with estante.open_collection(path) as collection:
        found = estante.describe_collection(collection)
    if as_json:
        print_json(found)
        return
    facts = [
        format_number(found.documents),
        format_number(found.characters),
        found.language or Message("cli.info.no-language"),
        found.metadata or Message("cli.info.no-metadata"),
        format_number(found.corrections),
        format_number(found.judgements),
    ]
    title, *names = headings("cli.table.facts")
    print_table([title, found.path], zip(names, facts, strict=True))
    if len(found.languages) > 1:
        spoken = [(f"{Message(f'language.name.{code}')} ({code})", n) for code, n in found.languages.items()]
        print_table(headings("language.table.counts"), spoken, above="")
    if sizes := [(name or Message("cli.no-category"), n) for name, n in found.categories.items()]:
        print_table(headings("cli.table.categories"), sizes, above="")
    stored = [
        (Message("cli.info.database"), found.documents, found.database_bytes),
        *((f"layers/{layer.name}", layer.documents, layer.bytes) for layer in found.layers),
        *((f"derived/{name}", None, size) for name, size in found.derived.items()),
    ]
    print_table(headings("cli.table.stored"), [(*row, size / 2**20) for *row, size in stored], 1, above="")


@command()
@argument("ids", metavar="[ID]...", nargs=-1)
@option("--ids", "listed", type=SOURCE)
@collection_path
@as_json
def remove(ids: tuple[str, ...], listed: Path | None, path: Path, as_json: bool) -> None:
    from estante.api.removal import read_ids

    if not ids and listed is None:
        raise mistake("cli.remove.incomplete")
    with estante.open_collection(path) as collection:
        removed = estante.remove_documents(collection, [*ids, *(read_ids(listed) if listed else ())])
        left = len(collection.documents)
    if as_json:
        print_json({"removed": removed, "documents": left})
    else:
        say("cli.remove.done", n=removed, left=left, path=path)


@command()
@collection_path
@option("--output", "-o", type=click.Path(path_type=Path, allow_dash=True))
@option("--what", type=click.Choice(["documents", "labels", "corrections", "judgements"], False))
@filters
@as_json
def export(
    path: Path, output: Path | None, what: str | None, within: "estante.Filters", as_json: bool
) -> None:
    with estante.open_collection(path) as collection:
        if output is None or str(output) == "-":
            estante.export_table(collection, None, what or "documents", within=within)
            return
        if what or (output.suffix[1:].isalpha() and not output.is_dir()):
            estante.export_table(collection, output, what or "documents", within=within)
            written = [output]
        elif within:
            raise estante.EstanteError("tabulation.filtered-folder", path=output)
        else:
            written = estante.export_collection(collection, output)
    if as_json:
        print_json({"files": written})
    else:
        inform("cli.wrote", paths=written)
