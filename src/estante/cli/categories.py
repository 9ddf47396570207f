"""`estante categories`: list, rename, merge, move and remove a collection's categories."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import estante
from estante.api.categories import answer_counts, warn_of_stranded
from estante.api.messages import warn
from estante.cli.options import Workspace, as_json, mistake, workspace
from estante.cli.paths import FILE
from estante.cli.printing import headings, print_json, print_table, say
from estante.cli.wording import Group, argument, flag, option

categories = Group("categories")


@categories.command("list")
@workspace()
@option("--output", "-o", type=FILE)
@as_json
def list_(workspace: Workspace, output: Path | None, as_json: bool) -> None:
    with workspace.open() as collection:
        if not (scheme := estante.stored_categories(collection)):
            raise estante.EstanteError("categorize.not-sorted")
        counts, answered = collection.labels.statistics.counts(), answer_counts(collection)
        documents, answers = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for each in scheme:
            for depth in range(len(each.levels)):
                documents[each.levels[: depth + 1]] += counts.get(each.path, 0)
                answers[each.levels[: depth + 1]] += answered.get(each.id or 0, 0)
        rows = [[x.path, x.code, documents[x.levels], answers[x.levels], list(x.words)] for x in scheme]
        if output is not None:
            estante.write_categories(output, scheme)
        if as_json:
            keys = ("category", "code", "documents", "answers", "words")
            listed = [dict(zip(keys, row, strict=True)) for row in rows]
            print_json({"categories": listed, "stranded": _stranded(estante.stranded_answers(collection))})
        elif output is None:
            print_table(headings("categories.table"), [[*row[:-1], row[-1][:6]] for row in rows])  # type: ignore[index]
        warn_of_stranded(collection)


@categories.command()
@argument("category")
@argument("name")
@workspace()
@as_json
def rename(workspace: Workspace, category: str, name: str, as_json: bool) -> None:
    with workspace.open() as collection:
        _tell(collection, estante.rename_category(collection, category, name), as_json)


@categories.command()
@argument("category", nargs=-1, required=True)
@option("--into", metavar="CATEGORY", required=True)
@workspace()
@as_json
def merge(workspace: Workspace, category: tuple[str, ...], into: str, as_json: bool) -> None:
    with workspace.open() as collection:
        _tell(collection, estante.merge_categories(collection, category, into), as_json)


@categories.command()
@argument("category")
@option("--under", metavar="CATEGORY")
@flag("--top")
@workspace()
@as_json
def move(workspace: Workspace, category: str, under: str | None, top: bool, as_json: bool) -> None:
    if top == (under is not None):
        raise mistake("categories.under-or-top")
    with workspace.open() as collection:
        _tell(collection, estante.move_category(collection, category, under), as_json)


@categories.command()
@argument("category")
@workspace()
@as_json
def remove(workspace: Workspace, category: str, as_json: bool) -> None:
    with workspace.open() as collection:
        _tell(collection, estante.remove_category(collection, category), as_json)


def _tell(collection: "estante.Collection", changes: "estante.SchemeChanges", as_json: bool) -> None:
    if as_json:
        done = {name: getattr(changes, name) for name in ("renamed", "merged", "removed")}
        print_json(done | {"stranded": _stranded(changes.stranded)})
    else:
        for old, new in changes.renamed.items():
            say("categories.renamed", old=old, new=new)
        for old, new in changes.merged.items():
            say("categories.merged", old=old, new=new)
        for name in changes.removed:
            say("categories.removed", name=name)
    warn_of_stranded(collection)
    blanks = collection.labels.statistics.blanks()
    if waiting := blanks.get("category-removed", 0) + blanks.get("category-divided", 0):
        warn("categories.sort-again", n=waiting, path=collection.path)


def _stranded(stranded: "Iterable[estante.Stranded]") -> list[dict[str, Any]]:
    return [{"category": x.category.path, "answers": x.answers, "divided": x.divided} for x in stranded]
