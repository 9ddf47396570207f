"""`estante categorize`, `estante classify` and `estante suggest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import estante
from estante.categorize.options import METHODS
from estante.cli.console import print_json, print_table
from estante.cli.options import FILE, INPUT, TABLE, Command, Workspace, as_json, workspace

if TYPE_CHECKING:
    from estante.categorize.sorting import Sorting

categories = click.option(
    "--categories", type=INPUT, help="One a line: 'Name: word, word, several words', or just 'Name'."
)
output = click.option(
    "--output", "-o", type=TABLE, help="The labels, as .xlsx, .csv or .jsonl. Default: CSV on stdout."
)
report = click.option("--report", type=FILE, help="An HTML page that shows the result.")


def end_options(command: Command) -> Command:
    """The options of `--method end`, which its experiments share."""
    for option in (
        click.option("--synonyms", type=INPUT, help="end: a TeP, MyThes or two-column file."),
        click.option("--classifier", metavar="NAME", help="end: trained on the first labels (naive-bayes)."),
        click.option("--text-mode", type=click.IntRange(1, 4), help="end: how anaphors are rewritten (4)."),
        click.option(
            "--keywords", type=click.IntRange(0), metavar="K", help="end: added to each category (6)."
        ),
    ):
        command = option(command)
    return command


@click.command()
@categories
@output
@click.option(
    "--examples", type=INPUT, help="id,category for a few documents: kept as given, and learned from."
)
@click.option("--allow-none", is_flag=True, help="Leave documents that fit no category without one.")
@click.option("--multi-label", is_flag=True, help="Also list a document's further categories.")
@click.option("--save", type=FILE, metavar="MODEL", help="Keep the model, for `estante classify`.")
@report
@click.option("--method", type=click.Choice(list(METHODS), False), default="default", show_default=True)
@click.option("--encoder", metavar="NAME", help="neural: a sentence-transformers model's name or folder.")
@end_options
@as_json
@workspace(sources=True)
def categorize(
    workspace: Workspace,
    categories: Path | None,
    examples: Path | None,
    output: Path | None,
    save: Path | None,
    report: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Sort documents into your own categories, with no labelled examples.

    SOURCE is a folder, a document, a spreadsheet, or - for stdin.
    """
    estante.SortOptions(**options)  # mistakes in these two should not wait for the documents to be read
    listed = None if categories is None else estante.read_categories(categories)
    with workspace.open() as collection:
        sorting = estante.sort_documents(collection, listed, examples=examples, **options)
        if save is not None:
            sorting.save(save)
        _deliver(sorting, output, report, as_json)


@click.command()
@click.option("--model", type=INPUT, required=True, help="A model kept by `estante categorize --save`.")
@output
@report
@as_json
@workspace(sources=True)
def classify(
    workspace: Workspace, model: Path, output: Path | None, report: Path | None, as_json: bool
) -> None:
    """Sort new documents with a saved model."""
    sorter = estante.load_sorter(model)
    with workspace.open() as collection:
        _deliver(estante.classify_documents(collection, sorter), output, report, as_json)


@click.command()
@categories
@as_json
@workspace(sources=True)
def suggest(workspace: Workspace, categories: Path | None, as_json: bool) -> None:
    """Suggest words of the documents for each category."""
    with workspace.open() as collection:
        suggestions = estante.suggest_words(collection, categories)
    if as_json:
        print_json(suggestions)
    else:
        print_table(
            ["category", "words to consider"],
            [[name, ", ".join(words)] for name, words in suggestions.items()],
        )


def summarise(sorting: "Sorting") -> None:
    """Print each category's size and first words, on stderr."""
    keywords = sorting.keywords()
    rows = [
        [name or "(none)", count, ", ".join(keywords.get(name, [])[:6])]
        for name, count in sorting.counts().items()
    ]
    print_table(["category", "documents", "words learned"], rows, err=True)


def _deliver(sorting: "Sorting", output: Path | None, report: Path | None, as_json: bool) -> None:
    if str(output) == "-":
        output = None
    if output is not None or not as_json:
        sorting.write(output)
    if report is not None:
        sorting.write_report(report)
    if as_json:
        labels = {"labels": list(sorting)} if output is None else {}
        print_json({"counts": sorting.counts(), "keywords": sorting.keywords(), **labels})
    elif output is not None:
        summarise(sorting)
