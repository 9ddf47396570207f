"""`estante discourse`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api import choices
from estante.cli.options import Registered, Workspace, as_json, mistake, workspace
from estante.cli.paths import OUTPUT
from estante.cli.wording import command, flag, option, setting

_BY_SUFFIX = {f".{name}": name for name in ("json", "xml", "svg", "html", "conll", "conllu")}
_BY_SUFFIX |= {".jsonl": "json", ".htm": "html"}


@command()
@workspace(sources=True)
@setting("--rules", type=Registered(choices.discourse_rules), default="learned")
@option("--format", "layout", type=Registered(choices.discourse_formats))
@option("--text-mode", type=click.IntRange(1, 4))
@flag("--names")
@option("--id", "ids", metavar="ID", multiple=True)
@option("--output", "-o", type=OUTPUT)
@as_json
def discourse(
    workspace: Workspace, layout: str | None, output: Path | None, as_json: bool, **how: Any
) -> None:
    text_mode, ids = how.pop("text_mode"), how.pop("ids")
    if as_json and layout not in (None, "text", "json"):
        raise mistake("cli.discourse.two-formats", format=layout)
    implied = "rewritten" if text_mode else _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    layout = "json" if as_json else layout or implied
    if text_mode and layout != "rewritten":
        raise mistake("cli.discourse.text-mode")
    with workspace.open() as collection:
        analyses = estante.analyse_discourse(collection, ids=ids or None, text_mode=text_mode or 4, **how)
        estante.write_discourse(analyses, output, layout)
