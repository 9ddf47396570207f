"""Coreference chains in the twelve columns of CoNLL-2012, which its scorer and scorch read."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TextIO

from estante.collection.arrays import to_numpy
from estante.discourse.analysis import Discourse
from estante.discourse.writers import one_line


def write_conll(analyses: Iterable[Discourse], stream: TextIO) -> None:
    for analysis in analyses:
        # A line that starts with "#" is a comment, and brackets would end the name in the header.
        name = _cell(analysis.id).replace("(", "[").replace(")", "]").replace("#", "_")
        brackets = _brackets(analysis)
        sentences = to_numpy(analysis.tokens["sentence"]).tolist()
        columns = (
            map(_cell, analysis.tokens[column].cast("string").to_pylist())
            for column in ("form", "pos", "lemma")
        )
        stream.write(f"#begin document ({name}); part 000\n")
        first = 0
        for row, (sentence, form, pos, lemma) in enumerate(zip(sentences, *columns, strict=True)):
            if sentence != sentences[first]:
                first = row
                stream.write("\n")
            chains = "|".join(brackets.get(row, "-"))
            stream.write(f"{name}\t0\t{row - first}\t{form}\t{pos}\t*\t{lemma}\t-\t-\t-\t*\t{chains}\n")
        stream.write("\n" * bool(sentences) + "#end document\n")


def _cell(text: str) -> str:
    return text if text.isalnum() else one_line(text).replace(" ", "_") or "_"


def _brackets(analysis: Discourse) -> dict[int, list[str]]:
    """Each token's marks: the wider phrase opens first and closes last."""
    found = analysis.structure
    spans = {
        (found.first[mention], found.last[mention]): number
        for number, chain in enumerate(analysis.chained())
        for mention in chain
    }
    marks = defaultdict(list)
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        marks[first].append(f"({spans[first, last]}" + ")" * (first == last))
    for first, last in sorted(spans, reverse=True):
        if first != last:
            marks[last].append(f"{spans[first, last]})")
    return marks
