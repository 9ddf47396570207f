"""`estante demo`."""

from pathlib import Path

import estante
from estante.cli.categorize import summarise
from estante.cli.paths import FOLDER
from estante.cli.printing import say
from estante.cli.wording import argument, command


@command()
@argument("folder", type=FOLDER, default="estante-demo")
def demo(folder: Path) -> None:
    estante.write_demo(folder)
    with estante.open_collection() as collection:
        estante.add_documents(collection, folder / "noticias")
        sorting = estante.sort_documents(collection, folder / "categorias.txt")
        sorting.write(folder / "labels.xlsx")
        sorting.write_report(folder / "report.html")
        summarise(sorting)
    say("cli.demo.done", report=(folder / "report.html").resolve())
