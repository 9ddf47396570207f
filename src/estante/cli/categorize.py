"""`estante categorize`, `estante classify` and `estante suggest`."""

from pathlib import Path
from typing import Any

import click

import estante
from estante.api import choices
from estante.api.messages import Message, inform, log, shorten
from estante.cli.options import NATURAL, Registered, Workspace, as_json, mistake, together, workspace
from estante.cli.paths import FILE, INPUT, TABLE
from estante.cli.printing import headings, print_json, print_table
from estante.cli.wording import command, flag, option, setting

SUSPECTS_SHOWN = 10

categories = option("--categories", type=INPUT)
output = option("--output", "-o", type=TABLE)
report = option("--report", type=FILE)
#: The options of `--method end`, which its experiments share.
end_options = together(
    option("--keywords", type=NATURAL, metavar="K"),
    option("--text-mode", type=click.IntRange(1, 4)),
    option("--classifier", metavar="NAME"),
    option("--synonyms", type=INPUT),
)


@command()
@categories
@output
@option("--examples", type=INPUT)
@flag("--replace-examples")
@flag("--allow-none")
@flag("--multi-label")
@option("--save", type=FILE, metavar="MODEL")
@report
@setting("--method", type=Registered(choices.sorting_methods), default="default")
@option("--encoder", metavar="NAME")
@end_options
@as_json
@workspace(sources=True)
def categorize(workspace: Workspace, categories: Path | None, save: Path | None, **options: Any) -> None:
    examples = {name: options.pop(name) for name in ("examples", "replace_examples")}
    delivery = {name: options.pop(name) for name in ("output", "report", "as_json")}
    estante.SortOptions(**options)  # mistakes in these two should not wait for the documents to be read
    listed: Path | list[estante.Category] | None = categories
    # SKOS has labels in several languages, so it waits for that of the documents.
    if categories is not None and categories.suffix.lower() not in choices.skos_suffixes():
        listed = estante.read_categories(categories)
    with workspace.open() as collection:
        sorting = estante.sort_documents(collection, listed, **examples, **options)
        if save is not None:
            sorting.save(save)
        _deliver(sorting, **delivery)


@command()
@option("--model", type=INPUT)
@output
@report
@as_json
@workspace(sources=True)
def classify(workspace: Workspace, model: Path | None, **delivery: Any) -> None:
    if model is None and workspace.path is None:
        raise mistake("categories.name-a-model")
    sorter = None if model is None else estante.load_sorter(model)
    with workspace.open() as collection:
        _deliver(estante.classify_documents(collection, sorter), anew=sorter is not None, **delivery)


@command()
@categories
@as_json
@workspace(sources=True)
def suggest(workspace: Workspace, categories: Path | None, as_json: bool) -> None:
    with workspace.open() as collection:
        suggestions = estante.suggest_words(collection, categories)
    if as_json:
        print_json(suggestions)
    else:
        print_table(headings("cli.table.suggestions"), suggestions.items())


def summarise(sorting: "estante.Sorting") -> None:
    """Print each category's size and first words, on stderr."""
    keywords = sorting.keywords()
    rows = [
        [name or Message("cli.no-category"), count, keywords.get(name, [])[:6]]
        for name, count in sorting.counts().items()
    ]
    print_table(headings("cli.table.sorting"), rows, err=True)


def _deliver(
    sorting: "estante.Sorting", output: Path | None, report: Path | None, as_json: bool, anew: bool = True
) -> None:
    if str(output) == "-":
        output = None
    if output is not None or not as_json:
        sorting.write(output)
    if report is not None:
        sorting.write_report(report)
    findings, suspects = sorting.findings, sorting.suspects() if anew else []
    if as_json:
        labels = {"labels": list(sorting)} if output is None else {}
        told = {"changed": sorting.changed if anew else 0, "blanks": sorting.blanks(), "suspects": suspects}
        found = {"findings": list(map(_as_object, findings)), "flagged": sorting.flagged()}
        print_json({"counts": sorting.counts(), "keywords": sorting.keywords(), **told, **found, **labels})
    elif output is not None:
        summarise(sorting)
    if suspects and not as_json:
        _point_out(suspects)
    for finding in findings:
        log.warning(finding)
    if anew and not as_json and sorting.changed is not None:
        inform("categories.changed", n=sorting.changed)


def _point_out(suspects: "list[estante.Suspect]") -> None:
    shown = suspects[:SUSPECTS_SHOWN]
    log.warning(Message("learning.suspects", n=len(suspects)))
    places = (x.id or Message("learning.place", source=x.source, row=x.line) for x in shown)
    rows = [
        [place, x.given, x.suggested, shorten(x.excerpt, 60)] for place, x in zip(places, shown, strict=True)
    ]
    print_table(headings("learning.table"), rows, err=True)
    if len(suspects) > len(shown):
        inform("learning.more-suspects", n=len(suspects) - len(shown))


def _as_object(finding: Message) -> dict[str, Any]:
    values = {name: value for name, value in finding.values.items() if name != "shown"}
    return {"code": finding.code, "message": str(finding), **values}
