"""The commands, each imported when it is asked for.

A command's module imports only Click and `options` at its top, so that `--help` stays quick.
"""

from pkgutil import resolve_name
from typing import Any

import click

from estante.cli.console import console

COMMANDS = {
    "demo": "demo:demo",
    "categorize": "categorize:categorize",
    "classify": "categorize:classify",
    "suggest": "categorize:suggest",
    "evaluate": "evaluate:evaluate",
    "serve": "serve:serve",
    "add": "collection:add",
    "info": "collection:info",
    "remove": "collection:remove",
    "export": "collection:export",
    "search": "search:search",
    "concordance": "concordance:concordance",
    "thesaurus": "thesaurus:thesaurus",
    "entities": "entities:entities",
    "discourse": "discourse:discourse",
    "experiment": "experiment:experiment",
    "fetch": "fetch:fetch",
    "harem": "harem:harem",
}


class _Estante(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"{__package__}.{COMMANDS[cmd_name]}") if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        with console():
            return super().invoke(ctx)


@click.group(cls=_Estante, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="estante")
def cli() -> None:
    """Sort, search and make sense of unlabelled Portuguese and English documents.

    Start with `estante demo`, or with `estante serve --collection DIR` to work in a browser.
    """
