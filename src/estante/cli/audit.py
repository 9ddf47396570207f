"""`estante audit`: draw a sample to answer, and score the sorting by it."""

from pathlib import Path

import click

import estante
from estante.api.messages import inform, warn
from estante.cli.options import NATURAL, POSITIVE, Workspace, as_json, workspace
from estante.cli.paths import INPUT, TABLE
from estante.cli.printing import print_json, print_report, printable
from estante.cli.wording import Group, option, setting

audit = Group("audit")
_SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


@audit.command()
@workspace()
@setting("--size", type=POSITIVE, default=200)
@option("--seed", type=NATURAL)
@option("--output", "-o", type=TABLE)
def draw(workspace: Workspace, size: int, seed: int | None, output: Path | None) -> None:
    with workspace.open() as collection, collection.database.transaction():  # no file, no draw
        drawn = len(estante.draw_audit(collection, size, seed=seed))
        waiting = estante.write_audit_sample(collection, output)
    if drawn != size:
        warn("audit.fewer-drawn" if drawn < size else "audit.more-drawn", drawn=drawn)
    inform("audit.drawn" if waiting else "audit.all-answered", drawn=drawn, waiting=waiting)


@audit.command()
@workspace()
@option("--answers", type=INPUT)
@setting("--margin", type=_SHARE, default=0.05)
@setting("--error-rate", type=_SHARE, default=0.05)
@as_json
def score(
    workspace: Workspace, answers: Path | None, margin: float, error_rate: float, as_json: bool
) -> None:
    with workspace.open() as collection:
        if answers is not None:
            estante.read_audit_answers(collection, answers)
        result = estante.score_audit(collection, margin=margin, error_rate=error_rate)
    report = estante.report_audit(result)
    if as_json:
        print_json(result)
    else:
        print_report(report)
    for note in report.warnings:
        click.echo(printable(note), err=True)
