"""A collection's documents and people's work on them, in open formats."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from estante.api.export_parts import PARTS
from estante.api.filters import Filters, allowed_keys
from estante.collection import Collection, exports
from estante.collection.exports import (
    ANALYSES,
    CORRECTIONS,
    DOCUMENTS,
    MANIFEST,
    write_manifest,
)
from estante.errors import EstanteError, UnknownNameError
from estante.formats.output import check_outside
from estante.formats.table_writers import write_table
from estante.formats.text import StrPath
from estante.thesaurus.judging.files import write_study
from estante.thesaurus.judging.store import Judgements


def export_collection(collection: Collection, folder: StrPath) -> list[Path]:
    """Write everything that cannot be derived, and the labels, to a folder that `add_documents` takes back.

    The folder is new, empty or an earlier export of this collection, which is replaced whole or not at all.
    Returns the files written.
    """
    folder = Path(folder)
    check_outside(folder)
    if exports.is_export(folder):
        exports.Export(folder).check_replaceable(collection, PARTS)
    elif folder.is_file() or any(folder.glob("[!.]*")):
        raise EstanteError("collection.export-folder-in-use", path=folder)
    judgements = Judgements(collection.database)
    files = {
        DOCUMENTS: (exports.write_documents, True),
        ANALYSES: (exports.write_analyses, exports.has_analyses(collection)),
        "labels.csv": (_labels, collection.labels.sorting),
        CORRECTIONS: (_corrections, collection.labels.last_corrected()),
        "judgements.csv": (_judgements, judgements.people()),
    }
    with exports.replacing_export(collection, folder, files) as partial, _at_one_moment(collection):
        written = [name for name, (_, present) in files.items() if present]
        for name in written:
            files[name][0](collection, partial / name)
        work = {key: value for part in PARTS for key, value in part.dump(collection).items()}
        write_manifest(collection, partial, written, **work)
    return [folder / name for name in (*written, MANIFEST)]


@contextmanager
def _at_one_moment(collection: Collection) -> Iterator[None]:
    """A snapshot in which nothing is left to build: to write in one would clash with others' answers."""
    from estante.text.duplicate_groups import StoredDuplicates

    copies = StoredDuplicates(collection)  # the labels name them
    while True:
        if collection.labels.sorting:
            copies.build()
        with collection.database.snapshot():
            if not collection.labels.sorting or copies.status().fresh:
                yield
                return


def export_table(
    collection: Collection, path: StrPath | None, what: str = "documents", *, within: Filters | None = None
) -> None:
    """Write the ``documents``, ``labels``, ``corrections`` or ``judgements`` as one table.

    The extension names the format. With None, documents are printed as JSON Lines and the rest as CSV.
    `within` keeps the rows of some documents.
    """
    if what not in TABLES:
        raise UnknownNameError("unknown.table", what, TABLES)
    check_outside(path)
    if not within:
        TABLES[what](collection, "-" if path is None else path)
    elif what == "judgements":
        raise EstanteError("tabulation.filtered-judgements")
    else:
        TABLES[what](collection, "-" if path is None else path, allowed_keys(collection, within))


def _labels(collection: Collection, path: StrPath, keys: set[int] | None = None) -> None:
    from estante.categorize.sheet import write_labels

    if (summary := collection.labels.sorting) is None and not collection.labels.corrections():
        raise EstanteError("collection.no-labels", path=collection.path)
    write_labels(collection, path, bool(summary and summary.get("multi_label")), keys=keys)


def _corrections(collection: Collection, path: StrPath, keys: set[int] | None = None) -> None:
    rows = collection.labels.corrections()
    if keys is not None:
        chosen = set(collection.documents.ids_of(keys).values())
        rows = {id_: category for id_, category in rows.items() if id_ in chosen}
    write_table(path, ["id", "category"], rows.items())


def _judgements(collection: Collection, path: StrPath) -> None:
    write_study(path, Judgements(collection.database).everything())


TABLES: dict[str, Callable[..., None]] = {
    "documents": exports.write_documents,
    "labels": _labels,
    "corrections": _corrections,
    "judgements": _judgements,
}
