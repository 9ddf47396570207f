"""`estante evaluate`."""

from pathlib import Path

import estante
from estante.cli.options import NATURAL, as_json
from estante.cli.paths import INPUT
from estante.cli.printing import print_json, print_report
from estante.cli.wording import argument, command, option, setting


@command()
@argument("labels", type=INPUT)
@option("--gold", type=INPUT, required=True)
@option("--against", type=INPUT)
@option("--categories", type=INPUT)
@setting("--iterations", type=int, default=9999)
@setting("--seed", type=NATURAL, default=0)
@as_json
def evaluate(
    labels: Path,
    gold: Path,
    against: Path | None,
    categories: Path | None,
    iterations: int,
    seed: int,
    as_json: bool,
) -> None:
    from estante.api.evaluation import report_labels

    result = estante.evaluate_labels(
        labels, gold, against=against, categories=categories, iterations=iterations, seed=seed
    )
    if as_json:
        print_json(result)
    else:
        print_report(report_labels(result, labels.name, against.name if against else ""), titled=False)
