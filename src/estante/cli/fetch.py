"""`estante fetch`."""

import click

import estante


@click.command()
@click.argument("languages", nargs=-1, required=True, type=click.Choice(["pt", "en"], False))
def fetch(languages: tuple[str, ...]) -> None:
    """Download language models now, to work offline later.

    Prints each model's folder, which can be copied to another computer for --language-model.
    """
    for language in languages:
        click.echo(estante.fetch_language(language))
