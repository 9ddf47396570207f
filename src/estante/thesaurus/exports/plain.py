"""The exports that are written term by term."""

import re
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from estante.formats.output import text_output
from estante.formats.table_writers import WRITERS, write_table
from estante.formats.text import StrPath
from estante.text.analyser import analyser_for
from estante.text.words import fold
from estante.thesaurus.reader import Thesaurus

COLUMNS = ("term", "related", "rank", "score", "relation", "term_label", "related_label")
#: Lucene's SolrSynonymParser splits at commas and ``=>``, skips lines that open with ``#``, and takes
#: whatever follows a backslash as it is.
_SOLR_SIGNS = re.compile(r"[\\,=#]")


def write_csv(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """A row for each link; the path's extension may also ask for .tsv, .xlsx or .jsonl."""
    rows = (
        (entry.term.key, link.key, link.rank, link.score, link.relation, entry.term.label, link.label)
        for entry in thesaurus.entries(top)
        for link in entry.links
    )
    if path is None or Path(path).suffix.lower() in WRITERS or str(path) == "-":
        write_table(path, COLUMNS, rows)
    else:
        WRITERS[".csv"](path, COLUMNS, rows)


def write_xml(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """The form of Granada 2011, Fragment 8, with each link's type added."""
    with text_output(path) as stream:
        stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write(f'<thesaurus method="{thesaurus.method}" xml:lang="{thesaurus.language}">\n')
        for number, entry in enumerate(thesaurus.entries(top), 1):
            name = quoteattr(entry.term.label)
            stream.write(f'  <seed id="{number}" term_id="{number}" term_name={name} type="concept">\n')
            stream.writelines(
                f'    <term id="{link.rank}" display="ON" similarity="{link.score:.10f}" '
                f'relation="{link.relation}">{escape(link.label)}</term>\n'
                for link in entry.links
            )
            stream.write("  </seed>\n")
        stream.write("</thesaurus>\n")


def write_solr(thesaurus: Thesaurus, path: StrPath | None, top: int | None) -> None:
    """A line of equivalents for each pair of synonyms, as Solr and Elasticsearch read them.

    A guess is commented out. So is an acronym such as "US", which without its case may be another word.
    """
    stop = analyser_for(thesaurus.language).stop_forms
    links = ((entry.term.label, link) for entry in thesaurus.entries(top) for link in entry.links)
    pairs = {tuple(sorted((label, x.label))): x.sure for label, x in links if x.relation == "synonym"}
    lines: dict[bool, list[str]] = {True: [], False: []}
    for pair, sure in sorted(pairs.items()):
        unmistakable = all(len(label) > 2 and fold(label) not in stop for label in pair)
        lines[sure and unmistakable].append(", ".join(_SOLR_SIGNS.sub(r"\\\g<0>", x) for x in pair) + "\n")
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
