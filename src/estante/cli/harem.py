"""`estante harem`: score, compare, stats and convert."""

import gc
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import click

import estante
from estante.cli.options import NATURAL, as_json, together
from estante.cli.paths import FOLDER, INPUT, OUTPUT
from estante.cli.printing import print_json, print_report, print_table
from estante.cli.wording import Command, Group, argument, flag, option, setting, word_for

_edition = option("--edition", type=int, metavar="2005|2006|2008")
_scenario = option("--scenario", default="total", metavar="SCENARIO")
_meta = option("--meta", type=INPUT)
_outputs = together(option("--report", type=OUTPUT), option("--output", "-o", "folder", type=FOLDER), as_json)


@click.group(cls=Group)
@click.pass_context
def harem(context: click.Context) -> None:
    # An alignment is a great many small objects that all stay in use: looking for cycles only costs time.
    gc.disable()
    context.call_on_close(gc.enable)


class _Score(Command):
    """In ``--errors GOLD RUN`` the option has no file: it must not take the gold for one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        if not isinstance(given.get("run"), str):
            args = ["--errors=-" if each == "--errors" else each for each in args]
        return super().parse_args(ctx, args)


@harem.command(cls=_Score)
@argument("gold", type=INPUT)
@argument("run", type=INPUT)
@_edition
@_scenario
@option("--by", multiple=True, metavar="category|genre|variety")
@_meta
@option("--errors", type=OUTPUT, is_flag=False, flag_value="-", metavar="[FILE]")
@_outputs
def score(
    gold: Path, run: Path, errors: Path | None, report: Path | None, folder: Path | None, **options: Any
) -> None:
    as_json = options.pop("as_json")
    if report and not options["by"]:
        options["by"] = ["category"]
    result = estante.score_harem(gold, run, **options)
    header, rows = [field.name for field in fields(estante.Alignment)], map(astuple, result.alignments)
    on_screen = str(errors) == "-"
    if errors and not on_screen:
        estante.write_table(errors, header, rows)
    elif errors and not as_json:
        shown = ((document, word_for("alignment", outcome), *rest[:-2]) for document, outcome, *rest in rows)
        print_table([word_for("alignment", name) for name in header[:-2]], shown)
        click.echo()
    _present(result, report, folder, as_json, hidden="" if on_screen else "alignments")


@harem.command()
@argument("gold", type=INPUT)
@argument("runs", metavar="RUN RUN...", type=INPUT, nargs=-1, required=True)
@setting("--measure", type=str.lower, metavar="NAME", default="identification")
@_edition
@_scenario
@setting("--iterations", type=int, default=9999)
@option("--blocks", type=int, metavar="N")
@setting("--seed", type=NATURAL, default=0)
@setting("--alpha", type=click.FloatRange(0, 1, min_open=True, max_open=True), default=0.05)
@flag("--studies")
@_outputs
def compare(
    gold: Path, runs: tuple[Path, ...], report: Path | None, folder: Path | None, as_json: bool, **how: Any
) -> None:
    scoring = {name: how.pop(name) for name in ("edition", "scenario")}
    how["studies"] |= bool(report or folder)
    result = estante.compare_harem(gold, runs, estante.Randomisation(**how), **scoring)
    _present(result, report, folder, as_json)


@harem.command()
@argument("golds", metavar="GOLD...", type=INPUT, nargs=-1, required=True)
@_meta
@_outputs
def stats(
    golds: tuple[Path, ...], meta: Path | None, report: Path | None, folder: Path | None, as_json: bool
) -> None:
    _present(estante.describe_harem(golds, meta=meta), report, folder, as_json)


@harem.command()
@argument("source", type=INPUT)
@option("--format", metavar="jsonl|harem|conll|sgml|bertimbau", type=str.lower)
@option("--output", "-o", type=OUTPUT)
@option("--texts", type=INPUT)
def convert(source: Path, format: str | None, output: Path | None, texts: Path | None) -> None:
    estante.convert_harem(source, output, format, texts=texts)


def _present(
    result: "estante.HaremScore | estante.HaremComparison | estante.HaremDescription",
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
        print_json({each.name: getattr(result, each.name) for each in fields(result) if each.name != hidden})
    else:
        print_report(report)
