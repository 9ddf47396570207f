"""How the `thesaurus` commands print a term, a score and a judging study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple

import click

import estante
from estante.api.messages import Message
from estante.cli.printing import headings, print_table, printable, say
from estante.cli.wording import word_for

#: The ranks at which a study's cumulative figures are printed; --json and --plot have them all.
RANKS = (1, 3, 5, 10, 25)


def print_description(found: "estante.TermDescription") -> None:
    heading = Message("cli.thesaurus.term", term=found.term.label, n=found.term.frequency)
    click.secho(printable(heading), bold=True)
    written = {
        "cli.thesaurus.expansion": found.term.expansion,
        "cli.thesaurus.alternatives": list(found.alternatives),
        "cli.thesaurus.field": found.term.field,
        "cli.thesaurus.definition": found.definition,
        "cli.thesaurus.note": found.note,
    }
    for code in filter(written.get, written):
        say(code, value=written[code])
    for passage in () if found.definition else found.offered[:1]:
        say("cli.thesaurus.offered", text=" ".join(passage.text.split()), id=passage.document)
    for concept in (found.concept, *found.concept.homographs) if found.concept else ():
        label = Message("cli.concept.label", label=concept.label) + "."
        broader = Message("cli.concept.under", terms=concept.broader) + "." if concept.broader else ""
        click.echo(printable(" ".join(filter(None, [label, concept.definition, broader, concept.uri]))))
    rows = [(link.rank, link.label, _relation(link), link.score) for link in found.links]
    if not rows:
        say("cli.thesaurus.no-links", method=found.method)
    elif not found.evidence:
        print_table(
            headings("cli.table.links"), rows, digits=3 if max(x.score for x in found.links) > 0.01 else 7
        )
    for link, shown in zip(found.links, found.evidence, strict=False):
        lines = [f"{link.rank}. {link.label}: {_relation(link)}"]
        if link.reason:
            lines[0] += Message("cli.thesaurus.by", reason=word_for("reason", link.reason))
        if contexts := [f"{each.word} ({word_for('role', each.role)})" for each in shown.contexts]:
            lines.append(Message("cli.thesaurus.shared", contexts=contexts))
        if shown.example is not None:
            lines.append(f"“{' '.join(shown.example.text.split())}” ({shown.example.document})")
        click.echo(printable("\n   ".join(lines)))
    if found.dropped:
        named = [f"{x.label} ({x.tally.wording()})" if x.tally else x.label for x in found.dropped]
        say("cli.thesaurus.dropped", terms=named)


def _relation(link: "estante.TermLink") -> str:
    relation = word_for("relation", link.relation)
    if not link.sure:
        relation = Message("cli.thesaurus.guessed", relation=relation)
    if link.approved:
        relation = Message("cli.thesaurus.approved", relation=relation)
    return f"{relation}: {link.tally.wording()}" if link.tally else relation


def print_scores(scores: "estante.ThesaurusScores") -> None:
    headwords, words, phrases = headings("cli.table.ranking")
    rows = [(words, *astuple(scores.words)), (phrases, *astuple(scores.phrases))]
    print_table([scores.method, headwords, "MRR@10", "P@1", "hits@10"], rows)
    if rows := [(word_for("relation", name), *astuple(each)) for name, each in scores.types.items()]:
        print_table(headings("cli.table.typing"), rows, above="")
    if (test := scores.comparison) is not None:
        click.echo()
        figures = {"n": test.blocks, "a": test.a, "b": test.b, "p": test.p}
        say("cli.thesaurus.compared", method=scores.method, against=scores.against, **figures)


def print_results(results: "estante.StudyResults") -> None:
    def table(names: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        """The first name is the table's, and the others are its rows'."""
        named = [(name, *cells) for name, cells in zip(names[1:], rows, strict=False)]
        print_table([names[0], *results.proposed], named, above="")

    say("cli.judging.size", pairs=results.pairs, n=len(results.judges))
    places = [Message("cli.judging.first", k=k) for k in RANKS]
    for judge, own in results.judges.items():
        found = [[counts[k - 1] for counts in own.cumulative.values()] for k in RANKS]
        rows = [*_counts(own.verdicts), _shares(own.verdicts), *found]
        table([judge, *headings("cli.table.verdicts"), *places], rows)
        if any(verdicts.total for verdicts in own.not_sure.values()):
            names = [Message("cli.judging.doubts", judge=judge), *headings("cli.table.doubts")]
            table(names, [*_counts(own.not_sure), _shares(own.settled)])
    rows = [results.proposed.values()]
    for pooled in (results.union, results.intersection):
        rows += [[verdicts.similar for verdicts in pooled.values()], _shares(pooled)]
    ranks = [k for k in RANKS if any(len(shares) >= k for shares in results.precision.values())]
    rows += [[each[k - 1] if len(each) >= k else None for each in results.precision.values()] for k in ranks]
    table([*headings("cli.table.judges"), *(Message("cli.judging.precision", k=k) for k in ranks)], rows)
    if results.agreement:
        title, three, two = headings("cli.table.agreement")
        kappas = [(three, results.fleiss_kappa), (two, results.fleiss_kappa_similar)]
        for pair in results.agreement:
            first, second = pair.judges
            kappas.append((Message("cli.judging.cohen", first=first, second=second), pair.kappa))
        print_table([title, "kappa"], kappas, above="")
    for method, terms in results.uncovered.items():
        say("judging.uncovered", method=method, terms=terms)
    if results.comments:
        print_table(headings("judging.comment-columns"), map(astuple, results.comments), above="")


def _counts(table: Mapping[str, "estante.VerdictCounts"]) -> Sequence[Iterable[object]]:
    """A row for each verdict, and one for the total."""
    return list(zip(*map(astuple, table.values()), strict=True))[:4]


def _shares(table: Mapping[str, "estante.VerdictCounts"]) -> Iterable[object]:
    return [verdicts.share for verdicts in table.values()]
