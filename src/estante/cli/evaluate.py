"""`estante evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import estante
from estante.cli.console import print_json, print_table
from estante.cli.options import INPUT, as_json

if TYPE_CHECKING:
    from estante.evaluation.labellings import LabelEvaluation

#: A wider confusion matrix does not fit a terminal.
_WIDEST = 25


@click.command()
@click.argument("labels", type=INPUT)
@click.option("--gold", type=INPUT, required=True, help="The right answers: columns id and category.")
@click.option("--against", type=INPUT, help="Another labelling: test whether the two really differ.")
@click.option("--iterations", type=int, default=9999, show_default=True, help="Of that test.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Of that test.")
@as_json
def evaluate(
    labels: Path, gold: Path, against: Path | None, iterations: int, seed: int, as_json: bool
) -> None:
    """Score a file of labels against the right answers."""
    result = estante.evaluate_labels(labels, gold, against=against, iterations=iterations, seed=seed)
    if as_json:
        print_json(result)
        return
    figures = {
        "documents": result.documents,
        "without a category": result.unlabelled or None,
        "accuracy": result.accuracy,
        "macro-F1": result.macro_f1,
        "calibration error": result.calibration_error,
    }
    print_table(["figure", "value"], [row for row in figures.items() if row[1] is not None])
    click.echo()
    rows = [
        [each.category, each.precision, each.recall, each.f1, each.gold, each.predicted]
        for each in result.categories
    ]
    print_table(["category", "precision", "recall", "F1", "gold", "labelled"], rows)
    _print_confusion(result)
    if result.against and against:
        click.echo()
        tests = zip(("accuracy", "macro-F1"), result.against.values(), strict=True)
        rows = [[name, test.a, test.b, test.difference, test.p] for name, test in tests]
        print_table(["figure", labels.name, against.name, "difference", "p"], rows, digits=4)
        click.echo("p is the chance of so large a difference between two labellings that are equally good.")


def _print_confusion(result: "LabelEvaluation") -> None:
    names = [name or "(none)" for name in result.confusion.categories]
    counts = result.confusion.counts.tolist()
    if len(names) <= _WIDEST:
        click.echo("\nConfusion: a row is a gold category, a column the category given.")
        columns = [str(at + 1) if name else "none" for at, name in enumerate(result.confusion.categories)]
        print_table(
            ["", "gold", *columns], [[at + 1, names[at], *counts[at]] for at in range(len(result.categories))]
        )
        return
    click.echo("\nThe commonest confusions; --json has the whole matrix.")
    cells = [
        (names[i], names[j], n) for i, row in enumerate(counts) for j, n in enumerate(row) if n and i != j
    ]
    print_table(["gold", "labelled", "documents"], sorted(cells, key=lambda cell: -cell[2])[:_WIDEST])
