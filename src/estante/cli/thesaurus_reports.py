"""How the `thesaurus` commands print a term, a score and a judging study."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING

import click

from estante.cli.console import print_table, printable

if TYPE_CHECKING:
    from estante.api.thesaurus import TermDescription
    from estante.api.thesaurus_scores import ThesaurusScores
    from estante.thesaurus.judging.results import StudyResults, VerdictCounts

#: The ranks at which a study's cumulative figures are printed; --json and --plot have them all.
RANKS = (1, 3, 5, 10, 25)


def print_description(found: "TermDescription") -> None:
    click.secho(printable(f"{found.term.label} ({found.term.frequency:,} times)"), bold=True)
    if (concept := found.concept) is not None:
        broader = f"Under: {', '.join(concept.broader)}." if concept.broader else ""
        parts = [f"Glossary: {concept.label}.", concept.definition, broader, concept.uri]
        click.echo(printable(" ".join(filter(None, parts))))
    rows = [
        (link.rank, link.label, link.relation + " (approved)" * link.approved, link.score)
        for link in found.links
    ]
    if not rows:
        click.echo(f"The method {found.method} found no related term for it.")
    elif not found.evidence:
        print_table(
            ["rank", "term", "relation", "score"], rows, digits=3 if found.links[-1].score > 0.01 else 7
        )
    for (rank, label, relation, _), link, shown in zip(rows, found.links, found.evidence, strict=False):
        lines = [f"{rank}. {label}: {relation}" + f", by {link.reason}" * bool(link.reason)]
        if shown.contexts:
            lines.append("Shared: " + ", ".join(f"{each.word} ({each.role})" for each in shown.contexts))
        if shown.example is not None:
            lines.append(f"“{' '.join(shown.example.text.split())}” ({shown.example.document})")
        click.echo(printable("\n   ".join(lines)))


def print_scores(scores: "ThesaurusScores") -> None:
    print_table(
        [scores.method, "headwords", "MRR@10", "P@1", "hits@10"],
        [("words", *astuple(scores.words)), ("phrases", *astuple(scores.phrases))],
    )
    if scores.types:
        click.echo()
        header = ["typed links", "links", "in the list", "untyped, same ranks", "same relation"]
        print_table(header, [(name, *astuple(typing)) for name, typing in scores.types.items()])
    if (test := scores.comparison) is not None:
        click.echo(
            f"\nMRR@10 over {test.blocks} headwords: {scores.method} {test.a:.3f}, "
            f"{scores.against} {test.b:.3f}; p = {test.p:.4f}."
        )


def print_results(results: "StudyResults") -> None:
    methods = list(results.proposed)

    def table(title: str, rows: Mapping[str, Sequence[object]]) -> None:
        print_table([title, *methods], [(name, *cells) for name, cells in rows.items()])
        click.echo()

    click.echo(f"{results.pairs} pairs, {len(results.judges)} judges\n")
    for judge, own in results.judges.items():
        places = {f"in the first {k}": [counts[k - 1] for counts in own.cumulative.values()] for k in RANKS}
        table(judge, {**_counts(own.verdicts, "not sure"), "share similar": _shares(own.verdicts), **places})
        if any(verdicts.total for verdicts in own.not_sure.values()):
            rows = _counts(own.not_sure, "no agreement") | {"share similar, settled": _shares(own.settled)}
            table(f"{judge} not sure; the others say", rows)
    overall: dict[str, Sequence[object]] = {
        "proposed": list(results.proposed.values()),
        "similar for any": [verdicts.similar for verdicts in results.union.values()],
        "share (union)": _shares(results.union),
        "similar for all": [verdicts.similar for verdicts in results.intersection.values()],
        "share (intersection)": _shares(results.intersection),
    }
    for k in RANKS:
        if any(len(shares) >= k for shares in results.precision.values()):
            overall[f"precision at {k}"] = [
                shares[k - 1] if len(shares) >= k else None for shares in results.precision.values()
            ]
    table("all judges", overall)
    if results.agreement:
        kappas = [
            ("Fleiss, three verdicts", results.fleiss_kappa),
            ("Fleiss, similar or not", results.fleiss_kappa_similar),
            *((f"Cohen, {' and '.join(pair.judges)}", pair.kappa) for pair in results.agreement),
        ]
        print_table(["agreement", "kappa"], kappas)


def _counts(table: Mapping[str, "VerdictCounts"], undecided: str) -> dict[str, list[object]]:
    columns = zip(*map(astuple, table.values()), strict=True)
    return dict(zip(["similar", "not similar", undecided, "total"], map(list, columns), strict=False))


def _shares(table: Mapping[str, "VerdictCounts"]) -> list[object]:
    return [verdicts.share for verdicts in table.values()]
