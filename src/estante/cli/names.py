"""The subcommands of `estante entities` that list names, show one, and correct the list."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.cli.filters import conditions, filters
from estante.cli.options import NATURAL, POSITIVE, Workspace, as_json, workspace
from estante.cli.paths import INPUT, OUTPUT, TABLE
from estante.cli.printing import cited, headings, print_json, print_table, printable, say
from estante.cli.wording import argument, command, flag, option, setting

_SHOWN_VARIANTS = 4

_model = option("--model", type=INPUT)
_kinds = option("--kind", multiple=True, metavar="KIND")
_name = argument("name", metavar="NAME")
_names = argument("names", metavar="NAME...", nargs=-1, required=True)


@command("list")
@workspace(sources=True)
@_kinds
@option("--search", metavar="TEXT", default="")
@option("--category", metavar="NAME")
@conditions
@option("--document", metavar="ID")
@flag("--hidden")
@setting("--top", type=NATURAL, default=50)
@option("--skip", type=NATURAL, default=0)
@option("--output", "-o", type=TABLE)
@_model
@as_json
def list_(workspace: Workspace, top: int, output: Path | None, as_json: bool, **chosen: Any) -> None:
    from estante.api.names import NAME_COLUMNS, name_rows

    with workspace.open() as collection:
        names = estante.list_entities(collection, top=top or None, **chosen)
    if output:
        estante.write_table(output, NAME_COLUMNS, name_rows(names))
    if as_json:
        print_json({"names": names})
    elif not output:
        print_table(headings("cli.table.names"), name_rows(names, _SHOWN_VARIANTS))


@command()
@_name
@workspace()
@filters
@option("--by", metavar="COLUMN")
@setting("--limit", type=NATURAL, default=5)
@option("--skip", type=NATURAL, default=0)
@_model
@as_json
def show(workspace: Workspace, name: str, as_json: bool, **how: Any) -> None:
    with workspace.open() as collection:
        profile = estante.describe_name(collection, name, **how)
    if as_json:
        print_json(profile)
        return
    listed = profile.name
    say("names.summary", name=listed.name, kind=listed.category, mentions=listed.mentions, n=listed.documents)
    if others := [each.name for each in profile.candidates]:
        say("names.may-also-be", name=name, n=len(others), names=others)
    print_table(headings("names.table.variants"), listed.variants.items(), above="")
    if companions := [(x.name, x.category, x.documents) for x in profile.companions]:
        print_table(headings("names.table.companions"), companions, above="")
    if periods := [(x.period, x.mentions, x.documents, x.all_documents) for x in profile.timeline]:
        print_table(headings("names.table.timeline"), periods, above="")
    for passage in profile.passages:
        text = "".join(f"[{piece}]" if marked else piece for piece, marked in passage.parts())
        click.echo(f"\n{cited(passage.id, passage.page)}: {' '.join(printable(text).split())}")


@command()
@workspace(sources=True)
@option("--output", "-o", type=OUTPUT, required=True)
@_kinds
@filters
@setting("--top", type=POSITIVE, default=200)
@setting("--min-documents", type=POSITIVE, default=1)
@_model
@as_json
def network(workspace: Workspace, output: Path, as_json: bool, **how: Any) -> None:
    with workspace.open() as collection:
        nodes, edges = estante.export_name_network(collection, output, **how)
    if as_json:
        print_json({"nodes": nodes, "edges": edges})
    else:
        say("names.network-written", nodes=nodes, edges=edges, path=output)


@command()
@_names
@workspace()
@_model
@as_json
def merge(workspace: Workspace, as_json: bool, **what: Any) -> None:
    with workspace.open() as collection:
        _report(estante.merge_names(collection, **what), as_json)


@command()
@_name
@argument("variants", metavar="VARIANT...", nargs=-1, required=True)
@workspace()
@_model
@as_json
def split(workspace: Workspace, as_json: bool, **what: Any) -> None:
    with workspace.open() as collection:
        _report(estante.split_name(collection, **what), as_json)


@command()
@_name
@argument("heading", metavar="[HEADING]", required=False)
@workspace()
@option("--kind", metavar="KIND")
@_model
@as_json
def rename(workspace: Workspace, as_json: bool, **what: Any) -> None:
    with workspace.open() as collection:
        _report(estante.rename_name(collection, **what), as_json)


@command()
@_names
@workspace()
@_model
@as_json
def hide(workspace: Workspace, as_json: bool, **what: Any) -> None:
    with workspace.open() as collection:
        _report(estante.hide_names(collection, **what), as_json)


@command()
@_names
@workspace()
@_model
@as_json
def unhide(workspace: Workspace, as_json: bool, **what: Any) -> None:
    with workspace.open() as collection:
        _report(estante.hide_names(collection, hidden=False, **what), as_json)


@command()
@workspace()
@as_json
def edits(workspace: Workspace, as_json: bool) -> None:
    from estante.api.name_edits import described

    with workspace.open() as collection:
        found = estante.list_name_edits(collection)
    if as_json:
        print_json({"edits": found})
    else:
        print_table(headings("names.table.edits"), [(x.number, x.time[:16], described(x)) for x in found])


@command()
@argument("number", metavar="[NUMBER]", type=POSITIVE, required=False)
@workspace()
@as_json
def undo(workspace: Workspace, number: int | None, as_json: bool) -> None:
    with workspace.open() as collection:
        _report(estante.undo_name_edit(collection, number), as_json, "names.undone")


def _report(edit: "estante.NameEdit", as_json: bool, code: str = "names.edited") -> None:
    from estante.api.name_edits import described

    if as_json:
        print_json(edit)
    else:
        say(code, number=edit.number, edit=described(edit))


#: Subcommands of `estante entities`.
COMMANDS = (list_, show, network, merge, split, rename, hide, unhide, edits, undo)
