"""For reading: what a text is about and what refers to what; and the text rewritten."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TextIO

from estante.discourse.analysis import Discourse
from estante.discourse.writers import harmless, one_line
from estante.messages import Message, format_number

WIDTH = 40


def write_report(analyses: Iterable[Discourse], stream: TextIO) -> None:
    for number, analysis in enumerate(analyses):
        links, rows = analysis.links(), []
        for link in links:
            if link.antecedent:
                anaphor, antecedent = (one_line(span.text, WIDTH) for span in (link.anaphor, link.antecedent))
                relation = Message(f"discourse.relation.{link.relation}")
                rows.append(("∅ " * link.dropped + anaphor, antecedent, relation))
        lines = [one_line(analysis.id), "  " + Message("discourse.most-salient")]
        salient = [
            (one_line(it.term, WIDTH), format_number(it.relevance, ".2f"), str(it.mentions))
            for it in analysis.salient()
        ]
        lines += _aligned(salient, "{}  {}  {}")
        lines += ["  " + Message("discourse.links"), *_aligned(rows, "{}  →  {}  {}")]
        if alone := len(links) - len(rows):
            lines.append("  " + Message("discourse.accommodated", count=alone))
        stream.write("\n" * bool(number) + "\n".join(lines) + "\n")


def write_rewritten(analyses: Iterable[Discourse], stream: TextIO) -> None:
    """Each text in its mode; under its id, when there are several."""
    analyses = iter(analyses)
    opening = list(islice(analyses, 2))
    for number, analysis in enumerate(chain(opening, analyses)):
        if len(opening) > 1:
            stream.write("\n" * bool(number) + f"==> {one_line(analysis.id)} <==\n")
        stream.write(harmless(analysis.rewritten().replace("\r\n", "\n")).rstrip("\n") + "\n")


def _aligned(rows: Sequence[Sequence[str]], layout: str) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [layout.format(*map(str.ljust, row, widths)).rstrip() for row in rows]
    return [f"    {line}" for line in lines or [Message("discourse.none")]]
