"""`estante thesaurus`: build a collection's thesaurus, look terms up, export it and score it."""

from pathlib import Path
from typing import Any

import click

from estante.cli.console import print_json, print_table, printable
from estante.cli.options import INPUT, OUTPUT, SOURCE, Workspace, as_json, workspace
from estante.thesaurus.exports import BASE_URI, EXPORTERS
from estante.thesaurus.methods import DEFAULT, METHODS

#: How many of the most typical terms a build shows.
SAMPLE = 12

_METHOD = click.Choice(list(METHODS), case_sensitive=False)
_method = click.option(
    "--method", type=_METHOD, help="Default: the default method, unless only others were built."
)


@click.group()
def thesaurus() -> None:
    """Learn a collection's terms and their related terms."""


@thesaurus.command()
@workspace(sources=True)
@click.option(
    "--method", "methods", type=_METHOD, multiple=True, help="t1 to t5 are Granada's. May be repeated."
)
@click.option("--glossary", type=INPUT, help="Your own key terms: text, a table, SKOS or OWL.")
@click.option(
    "--cut/--no-cut", default=None, help="Leave out contexts seen once. Default: for t2, t4 and t5."
)
@click.option("--pointwise", is_flag=True, help="t1: use pointwise mutual information.")
@click.option("--global-counts", is_flag=True, help="t1: disambiguate by the whole collection's counts.")
@click.option("--encoder", metavar="NAME", help="Add a sentence encoder's view. Needs the extra [neural].")
@as_json
def build(
    workspace: Workspace, methods: tuple[str, ...], glossary: Path | None, as_json: bool, **settings: Any
) -> None:
    """Build the thesaurus of a collection, adding any SOURCE to it first."""
    from estante.api.thesaurus import build_thesauri
    from estante.progress import log
    from estante.thesaurus.model import ThesaurusSettings

    with workspace.open() as collection:
        built = build_thesauri(
            collection, methods or [DEFAULT], settings=ThesaurusSettings(**settings), glossary=glossary
        )
        names, size = [each.method for each in built], len(built[0])
        typical = [term.label for term in built[0].terms(SAMPLE)]
        if collection.temporary:
            log.warning("Nothing is kept, as no collection was named. Add --collection DIR to keep it.")
    if as_json:
        print_json({"methods": names, "terms": size, "typical": typical})
    else:
        click.echo(printable(f"{size:,} terms ({', '.join(names)}). The most typical: {', '.join(typical)}."))


@thesaurus.command()
@click.argument("term", nargs=-1, required=True)
@workspace()
@_method
@click.option(
    "--top", type=click.IntRange(min=1), default=10, show_default=True, help="How many related terms."
)
@click.option("--evidence", is_flag=True, help="Show each link's shared contexts and an example sentence.")
@as_json
def show(
    workspace: Workspace, term: tuple[str, ...], method: str | None, top: int, evidence: bool, as_json: bool
) -> None:
    """Show the terms related to TERM, which may be in any inflection or case."""
    from estante.api.thesaurus import describe_term
    from estante.cli.thesaurus_reports import print_description

    with workspace.open() as collection:
        found = describe_term(collection, " ".join(term), method, top=top, evidence=evidence or as_json)
    (print_json if as_json else print_description)(found)


@thesaurus.command()
@workspace()
@_method
@click.option("--top", type=click.IntRange(min=1), default=50, show_default=True, help="How many terms.")
@click.option("--glossary", is_flag=True, help="List the glossary's terms instead, the most frequent first.")
@click.option("--min-frequency", type=click.IntRange(min=1), default=1, help="Leave out rarer terms.")
@as_json
def terms(
    workspace: Workspace, method: str | None, top: int, glossary: bool, min_frequency: int, as_json: bool
) -> None:
    """List the terms, from the most typical of the collection down."""
    from estante.api.thesaurus import key_terms, open_thesaurus

    with workspace.open() as collection, open_thesaurus(collection, method) as built:
        listed = key_terms(collection, built) if glossary else built.terms()
    listed = [term for term in listed if term.frequency >= min_frequency][:top]
    if as_json:
        print_json({"terms": listed})
    else:
        print_table(
            ["term", "frequency", "typicality"], [(t.label, t.frequency, t.typicality) for t in listed], 1
        )


@thesaurus.command()
@workspace()
@click.option(
    "--format",
    "kind",
    type=click.Choice([*EXPORTERS, "judgements"], False),
    default="csv",
    show_default=True,
    help="judgements writes the judging study, as .tsv or .xml.",
)
@click.option("--output", "-o", type=OUTPUT, help="The file to write. Default: the standard output.")
@_method
@click.option("--top", type=click.IntRange(min=1), help="The most links of each term.")
@click.option("--base-uri", default=BASE_URI, show_default=True, help="What SKOS identifiers start with.")
def export(
    workspace: Workspace, kind: str, output: Path | None, method: str | None, top: int | None, base_uri: str
) -> None:
    """Write the thesaurus for a spreadsheet, a vocabulary server or a search engine."""
    from estante.api.thesaurus import export_thesaurus, open_thesaurus

    with workspace.open() as collection:
        if kind == "judgements":
            from estante.api.judging import export_judgements

            export_judgements(collection, output or "-")
        else:
            export_thesaurus(open_thesaurus(collection, method), output, kind, top=top, base_uri=base_uri)


@thesaurus.command()
@workspace()
@click.option("--gold", type=INPUT, help="A table of related pairs: term, related and optionally relation.")
@click.option(
    "--judgements",
    type=SOURCE,
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Report on the judgements in FILE, or without one on the collection's.",
)
@_method
@click.option("--against", type=_METHOD, help="With --gold: test the difference from this method.")
@click.option(
    "--plot", type=OUTPUT, help="With --judgements: draw the cumulative plots in this .png or .svg."
)
@as_json
def evaluate(
    workspace: Workspace,
    gold: Path | None,
    judgements: Path | None,
    plot: Path | None,
    as_json: bool,
    **methods: str | None,
) -> None:
    """Score the thesaurus against a list of pairs, or report on people's judgements."""
    from estante.api.judging import judging_results, save_results_plot
    from estante.api.thesaurus_scores import evaluate_thesaurus
    from estante.cli.thesaurus_reports import print_results, print_scores

    if (gold is None) == (judgements is None):
        raise click.UsageError("Give either --gold PAIRS or --judgements [FILE].")
    if plot if gold else any(methods.values()):
        raise click.UsageError("--plot goes with --judgements; --method and --against go with --gold.")
    if workspace.path is None and (gold or str(judgements) == "-"):
        raise click.UsageError("Name the collection with --collection DIR.")
    if gold is not None:
        with workspace.open() as collection:
            scores = evaluate_thesaurus(collection, gold, **methods)
        (print_json if as_json else print_scores)(scores)
        return
    if judgements is not None and str(judgements) != "-":
        results = judging_results(judgements)
    else:
        with workspace.open() as collection:
            results = judging_results(collection)
    if plot is not None:
        save_results_plot(results, plot)
    (print_json if as_json else print_results)(results)


# A file of judgements is read without a collection.
next(option for option in evaluate.params if option.name == "path").required = False
