"""`estante harem`: score, compare, stats and convert."""

import gc
from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import estante
from estante.cli.console import print_json, print_table, printable
from estante.cli.options import FOLDER, INPUT, OUTPUT, as_json

if TYPE_CHECKING:
    from estante.evaluation.harem.comparison import HaremComparison
    from estante.evaluation.harem.description import HaremDescription
    from estante.evaluation.harem.scoring import HaremScore

_edition = click.option("--edition", type=int, metavar="2005|2006|2008", help="Recognised when absent.")
_scenario = click.option(
    "--scenario",
    default="total",
    metavar="SCENARIO",
    help="Count only these labels, as in 'PESSOA(*):LOCAL:VALOR'.",
)
_meta = click.option("--meta", type=INPUT, help="Genres and varieties: Second HAREM's metadata, or a table.")
_report = click.option("--report", type=OUTPUT, help="Write an HTML page with tables and plots.")
_folder = click.option(
    "--output", "-o", "folder", type=FOLDER, help="Write the tables (CSV) and plots (PNG) here."
)


@click.group()
@click.pass_context
def harem(context: click.Context) -> None:
    """Score and compare name taggers as HAREM does.

    Files may be HAREM's SGML or XML, CoNLL columns or JSON Lines. No language model is needed.
    """
    # An alignment is a great many small objects that all stay in use: looking for cycles only costs time.
    gc.disable()
    context.call_on_close(gc.enable)


class _Score(click.Command):
    """In ``--errors GOLD RUN`` the option has no file: it must not take the gold for one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        if not isinstance(given.get("run"), str):
            args = ["--errors=-" if each == "--errors" else each for each in args]
        return super().parse_args(ctx, args)


@harem.command(cls=_Score)
@click.argument("gold", type=INPUT)
@click.argument("run", type=INPUT)
@_edition
@_scenario
@click.option("--by", multiple=True, metavar="category|genre|variety", help="Also score each of these.")
@_meta
@click.option(
    "--errors",
    type=OUTPUT,
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="List each alignment with its credit, on the screen or in a .csv, .xlsx or .jsonl file.",
)
@_report
@_folder
@as_json
def score(
    gold: Path,
    run: Path,
    errors: Path | None,
    report: Path | None,
    folder: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score RUN against the golden collection GOLD."""
    from estante.evaluation.harem.listing import Alignment
    from estante.formats.table_writers import write_table

    if report and not options["by"]:
        options["by"] = ["category"]
    result = estante.score_harem(gold, run, **options)
    header, rows = [field.name for field in fields(Alignment)], map(astuple, result.alignments)
    on_screen = str(errors) == "-"
    if errors and not on_screen:
        write_table(errors, header, rows)
    elif errors and not as_json:
        print_table(header[:-2], (row[:-2] for row in rows))
        click.echo()
    _present(result, report, folder, as_json, hidden="" if on_screen else "alignments")


@harem.command()
@click.argument("gold", type=INPUT)
@click.argument("runs", metavar="RUN RUN...", type=INPUT, nargs=-1, required=True)
@click.option(
    "--measure",
    type=str.lower,
    metavar="NAME",
    default="identification",
    show_default=True,
    help="Any that `score` prints.",
)
@_edition
@_scenario
@click.option("--iterations", type=int, default=9999, show_default=True, help="Random swaps for each pair.")
@click.option("--blocks", type=int, metavar="N", help="Draw only N blocks in each iteration.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Of the swaps.")
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    show_default=True,
    help="Runs differ when their corrected p is at most this.",
)
@click.option(
    "--studies",
    is_flag=True,
    help="For the two best runs, p by blocks and by iterations. --report and --output imply it.",
)
@_report
@_folder
@as_json
def compare(
    gold: Path,
    runs: tuple[Path, ...],
    report: Path | None,
    folder: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Rank runs, and test which of them really differ."""
    scoring = {name: options.pop(name) for name in ("edition", "scenario")}
    options["studies"] |= bool(report or folder)
    _present(
        estante.compare_harem(gold, runs, estante.Randomisation(**options), **scoring),
        report,
        folder,
        as_json,
    )


@harem.command()
@click.argument("golds", metavar="GOLD...", type=INPUT, nargs=-1, required=True)
@_meta
@_report
@_folder
@as_json
def stats(
    golds: tuple[Path, ...], meta: Path | None, report: Path | None, folder: Path | None, as_json: bool
) -> None:
    """Describe golden collections: categories, genres, lengths, overlap."""
    _present(estante.describe_harem(golds, meta=meta), report, folder, as_json)


@harem.command()
@click.argument("source", type=INPUT)
@click.option(
    "--format",
    metavar="jsonl|harem|conll|sgml|bertimbau",
    type=str.lower,
    help="harem is the XML of 2008. Default: by the output's extension, else jsonl.",
)
@click.option("--output", "-o", type=OUTPUT, help="The file to write. Default: the screen.")
@click.option("--texts", type=INPUT, help="The collection whose texts and ids SOURCE refers to.")
def convert(source: Path, format: str | None, output: Path | None, texts: Path | None) -> None:
    """Write annotated text in another format."""
    estante.convert_harem(source, output, format, texts=texts)


def _present(
    result: "HaremScore | HaremComparison | HaremDescription",
    page: Path | None,
    folder: Path | None,
    as_json: bool,
    hidden: str = "",
) -> None:
    report = estante.report_harem(result)
    if page:
        report.write_page(page)
    if folder:
        report.write_folder(folder)
    if str(page) == "-":
        return
    if as_json:
        print_json(
            {field.name: getattr(result, field.name) for field in fields(result) if field.name != hidden}
        )
        return
    click.echo(printable(f"{report.title}\n{report.lead}"))
    for section in report.sections:
        if not section.detail:
            click.echo(printable(f"\n{section.title}. {section.note}".rstrip()))
            print_table(section.header, section.rows, section.digits)
