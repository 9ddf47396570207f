"""`estante entities list`: who and what is mentioned."""

from pathlib import Path
from typing import Any

import estante
from estante.cli.filters import conditions
from estante.cli.options import NATURAL, Workspace, as_json, workspace
from estante.cli.paths import INPUT, TABLE
from estante.cli.printing import headings, print_json, print_table
from estante.cli.wording import command, option, setting

_SHOWN_VARIANTS = 4


@command("list")
@workspace(sources=True)
@option("--kind", multiple=True, metavar="KIND")
@option("--category", metavar="NAME")
@conditions
@option("--document", metavar="ID")
@setting("--top", type=NATURAL, default=50)
@option("--output", "-o", type=TABLE)
@option("--model", type=INPUT)
@as_json
def list_(workspace: Workspace, top: int, output: Path | None, as_json: bool, **filters: Any) -> None:
    with workspace.open() as collection:
        names = estante.list_entities(collection, top=top or None, **filters)
    shown, rows = None if output else _SHOWN_VARIANTS, []
    for each in names:
        variants = [variant for variant in each.variants if variant != each.name][:shown]
        rows.append([each.name, each.category, each.mentions, each.documents, "; ".join(variants)])
    if output:
        estante.write_table(output, ["name", "category", "mentions", "documents", "variants"], rows)
    if as_json:
        print_json({"names": names})
    elif not output:
        print_table(headings("cli.table.names"), rows)


#: Subcommands of `estante entities`.
COMMANDS = (list_,)
