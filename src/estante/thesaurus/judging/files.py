"""A judging study as a table in the form of Granada 2011, Appendix B, and as XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from estante.errors import InputError
from estante.formats.grid import Table, cell_text, column_key, listed
from estante.formats.output import replacing
from estante.formats.table_writers import write_table
from estante.formats.tables import read_tables
from estante.formats.text import StrPath, source_name, xml_safe
from estante.thesaurus.judging.model import NOT_SIMILAR, NOT_SURE, VERDICTS, JudgedPool, Judgement, Proposal

_COLUMNS = {
    "term": ("term", "termo"),
    "related": ("related", "relacionado"),
    "thesauri": ("thesauri", "methods", "method", "tesauros", "métodos"),
    "ranks": ("ranks",),
}
_SPELT = {column_key(each): each for each in VERDICTS} | {"naosimilar": NOT_SIMILAR, "naosei": NOT_SURE}


def names_a_judge(column: str) -> bool:
    """Whether a column of this name would hold a judge's verdicts."""
    taken = {column_key(name) for names in _COLUMNS.values() for name in names}
    beside = re.search(r"(?i)[ _](rank|comment)$", column)
    return bool(column) and column_key(column) not in taken and not beside


def read_study(path: StrPath) -> JudgedPool:
    """Columns term, related and thesauri, then one for each judge, with NAME_rank and NAME_comment if any."""
    proposals: dict[tuple[str, str, str], Proposal] = {}
    judgements: dict[tuple[str, str, str], Judgement] = {}
    for table in read_tables(path, _COLUMNS.values()):
        for line, item in _items(table):
            if isinstance(item, Proposal):
                proposals.setdefault((item.term, item.related, item.method), item)
                continue
            earlier = judgements.setdefault(key := (item.term, item.related, item.judge), item)
            if not earlier.verdict:
                judgements[key] = item
            elif item.verdict not in ("", earlier.verdict):
                raise InputError(table.source, "thesaurus.two-verdicts", line, judge=item.judge)
    given = [each for each in judgements.values() if each.verdict]
    if not given:
        raise InputError(source_name(path), "thesaurus.no-verdict", verdicts=listed(VERDICTS))
    return JudgedPool(list(proposals.values()), given, [x for x in judgements.values() if not x.verdict])


def write_study(path: StrPath, study: JudgedPool) -> None:
    """Write XML, or the table that `read_study` reads, by the extension."""
    pooled: dict[tuple[str, str], list[Proposal]] = defaultdict(list)
    for proposal in study.proposals:
        pooled[proposal.term, proposal.related].append(proposal)
    study = JudgedPool(study.proposals, [*study.judgements, *study.remarks])
    said = study.by_pair()
    pairs = [(proposals, said[pair]) for pair, proposals in pooled.items()]
    if Path(path).suffix.lower() == ".xml":
        _write_xml(path, pairs)
        return
    judges = study.judges
    header = [*_COLUMNS, *(judge + part for judge in judges for part in ("", "_rank", "_comment"))]
    write_table(path, header, (_row(proposals, verdicts, judges) for proposals, verdicts in pairs))


def _items(table: Table) -> Iterator[tuple[int, Proposal | Judgement]]:
    source, columns = table.source, {key: table.column(names) or "" for key, names in _COLUMNS.items()}
    if missing := [key for key in ("term", "related", "thesauri") if not columns[key]]:
        raise InputError(source, "thesaurus.no-column", missing=listed(missing), header=listed(table.header))
    records = list(table.records)
    judges = {
        name: (table.column([f"{name}_rank"]) or "", table.column([f"{name}_comment"]) or "")
        for name in filter(names_a_judge, table.header)
        if table.column([name])
        and (
            table.column([f"{name}_comment"])
            or any(column_key(cell_text(record.get(name))) in _SPELT for _, record in records)
        )
    }
    for line, record in records:
        term, related, methods, ranks = (" ".join(cell_text(record.get(x)).split()) for x in columns.values())
        names, places = re.findall(r"[^,; ]+", methods.lower()), re.findall(r"[^,; ]+", ranks)
        if not (term and related and names) or len(places) not in (0, len(names)):
            raise InputError(source, "thesaurus.incomplete-row", line)
        pair = term.lower(), related.lower()
        for name, place in zip(names, places or [""] * len(names), strict=True):
            yield line, Proposal(*pair, name, _rank(place, source, line), term, related)
        for judge, beside in judges.items():
            verdict, rank, comment = (cell_text(record.get(name)) for name in (judge, *beside))
            if said := _SPELT.get(column_key(verdict)):
                yield line, Judgement(judge, *pair, said, _rank(rank, source, line), comment)
            elif verdict:
                raise InputError(source, "thesaurus.bad-verdict", line, cell=verdict, known=listed(VERDICTS))
            elif comment:
                yield line, Judgement(judge, *pair, "", None, comment)


def _rank(cell: str, source: str, line: int) -> int | None:
    if not cell:
        return None
    if not (whole := re.fullmatch(r"0*([1-9][0-9]{0,5})(?:[.,]00?)?", cell)):
        raise InputError(source, "thesaurus.bad-rank", line, cell=cell)
    return int(whole[1])


def _row(proposals: list[Proposal], verdicts: dict[str, Judgement], judges: list[str]) -> list[Any]:
    methods = ",".join(proposal.method for proposal in proposals)
    ranks = " ".join(str(proposal.rank) for proposal in proposals if proposal.rank)
    row: list[Any] = [proposals[0].term_label, proposals[0].related_label, methods, ranks]
    for given in map(verdicts.get, judges):
        row += [given.verdict or None, given.rank, given.comment] if given else [None] * 3
    return row


def _write_xml(path: StrPath, pairs: list[tuple[list[Proposal], dict[str, Judgement]]]) -> None:
    from lxml import etree

    def add(parent: Any, tag: str, text: str = "", **attributes: object) -> Any:
        given = {name: xml_safe(str(x)) for name, x in attributes.items() if x is not None}
        element = etree.SubElement(parent, tag, given)
        element.text = xml_safe(text) or None
        return element

    root = etree.Element("judgements")
    seeds: dict[str, Any] = {}
    for proposals, verdicts in pairs:
        if (first := proposals[0]).term not in seeds:
            seeds[first.term] = add(root, "seed", id=len(seeds) + 1, term_name=first.term_label)
        term = add(seeds[first.term], "term", id=len(seeds[first.term]) + 1, name=first.related_label)
        for proposal in proposals:
            add(term, "method", name=proposal.method, rank=proposal.rank)
        for judge, given in sorted(verdicts.items()):
            tag = "judgement" if given.verdict else "comment"
            add(term, tag, given.comment, judge=judge, verdict=given.verdict or None, rank=given.rank)
    with replacing(path) as partial:
        partial.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
