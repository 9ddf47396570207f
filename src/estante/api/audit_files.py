"""An audit's sample as a table to fill in, and the table that comes back."""

from collections.abc import Iterator, Sequence

from estante.api.answer_tables import (
    LONGEST_TEXT,
    MODEL_COLUMNS,
    alike,
    answer_reader,
    as_offered,
    is_labels_table,
    opening,
)
from estante.api.audit import audit_sample
from estante.collection import Collection
from estante.collection.audits import Audits
from estante.collection.respelt_ids import respelt
from estante.errors import EstanteError, InputError
from estante.formats.output import check_outside
from estante.formats.sheets import Sheet
from estante.formats.table_writers import is_xlsx, write_sheets, write_table
from estante.formats.tables import LABEL_COLUMNS, Row, labels_by_id, read_rows
from estante.formats.text import StrPath, shorten
from estante.messages import Message
from estante.progress import warn


def write_audit_sample(collection: Collection, path: StrPath | None) -> int:
    """Write the drawn documents that have no answer yet, with an empty ``category``, and count them.

    A workbook offers the categories in a drop-down list. With None, the table is printed as CSV.
    """
    check_outside(path)
    ids = [each.id for each in audit_sample(collection) if each.number is None]
    texts = (collection.documents[id_].text for id_ in ids)
    header = ["id", "text", "category"]
    rows = ([id_, shorten(x, LONGEST_TEXT), None] for id_, x in zip(ids, texts, strict=True))
    if is_xlsx(path):
        choices = [*collection.labels.names(), Message("audit.none"), Message("audit.undecided")]
        write_sheets(path, [Sheet("audit", header, rows, choices={2: choices})])
    else:
        write_table(path, header, rows)
    if not collection.read_only:
        tree = collection.labels.scheme.tree()
        Audits(collection).offer({tree.paths[id_]: id_ for id_ in tree.in_force})
    return len(ids)


def read_audit_answers(collection: Collection, path: StrPath) -> int:
    """Record the answers in a table with ``id`` and ``category``, all or none, and count them.

    Rows with no category, and those of documents that were not drawn, are passed over.
    """
    audits = Audits(collection)
    if audits.plan is None:
        raise EstanteError("audit.none-drawn")
    rows = list(read_rows(path, LABEL_COLUMNS, {"text": ("texto",), **MODEL_COLUMNS}))
    rows = [row for row in rows if row["category"]]
    if is_labels_table(collection, rows):
        raise InputError(path, "audit.labels-table")
    tree, answers = collection.labels.scheme.tree(), {}
    read = answer_reader(tree, as_offered(audits.offered, tree), undecided=True)
    with collection.database.transaction():
        found = list(_drawn_rows(collection, rows))
        labels_by_id((row, row["category"]) for row in found)  # refuses two answers for one document
        for row in found:
            try:
                answers[row["id"]] = read(row["category"])
            except EstanteError as error:
                special = {"none": Message("audit.none"), "undecided": Message("audit.undecided")}
                raise InputError(
                    row.source, "audit.bad-answer", row.line, problem=error, **special
                ) from error
        if not answers:
            raise InputError(path, "audit.no-drawn-row" if rows else "audit.empty-answers")
        for id_, answer in answers.items():
            audits.answer(id_, answer)
    if others := len(rows) - len(found):
        warn("audit.other-rows", path=path, n=others)
    return len(answers)


def _drawn_rows(collection: Collection, rows: Sequence[Row]) -> Iterator[Row]:
    """The rows about drawn documents, under their true ids. A text, where there is one, must be theirs."""
    documents = collection.documents
    openings = {each.id: opening(documents[each.id].text) for each in audit_sample(collection)}
    strange = {row["id"] for row in rows} - documents.keys_of(row["id"] for row in rows).keys()
    keys = respelt(collection, strange)
    ids, mismatched = documents.ids_of(keys.values()), []
    for row in rows:
        id_, text = ids[keys[row["id"]]] if row["id"] in keys else row["id"], opening(row["text"])
        if id_ in strange and text:  # made a date, or 1.2E+17: only its text still names it
            id_ = fits[0] if len(fits := [x for x, own in openings.items() if own == text]) == 1 else id_
        if id_ not in openings:
            continue
        if not alike(text, openings[id_]):
            mismatched.append(row)
        else:
            yield Row({**row.cells, "id": id_}, row.line, row.source)
    if mismatched:
        warn("audit.other-text", path=mismatched[0].source, id=mismatched[0]["id"], n=len(mismatched))
