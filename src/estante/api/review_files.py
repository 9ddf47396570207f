"""The review's queue as a workbook to fill in, and the table of answers that comes back.

Each row has a ``check``, ``rSTAMP-KEY-DIGEST``, which outlasts sorting and saving as CSV. The stamp names the
categories as they were offered, which the collection remembers; the key finds a document whose id a
spreadsheet has respelt; and the digest is of its id and whole text.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

from estante.api.answer_tables import (
    MODEL_COLUMNS,
    alike,
    answer_reader,
    as_offered,
    is_labels_table,
    opening,
)
from estante.api.review import required_sorting, review_categories, review_queue
from estante.collection import Collection, StoredDocument
from estante.collection.answers import Answer
from estante.collection.respelt_ids import respelt
from estante.errors import EstanteError, InputError
from estante.formats.output import check_outside
from estante.formats.sheets import Sheet
from estante.formats.table_writers import is_xlsx, write_sheets, write_table
from estante.formats.tables import LABEL_COLUMNS, Row, read_rows
from estante.formats.text import StrPath, shorten, typed_key
from estante.messages import Message
from estante.progress import warn

_ANSWERS = ("category", "category 2", "category 3")
_HEADER = ("id", "text", "suggestion", "runner_up", *_ANSWERS, "check")
#: One may add columns for further categories, up to ``category 9``.
_FURTHER = {f"category {number}": (f"categoria {number}",) for number in range(2, 10)}
_OPTIONAL = {"text": ("texto",), "check": (), **MODEL_COLUMNS, **_FURTHER}
_CHECK = re.compile(r"(r[0-9a-f]{10})-(\d{1,18})-([0-9a-f]{10})")
#: A spreadsheet's row is at most 27 lines high; the rest of a longer text shows when its cell is opened.
_SHOWN = 8_000


def write_review(
    collection: Collection, path: StrPath | None, size: int = 50, *, category: int | str | None = None
) -> int:
    """Write the first `size` documents of the review, with an empty ``category``, and count them.

    A workbook offers the categories in drop-down lists, and defines them on a second sheet. With None, the
    table is printed as CSV. A file whose answers were never read back is not replaced.
    """
    required_sorting(collection)
    check_outside(path)
    if path and Path(path).is_file() and _has_unread_answers(collection, path):
        raise EstanteError("reviewing.unread-answers", path=path)
    with collection.database.transaction():
        offered, doubts = review_categories(collection), review_queue(collection, size, category=category)
        ids = {each.path: each.id for each in offered}
        stamp = f"r{_digest(ids)}"
        if _issued(collection, stamp) is None:
            collection.database.set(f"review {stamp}", {"categories": ids, "said": {}})
        rows = []
        for label in (doubt.label for doubt in doubts):
            document = collection.documents[label.id]
            text = shorten(re.sub(r"\s*\n\s*", "\n", document.text.strip()), _SHOWN)
            check = f"{stamp}-{document.key}-{_digest([document.id, document.text])}"
            rows.append([label.id, text, label.category, label.runner_up, *[None] * len(_ANSWERS), check])
    if is_xlsx(path):
        first, *further = map(_HEADER.index, _ANSWERS)
        choices = {first: (*ids, Message("audit.none"))} | dict.fromkeys(further, tuple(ids))
        described = ([x.path, x.code, x.definition, x.exclusions, ", ".join(x.words)] for x in offered)
        header = ["name", "code", "definition", "exclusions", "words"]
        meanings = Sheet("categories", header, described, wrap=True)
        write_sheets(path, [Sheet("review", _HEADER, rows, choices=choices), meanings])
    else:
        write_table(path, _HEADER, rows)
    return len(rows)


def read_review_answers(collection: Collection, path: StrPath) -> int:
    """Record the answers in a table with ``id`` and ``category``, all or none, and count the new ones.

    An empty row is no answer. A row whose document is gone, or has another text now, is passed over with a
    warning. To send a workbook again overrules no answer that was given since. `relearn` learns from them.
    """
    required_sorting(collection)
    if not (rows := _answered_rows(path)):
        raise InputError(path, "audit.empty-answers")
    if is_labels_table(collection, [row for row in rows if not _stamp(row)]):
        raise InputError(path, "reviewing.labels-table")
    with collection.database.transaction():
        sheets = {stamp: _issued(collection, stamp) for stamp in set(map(_stamp, rows)) if stamp}
        if foreign := next((row for row in rows if sheets.get(_stamp(row), {}) is None), None):
            raise InputError(foreign.source, "reviewing.other-collection", foreign.line)
        found = list(zip(rows, _documents(collection, rows), strict=True))
        lost = [row for row, document in found if document is None]
        if len(lost) == len(rows):
            raise InputError(path, "reviewing.no-known-row", id=lost[0]["id"])
        stored, recorded = collection.labels.answers, 0
        for id_, (row, answer) in _answers(collection, found, sheets).items():
            last = stored.last(id_)
            if last is None or not (last[2] == answer or _was_read(row, sheets)):
                stored.correct(id_, answer)
                recorded += 1
        for row in filter(_stamp, rows):
            sheets[_stamp(row)]["said"][row["check"]] = _said(row)
        for stamp, sheet in sheets.items():
            collection.database.set(f"review {stamp}", sheet)
    if lost:
        warn("reviewing.lost-rows", n=len(lost), ids=[row["id"] for row in lost[:5]])
    return recorded


def _answered_rows(path: StrPath) -> list[Row]:
    return [row for row in read_rows(path, LABEL_COLUMNS, _OPTIONAL) if _cells(row)]


def _cells(row: Row) -> list[str]:
    return [row[column] for column in ("category", *_FURTHER) if row[column]]


def _documents(collection: Collection, rows: Sequence[Row]) -> Iterator[StoredDocument | None]:
    """The document that each row is about, if it is still there with the text that was read."""
    documents = collection.documents
    keys = documents.keys_of(row["id"] for row in rows)
    keys |= respelt(collection, {row["id"] for row in rows if row["id"]} - keys.keys())
    for row in rows:
        named, text = [keys[row["id"]]] if row["id"] in keys else [], opening(row["text"])
        if check := _CHECK.fullmatch(row["check"]):
            near = documents.by_keys([int(check[2]), *named])
            near = [each for each in near if _digest([each.id, each.text]) == check[3]]
            # Under another id, the text must agree: a sort may have left the check's column behind.
            fits = (x for x in near if x.id == row["id"] or alike(text, opening(x.text)))
        elif row["id"]:
            fits = (x for x in documents.by_keys(named) if alike(text, opening(x.text)))
        else:
            raise InputError(row.source, "formats.label-without-id", row.line, category=_cells(row)[0])
        yield next(fits, None)


def _answers(
    collection: Collection, found: Sequence[tuple[Row, StoredDocument | None]], sheets: dict[str, Any]
) -> dict[str, tuple[Row, Answer]]:
    """Each document's row and answer. Two rows that disagree about one are refused."""
    tree, answers = collection.labels.scheme.tree(), dict[str, tuple[Row, Answer]]()
    readers = {stamp: answer_reader(tree, as_offered(x["categories"], tree)) for stamp, x in sheets.items()}
    readers[""] = answer_reader(tree, [])
    for row, document in found:
        if document is None:
            continue
        try:
            parts = [readers[_stamp(row)](cell) or () for cell in _cells(row)]
        except EstanteError as error:
            values = {"problem": error, "none": Message("audit.none")}
            raise InputError(row.source, "reviewing.bad-answer", row.line, **values) from error
        answer = tuple(dict.fromkeys(id_ for part in parts for id_ in part))
        if answer and not parts[0]:
            raise InputError(row.source, "reviewing.none-and-some", row.line, none=_cells(row)[0])
        first, earlier = answers.setdefault(document.id, (row, answer))
        if earlier != answer:
            clash = {"category": "; ".join(_cells(row)), "earlier": "; ".join(_cells(first))}
            raise InputError(
                row.source, "formats.two-labels", row.line, id=document.id, first=first.line, **clash
            )
    return answers


def _has_unread_answers(collection: Collection, path: StrPath) -> bool:
    with suppress(EstanteError):  # it is no table of answers
        rows = [row for row in _answered_rows(path) if _stamp(row)]
        sheets = {stamp: _issued(collection, stamp) for stamp in set(map(_stamp, rows))}
        return not all(_was_read(row, sheets) for row in rows)
    return False


def _was_read(row: Row, sheets: dict[str, Any]) -> bool:
    """Whether a workbook's row was read before, and says the same now."""
    return bool((sheet := sheets.get(_stamp(row))) and sheet["said"].get(row["check"]) == _said(row))


def _said(row: Row) -> str:
    return typed_key("; ".join(_cells(row)))


def _issued(collection: Collection, stamp: str) -> Any:
    """The ``categories`` that this stamp's workbooks offered, and what each row last ``said``."""
    return collection.database.setting(f"review {stamp}")


def _stamp(row: Row) -> str:
    return check[1] if (check := _CHECK.fullmatch(row["check"])) else ""


def _digest(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=5).hexdigest()
