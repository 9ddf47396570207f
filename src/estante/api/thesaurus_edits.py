"""Editing a thesaurus, one change at a time or through a workbook, and using its branches as categories."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice

from estante.api.thesaurus import field_terms, thesaurus_product
from estante.collection import Collection
from estante.collection.scheme import Category, leaves
from estante.errors import EstanteError
from estante.formats.table_writers import is_xlsx
from estante.formats.text import StrPath
from estante.thesaurus import keeping
from estante.thesaurus.branches import FIELD_TERMS, branch_categories, field_categories, narrower
from estante.thesaurus.curation import Curation
from estante.thesaurus.editing.editor import LONGEST_TEXT as LONGEST_TEXT
from estante.thesaurus.editing.editor import ThesaurusEditor
from estante.thesaurus.editing.rows import read_edited_rows
from estante.thesaurus.editing.rows import several as several
from estante.thesaurus.editing.sheets import write_workbook
from estante.thesaurus.editing.workbook import WorkbookChanges, WorkbookMerge
from estante.thesaurus.edits.model import Revision
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.edits.wording import as_seen
from estante.thesaurus.edits.wording import describe_edit as describe_edit
from estante.thesaurus.methods import check_method
from estante.thesaurus.model import LONGEST_LABEL as LONGEST_LABEL
from estante.thesaurus.reader import Thesaurus, passages


@contextmanager
def edit_thesaurus(collection: Collection, method: str | None = None) -> Iterator[ThesaurusEditor]:
    """An editor for a ``with`` block. Its edits are stored as one revision, unless the block fails.

    They hold for every method's thesaurus, and survive every rebuild. `method` says whose terms are named.
    """
    collection.database.check_writable()
    with _curation(collection, method) as curation:
        yield (editor := ThesaurusEditor(curation))
    editor.revision = _record(collection, editor)


def thesaurus_history(collection: Collection) -> list[Revision]:
    """The revisions of the thesaurus, the latest first, with those that are undone."""
    return list(as_seen(EditLog(collection.database).revisions()))[::-1]


def undo_revision(collection: Collection, revision: str | None = None, *, redo: bool = False) -> Revision:
    """Undo a revision, by its id; by default the latest that stands. `redo` makes it hold again."""
    history = thesaurus_history(collection)
    if revision is not None:
        found = [each for each in history if each.id == revision]
    elif redo:  # the last to be undone is the oldest of those after the latest that stands
        standing = next((at for at, each in enumerate(history) if not each.undone), len(history))
        found = history[:standing][::-1]
    else:
        found = [each for each in history if not each.undone]
    if not found:
        raise EstanteError(
            "editing.nothing-to-undo" if revision is None else "editing.no-revision", id=revision
        )
    EditLog(collection.database).set_undone(found[0].id, not redo)
    return replace(found[0], undone=not redo)


def write_thesaurus_workbook(collection: Collection, path: StrPath, method: str | None = None) -> None:
    """Write the terms and links as an .xlsx workbook to edit, which `read_thesaurus_workbook` takes back."""
    if not is_xlsx(path):
        raise EstanteError("editing.not-xlsx", path=path)
    with _curation(collection, method) as curation:
        defined = curation.file.defined()

        def offered(number: int) -> str:
            found = passages(curation, collection, number) if number in defined else ()
            return " ".join(found[0].text.split())[:LONGEST_TEXT] if found else ""

        write_workbook(path, curation, offered)


def read_thesaurus_workbook(
    collection: Collection, path: StrPath, method: str | None = None
) -> WorkbookChanges:
    """Make a workbook's changed cells one revision. A mistake in any row changes nothing.

    It may be sorted, saved in another format, or sent again. A cell never overwrites an edit made elsewhere
    after the workbook went out: that is among the `conflicts`.
    """
    log, (rows, unread) = EditLog(collection.database), read_edited_rows(path)
    with _curation(collection, method) as curation:
        merge = WorkbookMerge(rows, curation, log.revisions())
        merge.run()
    revision = _record(collection, merge.editor, merge.workbook)
    lines = {(row.source, row.line) for row in rows}
    return WorkbookChanges(len(lines), revision, (*unread, *merge.conflicts))


def thesaurus_categories(
    thesaurus: Thesaurus, *terms: str, field: str | None = None, depth: int = 2
) -> list[Category]:
    """A scheme to sort by, of up to `depth` levels, from links that are no guess.

    One term gives its narrower terms, and a `field` its most typical top terms. Several terms are each a
    category, and with neither each field is one. Synonyms and the terms further down are a category's words.
    """
    if field is not None:
        entries = (thesaurus.entry(term.label) for term in field_terms(thesaurus, field))
        tops = (x.term.label for x in entries if all(link.stated != "broader" for link in x.links))
        scheme = branch_categories(thesaurus, [*terms, *islice(tops, FIELD_TERMS)], depth)
    elif len(terms) == 1:
        scheme = branch_categories(thesaurus, narrower(thesaurus.entry(terms[0])), depth)
    else:
        scheme = branch_categories(thesaurus, terms, depth) if terms else field_categories(thesaurus)
    if len(leaves(scheme)) < 2:
        names = [*terms, *filter(None, [field])]
        raise EstanteError("editing.small-branch" if names else "editing.no-fields", names=names)
    return scheme


def _record(collection: Collection, editor: ThesaurusEditor, workbook: str = "") -> Revision | None:
    if not editor.edits:
        return None
    id_ = EditLog(collection.database).record(editor.edits, workbook)
    return next(each for each in thesaurus_history(collection) if each.id == id_)


@contextmanager
def _curation(collection: Collection, method: str | None) -> Iterator[Curation]:
    """Over the thesaurus as last built, since edits do not depend on its being up to date."""
    check_method(method := method or keeping.usual_method(collection))
    if (file := keeping.stored_file(collection, method)) is None:
        thesaurus_product(collection, method).build()
        if (file := keeping.stored_file(collection, method)) is None:
            raise EstanteError("thesaurus.removed-meanwhile")
    with closing(file):
        yield Curation.of(file, collection)
