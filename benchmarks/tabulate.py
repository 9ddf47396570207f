"""How long `estante tabulate` takes, and how often it marks a cell of a table in which nothing is going on.

python -m benchmarks.tabulate speed FOLDER [DOCUMENTS]
python -m benchmarks.tabulate alarms
"""

import os
import random
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.stats import norm

import estante
from estante.tabulation.statistics import ALPHA, adjusted_residuals, corrected_p_values, exact_p_values

CORRECTIONS, TABLES = 1_000, 1_000


def generate(path: Path, size: int) -> None:
    """Short documents with random labels among 30 categories, and corrections."""
    rng, names = random.Random(0), [f"categoria {number}" for number in range(30)]

    def document(number: int) -> estante.Document:
        moment = datetime(2022, 1, 1) + timedelta(seconds=rng.randrange(3 * 365 * 86_400))
        columns = {"data": f"{moment:%d/%m/%Y}", "hora": moment.isoformat(), "uf": f"U{rng.randrange(27)}"}
        return estante.Document(
            f"d{number}", f"Pedido {number}", columns | {"valor": rng.randrange(10**6) / 100}
        )

    with estante.open_collection(path, create=True, language="pt") as collection:
        collection.documents.add(map(document, range(size)))
        estante.save_categories(collection, list(map(estante.Category, names)))
        labels = {name: estante.Label("", name, 0.9) for name in names}
        collection.labels.runs.store([((key + 1, labels[rng.choice(names)]) for key in range(size))], {})
        collection.labels.correct({f"d{x}": rng.choice(names) for x in rng.sample(range(size), CORRECTIONS)})


def speed(folder: str, size: str = "1000000") -> None:
    """The CPU time of the whole command. The first run also builds the store of columns."""
    if not (path := Path(folder, "collection")).exists():
        generate(path, int(size))
    (path / "derived" / "columns.sqlite").unlink(missing_ok=True)
    for options in (
        "--by data:month",
        "--by data:month",
        "--by uf",
        "--by data:quarter --by uf",
        "--by hora:month",
        "--by valor",
        "--by uf --where data=2023-01..2023-06",
    ):
        before, words = (
            os.times(),
            ["--collection", str(path), *options.split(), "-o", f"{folder}/table.xlsx"],
        )
        subprocess.run([sys.executable, "-m", "estante", "tabulate", *words], check=True, capture_output=True)
        print(f"{sum(os.times()[2:4]) - sum(before[2:4]):5.2f} s  {options}")


def alarms() -> None:
    """The share of tables with any mark, beside that which the residuals' normal curve would give."""
    rng = np.random.default_rng(0)
    for height, width, size in (8, 12, 300), (8, 12, 50_000), (30, 27, 3_000), (200, 12, 5_000):
        chances, exact, normal = np.outer(1 / np.arange(1, height + 1), 1 / np.arange(1, width + 1)), 0, 0
        for drawn in rng.multinomial(size, chances.ravel() / chances.sum(), TABLES):
            table = (counts := drawn.reshape(height, width)), counts.sum(1), counts.sum(0), size
            exact += corrected_p_values(exact_p_values(*table)).min() <= ALPHA
            normal += corrected_p_values(2 * norm.sf(np.abs(adjusted_residuals(*table)))).min() <= ALPHA
        print(f"{height} x {width}, {size:,}: {exact / TABLES:.1%}; normal curve {normal / TABLES:.1%}")


if __name__ == "__main__":
    {"speed": speed, "alarms": alarms}[sys.argv[1]](*sys.argv[2:])
