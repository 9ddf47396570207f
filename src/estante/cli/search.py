"""`estante search`."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import click

import estante
from estante.api.messages import Message, format_number, inform
from estante.cli.filters import Querying, filters, refuse_options
from estante.cli.options import Workspace, as_json, mistake, workspace
from estante.cli.paths import INPUT, OUTPUT
from estante.cli.printing import cited, headings, print_json, print_table, printable, say
from estante.cli.wording import argument, command, flag, option, word_for

_PAGE, _RUN_DEPTH = 10, 1000


class _Task(NamedTuple):
    """What to search for, and where the answer goes."""

    words: tuple[str, ...]
    like: str | None
    queries: Path | None
    run: Path | None
    qrels: Path | None
    against: Path | None
    output: Path | None
    limit: int | None
    page: int | None
    fold: bool
    counts: bool
    count_by: tuple[str, ...]
    as_json: bool


@command(cls=Querying)
@argument("words", metavar="[QUERY]", nargs=-1)
@workspace(required=False)
@flag("--expand")
@option("--links", metavar="TYPES", multiple=True)
@option("--synonyms", type=INPUT)
@flag("--semantic")
@option("--encoder", metavar="NAME")
@option("--rank", default="bm25", metavar="bm25|vr")
@option("--like", metavar="ID")
@filters
@option("--limit", "--top", type=click.IntRange(1, 10**9))
@option("--page", type=click.IntRange(1, 10**9))
@flag("--fold")
@flag("--counts")
@option("--count-by", metavar="COLUMN", multiple=True)
@option("--queries", type=INPUT)
@option("--output", type=OUTPUT)
@option("--qrels", type=INPUT)
@option("--run", type=INPUT)
@option("--against", type=INPUT)
@as_json
def search(workspace: Workspace, within: "estante.Filters", expand: bool, rank: str, **given: Any) -> None:
    links, synonyms = given.pop("links"), given.pop("synonyms")
    encoder, semantic = given.pop("encoder"), given.pop("semantic")
    task, expand = _Task(**given), bool(expand or links or synonyms)
    _check(workspace, task, bool(within.entity), tuned=bool(encoder) or semantic or expand or rank != "bm25")
    types = re.findall(r"[^,\s]+", ",".join(links).lower()) or estante.Expansion().links
    expansion = estante.Expansion(types, synonyms) if expand else False
    settings: dict[str, Any] = {"expand": expansion, "rank": rank.lower(), "within": within}
    settings["semantic"] = encoder or semantic
    if task.queries or task.run:
        _batch(workspace, task, settings)
        return
    from estante.api.results import list_similar

    limit = task.limit or _PAGE
    skip = limit * ((task.page or 1) - 1)
    with workspace.open() as collection:
        if task.like is None:
            found = estante.list_results(collection, " ".join(task.words), fold=task.fold, **settings)
        else:
            found = list_similar(collection, task.like, within, task.fold)
        facets = found.facets(task.count_by) if task.counts or task.count_by else None
        results = found.page(limit, skip)
        if task.output:
            rows = found.write(task.output, limit if task.limit or task.page else None, skip)
            inform("results.written", n=rows)
    _report(results, facets, task)


def _check(workspace: Workspace, task: _Task, named: bool, tuned: bool) -> None:
    asked = [bool(task.words), task.like is not None, bool(task.queries), bool(task.run)]
    if sum(asked[1:]) + len(task.words) > 1:
        refuse_options(task.words)
    if sum(asked) > 1 or not (any(asked) or named):
        raise mistake("cli.search.one-task")
    if workspace.path is None and not task.run:
        raise mistake("cli.search.no-collection")
    if (task.run or task.against) and not task.qrels:
        raise mistake("cli.search.no-qrels")
    if task.qrels and not (task.queries or task.run):
        raise mistake("cli.search.no-run")
    if tuned and (task.like is not None or task.run):
        raise mistake("cli.search.no-query")
    if (task.fold or task.counts or task.count_by) and (task.queries or task.run):
        raise mistake("results.not-in-a-batch")


def _batch(workspace: Workspace, task: _Task, settings: Mapping[str, Any]) -> None:
    from estante.api.search_runs import Run, evaluate_run, read_queries, write_run

    run: Run = task.run or {}
    if task.queries:
        queries = read_queries(task.queries)
        with workspace.open() as collection:
            run = found = estante.run_queries(collection, queries, limit=task.limit or _RUN_DEPTH, **settings)
        if empty := sum(not ranked for ranked in found.values()):
            inform("cli.search.fruitless", n=empty, total=len(found))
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
        measure, this, difference = headings("cli.table.runs")
        print_table([measure, this, task.against.name, difference, "p"], rows, digits=4)
        say("cli.search.p")
    else:
        print_table(headings("cli.table.run", n=result.queries), result.measures.items(), digits=4)


def _report(results: "estante.SearchResults", facets: "list[estante.Facet] | None", task: _Task) -> None:
    if task.as_json:
        own = {each.name: getattr(results, each.name) for each in fields(results)}
        print_json(own if facets is None else own | {"facets": facets})
        return
    for line in _added(results):
        click.echo(printable(line), err=bool(task.output))
    for hit in () if task.output else results.hits:
        heading = click.style(cited(hit.id, hit.page), fg="cyan")
        category = f"  [{printable(hit.category)}]" if hit.category else ""
        category += f"  {Message('results.with-copies', n=hit.copies)}" if hit.copies else ""
        parts = (
            click.style(printable(text), bold=True, fg="yellow") if marked else printable(text)
            for text, marked in hit.snippet.parts()
        )
        click.echo(f"{hit.rank}. {heading}  {format_number(hit.score, '.2f')}{category}\n   {''.join(parts)}")
    closing = [results.notice or _position(results, listed=not task.output)]
    closing += map(_counts, facets or ())
    if results.by_meaning:
        closing.append(Message("search.by-meaning", n=results.by_meaning))
    if results.suggestions:
        closing.append(Message("search.did-you-mean", queries=" | ".join(results.suggestions)))
    for line in closing:
        click.echo(printable(line), err=bool(task.output))


def _added(results: "estante.SearchResults") -> list[str]:
    """A line for the terms from each source, and for each term of the query that they are linked to."""
    groups: dict[str, list[str]] = {}
    for each in results.added:
        origin: str = Message(f"cli.search.from.{each.source}")
        origin = Message("cli.search.for", origin=origin, term=each.of) if each.of else origin
        relation = f"{word_for('relation', each.relation)}, " if each.source == "thesaurus" else ""
        groups.setdefault(origin, []).append(f"{each.term} ({relation}{format_number(each.weight, '.2g')})")
    return [f"{origin}: {', '.join(terms)}" for origin, terms in groups.items()]


def _counts(facet: "estante.Facet") -> str:
    heading = facet.column or Message("results.categories" if facet.kind == "category" else "results.names")
    values = [f"{each.name} ({format_number(each.count, ',')})" for each in facet.values]
    return f"{heading}: {', '.join(values + ['…'] * facet.more)}"


def _position(results: "estante.SearchResults", listed: bool) -> str:
    if not listed:
        return Message("cli.search.found", n=results.total)
    if results.hits and results.folded:
        ranks = {"first": results.hits[0].rank, "last": results.hits[-1].rank}
        return Message("results.folded", n=results.total - results.folded, total=results.total, **ranks)
    if not results.hits:
        return Message("cli.search.past-the-end", n=results.total)
    code = "cli.search.found" if len(results.hits) == results.total else "cli.search.page"
    return Message(code, n=results.total, first=results.hits[0].rank, last=results.hits[-1].rank)
