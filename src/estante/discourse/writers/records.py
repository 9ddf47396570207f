"""For programs: JSON Lines, the XML index (Bossois 2010, 5.2), and the twelve columns of CoNLL-2012.

Segments name their children, so nothing nests deeply.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from html import escape
from typing import Any, TextIO

from estante.collection.arrays import to_numpy
from estante.discourse.analysis import AnaphoricLink, Discourse, DiscourseNode, TextSpan
from estante.discourse.writers import FORMAT_VERSION, harmless, one_line

#: CoNLL-2012 has no column for a mention's kind, so it gets those that every corpus marks.
_CONLL_KINDS = ("name", "nominal", "pronoun")


def write_json(analyses: Iterable[Discourse], stream: TextIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=_fields).encode
    for analysis in analyses:
        nodes = analysis.tree()
        record = {
            "id": analysis.id,
            "version": FORMAT_VERSION,
            "links": list(map(_link, analysis.links())),
            "chains": analysis.chains(),
            "salient": analysis.salient(),
            "tree": {"root": nodes[0].id if nodes else None, "segments": nodes},
        }
        stream.write(encode(record) + "\n")


def write_xml(analyses: Iterable[Discourse], stream: TextIO) -> None:
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<index version="{FORMAT_VERSION}">\n')
    for analysis in analyses:
        nodes = analysis.tree()
        stream.write(f"  <document{_attributes(id=analysis.id, root=nodes[0].id if nodes else None)}>\n")
        stream.writelines(map(_segment, nodes))
        for link in analysis.links():
            ends = _span("anaphor", link.anaphor) + _span("antecedent", link.antecedent)
            attributes = _attributes(relation=link.relation, confidence=link.confidence)
            stream.write(f"    <link{attributes}>{ends}</link>\n")
        stream.write("  </document>\n")
    stream.write("</index>\n")


def _fields(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__slots__}


def _link(link: AnaphoricLink) -> dict[str, Any]:
    ends = {"anaphor": link.anaphor, "antecedent": link.antecedent}
    spans = {name: it and {"start": it.start, "end": it.end, "text": it.text} for name, it in ends.items()}
    return _fields(link) | spans


def _segment(node: DiscourseNode) -> str:
    simple = {name: value for name, value in _fields(node).items() if not isinstance(value, tuple)}
    lists = _list("explicit", node.explicit) + _list("implicit", node.implicit)
    return f"    <segment{_attributes(**simple)}>{lists}</segment>\n"


def _list(tag: str, terms: tuple[str, ...]) -> str:
    if not terms:
        return f"<{tag}/>"
    items = "".join(f"<term>{_escaped(term)}</term>" for term in terms)
    return f"<{tag}{_attributes(focus=terms[0])}>{items}</{tag}>"


def _span(tag: str, span: TextSpan | None) -> str:
    return (
        "" if span is None else f'<{tag} start="{span.start}" end="{span.end}">{_escaped(span.text)}</{tag}>'
    )


def _attributes(**values: str | float | None) -> str:
    return "".join(
        f' {name}="{_escaped(value) if isinstance(value, str) else str(value).lower()}"'
        for name, value in values.items()
        if value is not None
    )


def _escaped(text: str) -> str:
    return escape(harmless(text))


def write_conll(analyses: Iterable[Discourse], stream: TextIO) -> None:
    """Coreference chains, as the CoNLL-2012 scorer and scorch read them."""
    for analysis in analyses:
        # A line that starts with "#" is a comment, and brackets would end the name in the header.
        name = _cell(analysis.id).replace("(", "[").replace(")", "]").replace("#", "_")
        brackets = _brackets(analysis)
        sentences = to_numpy(analysis.tokens["sentence"]).tolist()
        columns = (map(_cell, analysis.tokens[name].to_pylist()) for name in ("form", "pos", "lemma"))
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
        for number, chain in enumerate(analysis.chained(_CONLL_KINDS))
        for mention in chain
    }
    marks = defaultdict(list)
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        marks[first].append(f"({spans[first, last]}" + ")" * (first == last))
    for first, last in sorted(spans, reverse=True):
        if first != last:
            marks[last].append(f"{spans[first, last]})")
    return marks
