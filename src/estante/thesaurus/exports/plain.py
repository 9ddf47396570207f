"""The exports that are written term by term."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from estante.formats.output import text_output
from estante.formats.table_writers import WRITERS, write_table
from estante.formats.text import StrPath
from estante.text.analyser import analyser_for
from estante.text.words import fold
from estante.thesaurus.model import Term, TermEntry, TermLink, unqualified
from estante.thesaurus.reader import Thesaurus

COLUMNS = ("term", "related", "rank", "score", "relation", "term_label", "related_label")
TERM_COLUMNS = [
    *("term", "frequency", "typicality", "field", "expansion"),
    *("broader", "synonyms", "alternatives", "definition", "note"),
]
#: Lucene's SolrSynonymParser splits at commas and ``=>``, skips lines that open with ``#``, and takes
#: whatever follows a backslash as it is.
_SOLR_SIGNS = re.compile(r"[\\,=#]")


def write_csv(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """A row for each link, a guess as merely related. The extension may ask for .tsv, .xlsx or .jsonl."""
    rows = (
        (entry.term.key, link.key, link.rank, link.score, link.stated, entry.term.label, link.label)
        for entry in thesaurus.entries(top)
        for link in (*entry.links, *_labels(entry))
    )
    if path is None or Path(path).suffix.lower() in WRITERS or str(path) == "-":
        write_table(path, COLUMNS, rows)
    else:
        WRITERS[".csv"](path, COLUMNS, rows)


def _labels(entry: TermEntry) -> list[TermLink]:
    """A term's other labels as its synonyms, ranked after its links."""
    ranked = enumerate(entry.alternatives, len(entry.links) + 1)
    return [TermLink(label.lower(), label, rank, 0.0, "synonym") for rank, label in ranked]


def write_xml(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """The form of Granada 2011, Fragment 8, with each link's type added."""
    with text_output(path) as stream:
        stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write(f'<thesaurus method="{thesaurus.method}" xml:lang="{thesaurus.language}">\n')
        for number, entry in enumerate(thesaurus.entries(top), 1):
            name = quoteattr(entry.term.label)
            stream.write(f'  <seed id="{number}" term_id="{number}" term_name={name} type="concept">\n')
            stream.writelines(f"    <{tag}>{escape(text)}</{tag}>\n" for tag, text in _written(entry) if text)
            stream.writelines(
                f'    <term id="{link.rank}" display="ON" similarity="{link.score:.10f}" '
                f'relation="{link.stated}">{escape(link.label)}</term>\n'
                for link in entry.links
            )
            stream.write("  </seed>\n")
        stream.write("</thesaurus>\n")


def _written(entry: TermEntry) -> list[tuple[str, str]]:
    others = [("alternative", label) for label in entry.alternatives]
    return [*others, ("definition", entry.definition), ("note", entry.note)]


def write_terms(thesaurus: Thesaurus, path: StrPath | None, terms: Iterable[Term]) -> None:
    """A row for each term."""

    def row(term: Term) -> list[object]:
        entry = thesaurus.entry(term.label)
        broader, synonyms = ([x.label for x in entry.links if x.stated == y] for y in ("broader", "synonym"))
        lists = map("; ".join, (broader, synonyms, entry.alternatives))
        counts = term.frequency, term.typicality
        return [term.label, *counts, term.field, entry.term.expansion, *lists, entry.definition, entry.note]

    write_table(path, TERM_COLUMNS, map(row, terms))


def write_solr(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """A line of equivalents for each pair of synonyms, as Solr and Elasticsearch read them.

    A guess is commented out. So is an acronym such as "US", which without its case may be another word,
    until someone approves it.
    """
    stop = analyser_for(thesaurus.language).stop_forms
    live: dict[tuple[str, ...], bool] = {}
    for entry in thesaurus.entries(top, prominent=top is None):
        links = [(x.label, x.sure, x.approved) for x in entry.links if x.relation == "synonym"]
        links += [(label, True, label != entry.term.expansion) for label in entry.alternatives]
        for label, sure, approved in links:
            pair = tuple(sorted(map(unqualified, (entry.term.label, label))))
            unmistakable = all(len(each) > 2 and fold(each) not in stop for each in pair)
            if pair[0].lower() != pair[1].lower():
                live[pair] = live.get(pair, False) or (sure and (approved or unmistakable))
    lines: dict[bool, list[str]] = {True: [], False: []}
    for pair, is_live in sorted(live.items()):
        lines[is_live].append(", ".join(_SOLR_SIGNS.sub(r"\\\g<0>", x) for x in pair) + "\n")
    with text_output(path) as stream:
        stream.writelines(lines[True])
        if lines[False]:
            stream.write("# Check the pairs below. Take the mark off those that are right.\n")
            stream.writelines(f"# {line}" for line in lines[False])


def write_word2vec(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """The text format of word2vec, with underscores for the spaces in a label."""
    widths = [len(vector) for _, vector in thesaurus.vectors() if any(vector)]
    line = "%s" + " %.4f" * max(widths, default=0) + "\n"
    with text_output(path) as stream:
        stream.write(f"{len(widths)} {max(widths, default=0)}\n")
        for term, vector in thesaurus.vectors():
            if any(vector):
                stream.write(line % (term.label.replace(" ", "_"), *vector))
