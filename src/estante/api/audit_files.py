"""An audit's sample as a table to fill in, and the table that comes back."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from rapidfuzz.fuzz import partial_ratio

from estante.api.audit import audit_sample
from estante.categorize.categories import category_finder
from estante.categorize.examples import respelt
from estante.collection import Collection
from estante.collection.answers import Answer
from estante.collection.audits import Audits
from estante.errors import EstanteError, InputError
from estante.evaluation.label_files import cell_splitter
from estante.formats.output import check_outside
from estante.formats.table_writers import CELL_CHARACTERS, Sheet, is_workbook, write_sheets, write_table
from estante.formats.tables import LABEL_COLUMNS, Row, labels_by_id, read_rows
from estante.formats.text import StrPath, typed_key
from estante.messages import Message, locales
from estante.progress import inform, warn

#: A text is cut to what a spreadsheet's cell surely holds.
_SHOWN = CELL_CHARACTERS // 2 - 1
#: A row is about a document if this many characters of their openings are this alike, from 0 to 100.
_OPENING, _ALIKE = 300, 70


def write_audit_sample(collection: Collection, path: StrPath | None) -> int:
    """Write the drawn documents that have no answer yet, with an empty ``category``, and count them.

    A workbook offers the categories in a drop-down list. With None, the table is printed as CSV.
    """
    if path is not None and str(path) != "-":
        check_outside(Path(path))
    ids = [each.id for each in audit_sample(collection) if each.number is None]
    texts = (collection.documents[id_].text for id_ in ids)
    header = ["id", "text", "category"]
    rows = (
        [id_, x if len(x) <= _SHOWN else f"{x[:_SHOWN]}…", None] for id_, x in zip(ids, texts, strict=True)
    )
    if is_workbook(path):
        choices = [*collection.labels.names(), Message("audit.none"), Message("audit.undecided")]
        write_sheets(path, [Sheet("audit", header, rows, choices={2: choices})])
    else:
        write_table(path, header, rows)
    return len(ids)


def read_audit_answers(collection: Collection, path: StrPath) -> int:
    """Record the answers in a table with ``id`` and ``category``, all or none, and count them.

    Rows with no category, and those of documents that were not drawn, are passed over.
    """
    audits = Audits(collection)
    if audits.plan is None:
        raise EstanteError("audit.none-drawn")
    rows = list(read_rows(path, LABEL_COLUMNS, {"text": ("texto",)}))
    rows = [row for row in rows if row["category"]]
    read, answers = _answer_reader(collection), {}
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
        inform("audit.other-rows", path=path, n=others)
    return len(answers)


def _drawn_rows(collection: Collection, rows: Sequence[Row]) -> Iterator[Row]:
    """The rows about drawn documents, under their true ids. A text, where there is one, must be theirs."""
    documents = collection.documents
    openings = {each.id: _opening(documents[each.id].text) for each in audit_sample(collection)}
    strange = {row["id"] for row in rows} - documents.keys_of(row["id"] for row in rows).keys()
    keys = respelt(collection, strange)
    ids, mismatched = documents.ids_of(keys.values()), []
    for row in rows:
        id_, opening = ids[keys[row["id"]]] if row["id"] in keys else row["id"], _opening(row["text"])
        if id_ in strange and opening:  # made a date, or 1.2E+17: only its text still names it
            id_ = fits[0] if len(fits := [x for x, own in openings.items() if own == opening]) == 1 else id_
        if id_ not in openings:
            continue
        if opening and partial_ratio(opening, openings[id_]) < _ALIKE:
            mismatched.append(row)
        else:
            yield Row({**row.cells, "id": id_}, row.line, row.source)
    if mismatched:
        warn("audit.other-text", path=mismatched[0].source, id=mismatched[0]["id"], n=len(mismatched))


def _opening(text: str) -> str:
    return "".join(filter(str.isalnum, typed_key(text[: 4 * _OPENING])))[:_OPENING]


def _answer_reader(collection: Collection) -> Callable[[str], Answer | None]:
    """From a cell to an answer. A category may go by the name that it had at the draw."""
    tree, plan = collection.labels.scheme.tree(), Audits(collection).plan or {}
    scheme = list((tree.listed | tree.in_force).values())
    find, former = (
        category_finder(scheme, leaf=True),
        {typed_key(x): y for x, y in plan["categories"].items()},
    )
    split = cell_splitter([*plan["categories"], *(form for x in scheme for form in (x.path, x.name))])
    special: dict[str, Answer | None] = {}
    for code, answer in (("audit.none-words", ()), ("audit.undecided-words", None)):
        words = (word for locale in locales() for word in Message(code).translated(locale).split(" | "))
        special |= dict.fromkeys(map(typed_key, words), answer)

    def id_of(name: str) -> int:
        try:
            return find(name).id or 0
        except EstanteError:
            if typed_key(name) not in former:
                raise
            return int(former[typed_key(name)])

    @cache
    def read(cell: str) -> Answer | None:
        try:
            return tuple(dict.fromkeys(map(id_of, split(cell) or [cell])))
        except EstanteError:
            if (key := typed_key(cell).strip("()")) not in special:
                raise
            return special[key]

    return read
