"""The `thesaurus` commands that change it, and that make a scheme of it."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api import choices
from estante.api.messages import Message, log
from estante.cli.options import POSITIVE, Registered, Workspace, as_json, mistake, workspace
from estante.cli.paths import FILE, INPUT
from estante.cli.printing import headings, print_json, print_table, printable, say
from estante.cli.wording import argument, command, flag, option, setting

#: How many of a revision's edits are printed.
SHOWN = 20

method_option = option("--method", type=Registered(choices.thesaurus_methods))


@command()
@argument("term", nargs=-1, required=True)
@workspace()
@flag("--add")
@flag("--delete")
@flag("--restore")
@option("--rename", metavar="TEXT")
@option("--prefer", metavar="TEXT")
@option("--merge-into", metavar="TERM")
@option("--alternative", "alternatives", multiple=True, metavar="TEXT")
@option("--definition", metavar="TEXT")
@flag("--accept-definition")
@option("--note", metavar="TEXT")
@option("--field", metavar="NAME")
@method_option
def edit(workspace: Workspace, term: tuple[str, ...], method: str | None, **asked: Any) -> None:
    text = " ".join(term)
    if all(value in (None, False, ()) for value in asked.values()):
        raise mistake("cli.thesaurus.no-edit")
    with workspace.open() as collection:
        if asked["accept_definition"]:
            if not (offered := estante.describe_term(collection, text, method, top=0).offered):
                raise estante.EstanteError("cli.thesaurus.no-offer", term=text)
            asked["definition"] = " ".join(offered[0].text.split())
        with estante.edit_thesaurus(collection, method) as editor:
            if asked["add"]:
                editor.add(text)
            if asked["restore"]:
                editor.restore(text)
            texts = {name: asked[name] for name in ("definition", "note", "field")}
            editor.describe(text, alternatives=[] if "" in asked["alternatives"] else None, **texts)
            editor.add_alternatives(text, asked["alternatives"])
            for name, change in (
                ("rename", editor.rename),
                ("prefer", editor.prefer),
                ("merge_into", editor.merge),
            ):
                if asked[name] is not None:
                    change(text, asked[name])
                    text = asked[name]
            if asked["delete"]:
                editor.delete(text)
    _print_edits(editor.revision)


@command()
@argument("term")
@argument("related", metavar="OTHER")
@workspace()
@setting("--as", "relation", type=Registered(choices.thesaurus_relations), default="related")
@flag("--remove")
@method_option
def link(
    workspace: Workspace, term: str, related: str, relation: str, remove: bool, method: str | None
) -> None:
    with workspace.open() as collection, estante.edit_thesaurus(collection, method) as editor:
        if remove:
            editor.unlink(term, related)
        else:
            editor.link(term, related, relation)
    _print_edits(editor.revision)


@command()
@workspace()
@option("--output", "-o", type=FILE)
@option("--edits", type=INPUT)
@method_option
@as_json
def workbook(
    workspace: Workspace, output: Path | None, edits: Path | None, method: str | None, as_json: bool
) -> None:
    if (output is None) == (edits is None):
        raise mistake("cli.thesaurus.one-way")
    with workspace.open() as collection:
        if output is not None:
            if output.exists():  # it may hold edits that were never sent
                raise estante.EstanteError("cli.thesaurus.workbook-exists", path=output)
            estante.open_thesaurus(collection, method).close()
            estante.write_thesaurus_workbook(collection, output, method)
        changes = edits and estante.read_thesaurus_workbook(collection, edits, method)
    if as_json:
        print_json(changes or {"output": output})
    elif not changes:
        say("cli.thesaurus.workbook-written", path=output)
    else:
        made = changes.revision.edits if changes.revision else ()
        say("editing.workbook-read", rows=changes.rows, n=len(made))
        if made:
            _print_edits(changes.revision)
        for conflict in changes.conflicts:
            log.warning(conflict)


@command()
@workspace()
@as_json
def history(workspace: Workspace, as_json: bool) -> None:
    from estante.api.thesaurus_edits import describe_edit

    with workspace.open() as collection:
        revisions = estante.thesaurus_history(collection)
    if as_json:
        print_json({"revisions": revisions})
        return
    undone = Message("cli.thesaurus.undone-mark")
    rows = (
        (x.id, x.time[:16].replace("T", " "), len(x.edits), undone * x.undone, describe_edit(x.edits[0]))
        for x in revisions
    )
    print_table(headings("cli.thesaurus.history-columns"), rows)


@command()
@argument("revision", required=False, metavar="[ID]")
@workspace()
@flag("--redo")
def undo(workspace: Workspace, revision: str | None, redo: bool) -> None:
    with workspace.open() as collection:
        changed = estante.undo_revision(collection, revision, redo=redo)
    say("cli.thesaurus.redone" if redo else "cli.thesaurus.undone", id=changed.id)
    _print_edits(changed)


@command()
@argument("file", type=INPUT, required=False)
@workspace()
@flag("--replace", "replacing")
@as_json
def glossary(workspace: Workspace, file: Path | None, replacing: bool, as_json: bool) -> None:
    from estante.api.thesaurus import glossary_summary

    with workspace.open() as collection:
        check = estante.check_glossary(collection, file)
        if kept := file is not None and (replacing or not check.replaces):
            estante.set_glossary(collection, check)
    if as_json:
        print_json(
            {"entries": len(check.concepts), "absent": check.absent, "complete": check.complete, "kept": kept}
        )
        return
    click.echo(printable("\n".join(glossary_summary(check, every=file is None))))
    if file is not None:
        say(
            "cli.thesaurus.glossary-kept" if kept else "cli.thesaurus.glossary-not-kept",
            entries=check.replaces,
        )


@command()
@argument("names", nargs=-1, metavar="[TERM]...")
@workspace()
@option("--field", metavar="NAME")
@setting("--depth", type=POSITIVE, default=2)
@option("--output", "-o", type=FILE)
@method_option
def categories(
    workspace: Workspace, names: tuple[str, ...], output: Path | None, method: str | None, **how: Any
) -> None:
    with workspace.open() as collection, estante.open_thesaurus(collection, method) as built:
        scheme = estante.thesaurus_categories(built, *names, **how)
    if output is None:
        click.echo(printable(estante.format_categories(scheme)), nl=False)
    else:
        estante.write_categories(output, scheme)


def _print_edits(revision: "estante.Revision | None") -> None:
    from estante.api.thesaurus_edits import describe_edit

    edits = revision.edits if revision else ()
    for each in edits[:SHOWN]:
        click.echo(printable(describe_edit(each)))
    if len(edits) > SHOWN:
        say("editing.more", n=len(edits) - SHOWN)
    if not edits:
        say("editing.no-change")


COMMANDS = (edit, link, workbook, history, undo, glossary, categories)
