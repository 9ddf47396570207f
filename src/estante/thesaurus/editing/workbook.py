"""The workbook on its way back: a three-way merge of each cell, as it went out, as it is and as it comes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from estante.errors import EstanteError, InputError
from estante.messages import Message
from estante.thesaurus.curation import Curation
from estante.thesaurus.editing.editor import ThesaurusEditor
from estante.thesaurus.editing.rows import Row, several
from estante.thesaurus.editing.sheets import (
    ACCEPT,
    DELETE,
    LINK_COLUMNS,
    TERM_COLUMNS,
    link_cells,
    term_cells,
)
from estante.thesaurus.edits import model
from estante.thesaurus.edits.model import Revision, TermEdit

#: The aspects that are not called as their columns are.
_ASPECTS = {"term": model.LABEL, "delete": model.DELETED, "merge into": model.MERGED}

#: What edits set: an aspect, and a term or the two ends of a link.
_Slot = tuple[str, frozenset[int]]


@dataclass(frozen=True, slots=True)
class WorkbookChanges:
    """What a workbook changed."""

    #: The rows that were read.
    rows: int
    #: None if nothing changed.
    revision: Revision | None
    #: What was passed over: unknown columns, and cells that someone changed elsewhere after it went out.
    conflicts: tuple[str, ...]


class WorkbookMerge:
    """Turns a workbook's changed cells into the `editor`'s edits. A missing row or column changes nothing."""

    def __init__(self, rows: Sequence[Row], curation: Curation, revisions: Sequence[Revision]) -> None:
        self.editor, self._curation, self._terms = ThesaurusEditor(curation), curation, curation.terms
        self.workbook = next((row.ref.workbook for row in rows if row.ref), "")
        self.conflicts: list[str] = []
        self._rows = list(_without_copies(rows))
        #: Where the edits of each slot came from, in their order: a workbook's id, or "".
        self._sources: dict[_Slot, list[str]] = defaultdict(list)
        for revision in (each for each in revisions if not each.undone):
            for edit in revision.edits:
                self._sources[self._slot(edit)].append(revision.workbook)

    def run(self) -> None:
        """Labels come before the cells that name terms, and removals before what could clash with them."""
        changed = []
        for row in (each for each in self._rows if "related" not in each.cells):
            with _blaming(row):
                changed.append((row, *self._changed_term(row)))
        for step in (self._withdraw, self._rename, self._describe, self._merge):
            for row, number, cells in (each for each in changed if each[2]):
                with _blaming(row):
                    step(row, number, cells)
        links = []
        for row in (each for each in self._rows if "related" in each.cells):
            with _blaming(row):
                links += [(row, *link) for link in self._changed_links(row)]
        for row, one, other, relation in sorted(links, key=lambda link: link[3] in ("broader", "narrower")):
            with _blaming(row):
                if relation == model.NO_LINK:
                    self.editor.unlink(one, other)
                else:
                    self.editor.link(one, other, relation)

    def _changed_term(self, row: Row) -> tuple[int | None, dict[str, str]]:
        """A row's term, or None if it is new, and the cells to act on."""
        if not row.cells["term"]:
            raise EstanteError("editing.row-without-term")
        if row.ref is None:
            cells = {name: row.cells[name] for name in TERM_COLUMNS if row.cells.get(name)}
            named = self._terms.candidates(cells["term"])
            if not named:
                return None, cells
            number = next((x for x in named if self._terms.heir(x) is not None), named[0])
            cells = {"delete": ""} | cells  # to list a deleted term is to want it back
            del cells["term"]
        else:
            if not (cells := {name: row.cells[name] for name in TERM_COLUMNS if not row.held(name)}):
                return None, {}
            number = self._terms.resolve(*row.ref.terms[0])
        now = term_cells(self._curation, number)
        for name in list(cells):
            slot = _ASPECTS.get(name, name), frozenset([number])
            same = _words(cells[name]) == _words(now[name])
            if same or self._overtaken(row, slot, name, now[name], as_sent=row.was(name, now[name])):
                del cells[name]
        return number, cells

    def _changed_links(self, row: Row) -> Iterator[tuple[int, int, str]]:
        """The links that a row sets. One whose term was typed over leaves its old pair."""
        cells = row.cells
        if all(map(row.held, LINK_COLUMNS)):
            return
        if not (cells["term"] and cells["related"]):
            raise EstanteError("editing.row-without-term")
        old = [self._terms.heir(self._terms.resolve(*each)) for each in row.ref.terms] if row.ref else []
        one, other = (
            old[at] if row.held(end) else self._curation.number(cells[end])
            for at, end in enumerate(("term", "related"))
        )
        moved = {one, other} != set(old)
        if [one, other] == old and row.held("relation") and row.held("decision"):
            return  # a label was brought up to date
        if one is None or other is None or (one == other and not moved):
            if cells.get("decision") != DELETE:
                self._note(row, "editing.term-gone")
            return
        if moved and old and old[0] is not None and old[1] is not None and old[0] != old[1]:
            yield from self._unless_overtaken(row, old[0], old[1], model.NO_LINK)
        if (
            [one, other] == old
            and row.held("relation")
            and not cells["decision"]
            and row.was("decision", ACCEPT)
        ):
            self._note(row, "editing.accept-cleared")
            return
        wanted = model.NO_LINK if cells.get("decision") == DELETE else cells.get("relation") or "related"
        yield from self._unless_overtaken(replace(row, ref=None) if moved else row, one, other, wanted)

    def _unless_overtaken(
        self, row: Row, one: int, other: int, wanted: str
    ) -> Iterator[tuple[int, int, str]]:
        if not (edited := self._curation.edited_link(one, other)):
            yield one, other, wanted
        elif edited != wanted:
            gone = edited == model.NO_LINK
            link = (self._curation.dropped if gone else self._curation.links)(one)[other]
            now = link_cells(self._curation, one, link, dropped=gone)
            as_sent = all(row.was(name, now[name]) for name in ("relation", "decision"))
            slot = model.LINK, frozenset([one, other])
            if not self._overtaken(row, slot, "relation", DELETE if gone else edited, as_sent=as_sent):
                yield one, other, wanted

    def _overtaken(self, row: Row, slot: _Slot, column: str, now: str, *, as_sent: bool) -> bool:
        """Whether an edit from elsewhere has come since the workbook went out, or since it last set this.

        `as_sent` says that the cell went out with the value that holds `now`.
        """
        workbook, sources = row.ref.workbook if row.ref else self.workbook, self._sources.get(slot, [])
        if not (workbook and sources) or sources[-1] == workbook:
            return False
        if workbook not in sources and (as_sent or row.ref is None):
            return False
        self._note(row, "editing.overtaken", column=column, now=now)
        return True

    def _note(self, row: Row, code: str, **values: str) -> None:
        self.conflicts.append(
            Message(code, source=row.source, line=row.line, term=row.cells["term"], **values)
        )

    def _slot(self, edit: TermEdit) -> _Slot:
        ends = [(edit.term, edit.term_label), *[(edit.other, edit.other_label)] * (edit.aspect == model.LINK)]
        aspect = model.DELETED if edit.aspect == model.ADDED else edit.aspect
        return aspect, frozenset(self._terms.resolve(*end) for end in ends)

    def _withdraw(self, row: Row, number: int | None, cells: dict[str, str]) -> None:
        if number is None:
            return
        if "" in (cells.get("delete"), cells.get("merge into")) or (
            cells.get("delete") and number in self._terms.merged
        ):
            self.editor.restore(number)
        if cells.get("delete"):
            self.editor.delete(number)

    def _rename(self, row: Row, number: int | None, cells: dict[str, str]) -> None:
        if number is not None and "term" in cells:
            self.editor.rename(number, cells["term"])

    def _describe(self, row: Row, number: int | None, cells: dict[str, str]) -> None:
        """A new term is added here. One that is to be deleted must be known, or the name is a mistake."""
        if number is None and not cells.get("delete"):
            self.editor.add(cells["term"])
        labels = several(cells["alternatives"]) if "alternatives" in cells else None
        texts = {name: cells.get(name) for name in ("definition", "note", "field")}
        term = cells["term"] if number is None else number
        # A row without a ref never showed the labels that its term has.
        self.editor.describe(term, alternatives=labels if row.ref else None, **texts)
        if labels and not row.ref:
            self.editor.add_alternatives(term, labels)

    def _merge(self, row: Row, number: int | None, cells: dict[str, str]) -> None:
        if (into := cells.get("merge into")) and not cells.get("delete"):
            number = self._curation.number(cells["term"]) if number is None else number
            if number not in self._terms.merged or self._terms.heir(number) != self._curation.number(into):
                self.editor.merge(number, into)


def _without_copies(rows: Sequence[Row]) -> Iterator[Row]:
    """A row that was copied to make a new term or link has its original's `ref`, and loses it here."""

    def renamed(row: Row) -> bool:
        return not row.held("term") or ("related" in row.cells and not row.held("related"))

    taken = {row.ref for row in rows if not renamed(row)}
    for row in rows:
        if row.ref and renamed(row) and row.ref in taken:
            typed = {name: x for name, x in row.cells.items() if "related" in row.cells or not row.held(name)}
            yield replace(row, ref=None, cells=typed)
        else:
            taken.add(row.ref)
            yield row


def _words(cell: str) -> list[str]:
    return cell.replace(";", " ; ").split()


@contextmanager
def _blaming(row: Row) -> Iterator[None]:
    try:
        yield
    except EstanteError as error:
        raise InputError(row.source, "editing.bad-row", row.line, cause=error.message) from error
