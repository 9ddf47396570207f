"""The commands, each imported when it is asked for.

A command's module imports no feature at its top, so that its `--help` stays quick.
"""

import io
import sys
from gettext import gettext
from importlib import import_module
from typing import Any

import click

from estante.api.messages import current_locale, user_locale
from estante.cli.console import console
from estante.cli.wording import Command, Group, in_locale, variable

#: The module of each command, in the order of the help.
COMMANDS = {
    "start": "start",
    "shortcut": "start",
    "demo": "demo",
    "discover": "discover",
    "categorize": "categorize",
    "classify": "categorize",
    "categories": "categories",
    "suggest": "categorize",
    "review": "review",
    "audit": "audit",
    "duplicates": "duplicates",
    "evaluate": "evaluate",
    "tabulate": "tabulate",
    "report": "tabulate",
    "serve": "serve",
    "add": "collection",
    "info": "collection",
    "remove": "collection",
    "export": "collection",
    "search": "search",
    "concordance": "concordance",
    "thesaurus": "thesaurus",
    "entities": "entities",
    "discourse": "discourse",
    "experiment": "experiment",
    "fetch": "fetch",
    "harem": "harem",
}


class _Estante(Group):
    def main(self, *arguments: Any, **how: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would make a CSV's "\r\n" into "\r\r\n", which Excel reads as two rows.
                stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        with in_locale(user_locale()):
            return super().main(*arguments, **how)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = COMMANDS.get(cmd_name)
        return None if module is None else getattr(import_module(f"{__package__}.{module}"), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """A command's name is enough to find its help, so listing them imports none."""
        limit = formatter.width - 6 - max(map(len, COMMANDS))
        with formatter.section(gettext("Commands")):
            formatter.write_dl([(name, Command(name).get_short_help_str(limit)) for name in COMMANDS])

    def invoke(self, ctx: click.Context) -> Any:
        with console():
            return super().invoke(ctx)


@click.group(
    "estante", _Estante, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="estante")
@click.pass_context
def cli(context: click.Context) -> None:
    # Other threads and workers know the locale only from here. A page's is its visitor's.
    if context.invoked_subcommand not in ("serve", "start"):
        context.with_resource(variable("ESTANTE_LOCALE", current_locale()))
