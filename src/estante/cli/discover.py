"""`estante discover`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api.messages import inform, log
from estante.cli.filters import filters
from estante.cli.options import POSITIVE, Workspace, as_json, mistake, workspace
from estante.cli.paths import FILE, INPUT, OUTPUT, TABLE
from estante.cli.printing import headings, print_json, print_table
from estante.cli.wording import command, flag, option, setting

WORDS_SHOWN = 6


@command()
@option("--count", type=POSITIVE, metavar="N")
@option("--output", "-o", type=OUTPUT)
@option("--labels", type=TABLE)
@option("--report", type=FILE)
@flag("--all-openings")
@option("--categories", type=INPUT)
@option("--split", metavar="NAME")
@setting("--method", type=click.Choice(["default", "neural"], False), default="default")
@option("--encoder", metavar="NAME")
@filters
@as_json
@workspace(sources=True)
def discover(
    workspace: Workspace,
    output: Path | None,
    labels: Path | None,
    report: Path | None,
    all_openings: bool,
    as_json: bool,
    **how: Any,
) -> None:
    from estante.api.discovery import check_categories_path

    output = None if str(output) == "-" else output
    if str(labels) == "-" and (as_json or output is None):
        raise mistake("discovery.two-to-stdout")
    if all_openings and report is None:
        raise mistake("discovery.openings-need-report")
    if output is not None:
        check_categories_path(output)
    if how["encoder"] is not None:
        how["method"] = "neural"
    with workspace.open() as collection:
        found = estante.discover(collection, **how)
        if output is not None:
            found.write(output)
        if labels is not None:
            found.write_labels(None if str(labels) == "-" else labels)
        if report is not None:
            found.write_report(report, all_openings=all_openings)
        if as_json:
            listed = {"labels": list(found)} if labels is None else {}
            print_json(
                {"documents": len(found), "count": len(found.leaves), "groups": found.groups, **listed}
            )
        elif output is None:
            click.echo(estante.format_categories(found.categories()), nl=False)
        elif found.groups:
            rows = [[group.path, group.size, list(group.words[:WORDS_SHOWN])] for group in found.leaves]
            print_table(headings("discovery.table"), rows, err=True)
        click.echo(found.summary(), err=True)
        for finding in found.findings:
            log.warning(finding)
        if output is not None and found.groups and not as_json:
            inform("discovery.next", path=output)
