"""`estante experiment`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api.messages import inform
from estante.cli.categorize import end_options
from estante.cli.options import Workspace, as_json, workspace
from estante.cli.paths import FOLDER, INPUT, OUTPUT
from estante.cli.printing import print_json, print_table
from estante.cli.wording import argument, command, option, setting


@command()
@argument("study", type=click.Choice(["keywords", "learning-curve", "modes"], False))
@option("--categories", type=INPUT, required=True)
@option("--gold", type=INPUT, required=True)
@option("--output", "-o", type=FOLDER, required=True)
@setting("--runs", type=int, default=100)
@setting("--test-share", type=float, default=0.3)
@setting("--seed", type=int, default=0)
@end_options
@as_json
@workspace(sources=True)
def experiment(
    workspace: Workspace, study: str, categories: Path, gold: Path, output: Path, as_json: bool, **how: Any
) -> None:
    from estante.api.outputs import experiment_paths

    design = estante.Design(*(how.pop(name) for name in estante.Design.__slots__))
    for path in experiment_paths(study, output):
        OUTPUT.convert(path, None, click.get_current_context())
    with workspace.open() as collection:
        result = estante.run_experiment(collection, study, categories, gold, design=design, **how)
    table, plot = result.write(output)
    inform("cli.experiment.wrote", table=table, plot=plot)
    if as_json:
        print_json(result)
    else:
        section = result.section()
        print_table(section.header, section.rows)
