"""`estante demo`."""

from pathlib import Path

import click

import estante
from estante.cli.categorize import summarise
from estante.cli.options import FOLDER


@click.command()
@click.argument("folder", type=FOLDER, default="estante-demo")
def demo(folder: Path) -> None:
    """Sort a bundled collection and leave a report to open.

    The Portuguese texts are model-written. They go into FOLDER (estante-demo), with their categories.
    """
    estante.write_demo(folder)
    with estante.open_collection() as collection:
        estante.add_documents(collection, folder / "noticias")
        sorting = estante.sort_documents(collection, folder / "categorias.txt")
        sorting.write(folder / "labels.xlsx")
        sorting.write_report(folder / "report.html")
        summarise(sorting)
    click.echo(f"\nThe texts are model-written. Open the report: {(folder / 'report.html').resolve()}")
    click.echo("To do the same with your own documents:")
    click.echo("  estante categorize YOUR-FOLDER --categories categorias.txt --output labels.xlsx")
