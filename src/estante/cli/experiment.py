"""`estante experiment`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.cli.categorize import end_options
from estante.cli.console import print_json, print_table
from estante.cli.options import FOLDER, INPUT, OUTPUT, Workspace, as_json, workspace
from estante.progress import log


@click.command()
@click.argument("study", type=click.Choice(["keywords", "learning-curve", "modes"], False))
@click.option(
    "--categories", type=INPUT, required=True, help="One a line: 'Name: word, word', or just 'Name'."
)
@click.option("--gold", type=INPUT, required=True, help="id,category: the true labels.")
@click.option("--output", "-o", type=FOLDER, required=True, help="The folder for the table and the plot.")
@click.option("--runs", type=int, default=100, show_default=True, help="Random splits to average over.")
@click.option(
    "--test-share", type=float, default=0.3, show_default=True, help="The part held out in each run."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the splits.")
@end_options
@as_json
@workspace(sources=True)
def experiment(
    workspace: Workspace,
    study: str,
    categories: Path,
    gold: Path,
    output: Path,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure `categorize --method end` against true labels.

    \b
    keywords        from 0 to 20 keywords for each category
    learning-curve  supervised naive Bayes against the methods that need no labels
    modes           four text modes by five classifiers
    """
    from estante.experiments.design import Design
    from estante.experiments.results import result_paths

    design = Design(*(options.pop(name) for name in Design.__slots__))
    for path in result_paths(study, output):
        OUTPUT.convert(path, None, click.get_current_context())
    with workspace.open() as collection:
        result = estante.run_experiment(collection, study, categories, gold, design=design, **options)
    log.info("Wrote %s and %s.", *result.write(output))
    if as_json:
        print_json(result)
    else:
        found = result.accuracies
        rows = ([value, *means] for value, means in zip(found.values, found.means, strict=True))
        print_table([found.varied, *found.columns], rows)
