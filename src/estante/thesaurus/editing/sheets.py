"""The two sheets of the workbook for editing, and the workbook on its way out.

Each row has a ``ref``: the workbook's id, a digest of each cell as it went out, and the keys of its terms.
So a row can be sorted, filtered or copied to another file, and still tell which cells were changed.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain
from secrets import token_hex

from estante.formats.sheets import Sheet
from estante.formats.table_writers import write_sheets
from estante.formats.text import StrPath
from estante.messages import Message
from estante.thesaurus.curation import Curation
from estante.thesaurus.edits.model import DEFINITION, DELETED, NOTE
from estante.thesaurus.model import EDITED, RELATIONS, TermLink

#: The columns that people edit, in each sheet.
TERM_COLUMNS = ("term", "delete", "merge into", "alternatives", "definition", "note", "field")
LINK_COLUMNS = ("term", "relation", "related", "decision")
ACCEPT, DELETE, MARK = "accept", "delete", "x"
#: Stands between the alternative labels in a cell.
SEPARATOR = "; "

_DIGEST = 3
_PREFIX = "e1-"


@dataclass(frozen=True, slots=True)
class Ref:
    """What a row was when it went out."""

    workbook: str
    digests: bytes
    #: The key and the built label of each of its terms.
    terms: tuple[tuple[str, ...], ...]

    def __str__(self) -> str:
        terms = json.dumps(self.terms, ensure_ascii=False, separators=(",", ":")).encode()
        body = bytes.fromhex(self.workbook) + bytes([len(self.digests)]) + self.digests + terms
        return _PREFIX + urlsafe_b64encode(_digest(body) + body).decode().rstrip("=")

    @classmethod
    def read(cls, cell: str) -> "Ref":
        """Raises `ValueError` if the cell was changed."""
        data = urlsafe_b64decode(cell.removeprefix(_PREFIX) + "===")
        if _digest(body := data[_DIGEST:]) != data[:_DIGEST]:
            raise ValueError(cell)
        end = 5 + body[4]
        return cls(body[:4].hex(), body[5:end], tuple(map(tuple, json.loads(body[end:]))))

    def held(self, column: int, cell: str) -> bool:
        """Whether this is what the cell held."""
        return self.digests[column * _DIGEST : (column + 1) * _DIGEST] == _cell_digest(cell)


def term_cells(curation: Curation, number: int) -> dict[str, str]:
    """A term's editable cells as they are now."""
    terms = curation.terms
    cells = (
        terms.label(number),
        MARK if terms.value(number, DELETED) else "",
        terms.label(terms.merged[number]) if number in terms.merged else "",
        SEPARATOR.join(terms.own_alternatives(number)),
        terms.text(number, DEFINITION),
        terms.text(number, NOTE),
        terms.term(number).field,
    )
    return dict(zip(TERM_COLUMNS, cells, strict=True))


def link_cells(curation: Curation, number: int, link: TermLink, *, dropped: bool) -> dict[str, str]:
    """A link's editable cells as they are now."""
    decision = DELETE if dropped else ACCEPT if link.approved and link.sure else ""
    cells = curation.terms.label(number), link.relation, link.label, decision
    return dict(zip(LINK_COLUMNS, cells, strict=True))


def write_workbook(path: StrPath, curation: Curation, offered: Callable[[int], str]) -> None:
    """Write the terms, the links that an export states or someone dropped, and how to edit them.

    `offered` gives the definition that the collection has for a term.
    """
    workbook, terms = token_hex(4), curation.terms

    def ref(cells: Mapping[str, str], *numbers: int) -> str:
        names = tuple(map(terms.anchor, numbers))
        return str(Ref(workbook, b"".join(map(_cell_digest, cells.values())), names))

    listed = curation.listed()
    order = sorted(listed, key=lambda number: -listed[number].typicality)
    away = sorted((x for x in terms.touched if x in terms.merged or terms.value(x, DELETED)), key=terms.label)
    term_rows = (
        [*cells.values(), terms.term(x).frequency, offered(x), ref(cells, x)]
        for x in chain(order, away)
        for cells in [term_cells(curation, x)]
    )
    link_rows = (
        [*cells.values(), _status(link), link.reason, _tally(link), ref(cells, number, other)]
        for number, other, link, dropped in _links(curation, order)
        for cells in [link_cells(curation, number, link, dropped=dropped)]
    )
    fields = sorted({term.field for term in listed.values()} - {""})
    term_choices = {1: [MARK]} | ({TERM_COLUMNS.index("field"): fields} if fields else {})
    link_choices = {1: RELATIONS, 3: (ACCEPT, DELETE)}
    advice = [[line] for line in Message("editing.advice").split("\n")]
    sheets = [
        Sheet(
            "terms",
            [*TERM_COLUMNS, "frequency", "offered definition", "ref"],
            term_rows,
            choices=term_choices,
        ),
        Sheet("links", [*LINK_COLUMNS, "status", "reason", "judges", "ref"], link_rows, choices=link_choices),
        Sheet("help", [Message("editing.advice-title")], advice, wrap=True),
    ]
    write_sheets(path, sheets)


def _links(curation: Curation, order: Sequence[int]) -> Iterator[tuple[int, int, TermLink, bool]]:
    """Each pair once, and whether it was dropped. A hierarchy's link is in the row of its narrower term."""
    seen = set()
    for number in order:
        kept = ((x, link, False) for x, link in curation.links(number, prominent=True).items())
        for other, link, dropped in chain(kept, ((*item, True) for item in curation.dropped(number).items())):
            if (other, number) not in seen and link.relation != "narrower":
                seen.add((number, other))
                yield number, other, link, dropped


def _status(link: TermLink) -> str:
    return "guess" if not link.sure else EDITED if link.reason == EDITED else ""


def _tally(link: TermLink) -> str:
    return link.tally.wording() if link.tally else ""


def _cell_digest(cell: str) -> bytes:
    """Spreadsheets change line breaks, and trim spaces."""
    return _digest(" ".join(cell.split()).encode())


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=_DIGEST).digest()
