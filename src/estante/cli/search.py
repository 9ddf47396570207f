"""`estante search`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import estante
from estante.cli.console import print_json, print_table, printable
from estante.cli.filters import Querying, counted, filters, refuse_options
from estante.cli.options import INPUT, OUTPUT, Workspace, as_json, workspace
from estante.progress import log

if TYPE_CHECKING:
    from estante.api.search import Filters, SearchResults


_PAGE, _RUN_DEPTH = 10, 1000


@dataclass(frozen=True, slots=True)
class _Task:
    """What to search for, and where the answer goes."""

    words: tuple[str, ...]
    like: str | None
    queries: Path | None
    run: Path | None
    qrels: Path | None
    against: Path | None
    output: Path | None
    limit: int | None
    page: int
    as_json: bool


class _Search(Querying):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for parameter in self.params:
            parameter.required = False  # --run needs no --collection
        return super().parse_args(ctx, args)


@click.command(cls=_Search)
@click.argument("words", metavar="[QUERY]", nargs=-1)
@workspace()
@click.option("--expand", is_flag=True, help="Add related terms, from the results and from the thesaurus.")
@click.option(
    "--links", metavar="TYPES", multiple=True, help="Expand by these: synonym,narrower,broader,related."
)
@click.option("--synonyms", type=INPUT, help="Expand with these synonyms too: TeP, MyThes or two columns.")
@click.option(
    "--rank", default="bm25", metavar="bm25|vr", help="vr ranks by the discourse trees. Default: bm25."
)
@click.option("--like", metavar="ID", help="In place of a query: find more like this document.")
@filters
@click.option(
    "--limit", "--top", type=click.IntRange(1, 10**9), help="Results for a query. Default: 10; 1000 in a run."
)
@click.option("--page", type=click.IntRange(1, 10**9), default=1, help="The page of results to show.")
@click.option(
    "--queries", type=INPUT, help="A table of queries, with the columns id and text: make a TREC run."
)
@click.option("--output", type=OUTPUT, help="Write the run here, or a query's results as CSV, XLSX or JSONL.")
@click.option("--qrels", type=INPUT, help="Score the run against these relevance judgements.")
@click.option("--run", type=INPUT, help="In place of --queries: score this TREC run.")
@click.option("--against", type=INPUT, help="Another TREC run: test whether the two really differ.")
@as_json
def search(
    workspace: Workspace,
    within: "Filters",
    expand: bool,
    links: tuple[str, ...],
    synonyms: Path | None,
    rank: str,
    **given: Any,
) -> None:
    """Search a collection, or run and score a batch of queries.

    Words are optional and match in any inflection, with or without accents. "A phrase" and +word are
    required, and -word excludes. Put the whole query in single quotes: '"dados pessoais" -saúde'.
    """
    task = _Task(**given)
    _check(workspace, task, tuned=bool(expand or links or synonyms) or rank != "bm25")
    types = [
        name for each in links for name in re.findall(r"[^,\s]+", each.lower())
    ] or estante.Expansion().links
    expansion = estante.Expansion(types, synonyms) if expand or links or synonyms else False
    settings: dict[str, Any] = {"expand": expansion, "rank": rank.lower(), "within": within}
    if task.queries or task.run:
        _batch(workspace, task, settings)
        return
    limit = task.limit or _PAGE
    skip = limit * (task.page - 1)
    with workspace.open() as collection:
        if task.like is None:
            results = estante.search_collection(
                collection, " ".join(task.words), limit=limit, skip=skip, **settings
            )
        else:
            results = estante.similar_documents(collection, task.like, within=within, limit=limit, skip=skip)
    _report(results, task)


def _check(workspace: Workspace, task: _Task, tuned: bool) -> None:
    asked = [bool(task.words), task.like is not None, bool(task.queries), bool(task.run)]
    if sum(asked[1:]) + len(task.words) > 1:
        refuse_options(task.words)
    if sum(asked) != 1:
        raise click.UsageError("Give one of these: a QUERY, --like ID, --queries FILE or --run FILE.")
    if workspace.path is None and not task.run:
        raise click.UsageError("Name the collection to search: --collection DIR.")
    if (task.run or task.against) and not task.qrels:
        raise click.UsageError("Scoring a run needs relevance judgements. Add --qrels FILE.")
    if task.qrels and not (task.queries or task.run):
        raise click.UsageError("--qrels scores a run. Give --queries FILE or --run FILE.")
    if tuned and (task.like is not None or task.run):
        raise click.UsageError("--expand, --links, --synonyms and --rank need a QUERY or --queries FILE.")


def _batch(workspace: Workspace, task: _Task, settings: Mapping[str, Any]) -> None:
    from estante.api.search_runs import Run, evaluate_run, read_queries, write_run

    run: Run = task.run or {}
    if task.queries:
        queries = read_queries(task.queries)
        with workspace.open() as collection:
            run = found = estante.run_queries(collection, queries, limit=task.limit or _RUN_DEPTH, **settings)
        if empty := sum(not ranked for ranked in found.values()):
            log.info("%d of %d queries found nothing.", empty, len(found))
        if task.output or not (task.qrels or task.as_json):
            write_run(task.output, found.items())
        elif not task.qrels:
            print_json(found)
    if task.qrels is None:
        return
    result = evaluate_run(run, task.qrels, against=task.against)
    if task.as_json:
        print_json(result)
    elif result.against and task.against:
        rows = [[name, test.a, test.b, test.difference, test.p] for name, test in result.against.items()]
        print_table(["measure", "this run", task.against.name, "difference", "p"], rows, digits=4)
        click.echo("p is the chance of so large a difference between two runs that are equally good.")
    else:
        print_table(["measure", f"mean of {result.queries}"], result.measures.items(), digits=4)


def _report(results: "SearchResults", task: _Task) -> None:
    if task.output:
        rows = ([hit.rank, hit.id, hit.score, hit.category, hit.snippet.text] for hit in results.hits)
        estante.write_table(task.output, ["rank", "id", "score", "category", "snippet"], rows)
    if task.as_json:
        print_json(results)
        return
    say = (lambda line: log.info("%s", line)) if task.output else (lambda line: click.echo(printable(line)))
    for line in _added(results):
        say(line)
    for hit in () if task.output else results.hits:
        heading = click.style(" ".join(printable(hit.id).split()), fg="cyan")
        category = f"  [{printable(hit.category)}]" if hit.category else ""
        parts = (
            click.style(printable(text), bold=True, fg="yellow") if marked else printable(text)
            for text, marked in hit.snippet.parts()
        )
        click.echo(f"{hit.rank}. {heading}  {hit.score:.2f}{category}\n   {''.join(parts)}")
    say(results.notice or _position(results))


def _added(results: "SearchResults") -> list[str]:
    """A line for the terms from each source, and for each term of the query that they are linked to."""
    groups: dict[str, list[str]] = {}
    for each in results.added:
        origin = "Sought by" if each.source == "document" else f"Added from the {each.source}"
        origin += f" for {each.of}" if each.of else ""
        relation = f"{each.relation}, " if each.source == "thesaurus" else ""
        groups.setdefault(origin, []).append(f"{each.term} ({relation}{each.weight:.2g})")
    return [f"{origin}: {', '.join(terms)}" for origin, terms in groups.items()]


def _position(results: "SearchResults") -> str:
    found = f"{counted(results.total, 'document')} found"
    if not results.hits:
        return f"{found}, and none is on this page."
    first, last = results.hits[0].rank, results.hits[-1].rank
    return f"{found}." if len(results.hits) == results.total else f"{found}; these are {first} to {last}."
