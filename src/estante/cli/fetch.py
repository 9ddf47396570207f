"""`estante fetch`."""

import click

import estante
from estante.cli.options import LANGUAGE
from estante.cli.wording import argument, command


@command()
@argument("languages", nargs=-1, required=True, type=LANGUAGE)
def fetch(languages: tuple[str, ...]) -> None:
    for language in languages:
        click.echo(estante.fetch_language(language))
