"""A collection's documents and people's work on them, in open formats."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from estante.api.filters import Filters, allowed_keys
from estante.collection import Collection, answers_export, audits, exports
from estante.collection.exports import (
    ANALYSES,
    CORRECTIONS,
    DOCUMENTS,
    MANIFEST,
    ExportPart,
    Manifest,
    write_manifest,
)
from estante.collection.set_aside import SetAside
from estante.collection.sheets import Sheets
from estante.entities.names import edits as name_edits
from estante.errors import EstanteError, UnknownNameError
from estante.formats.output import check_outside
from estante.formats.table_writers import write_table
from estante.formats.text import StrPath
from estante.thesaurus.edits.store import EditLog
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
    with exports.replacing_export(collection, folder, files) as partial, collection.database.snapshot():
        written = [name for name, (_, present) in files.items() if present]
        for name in written:
            files[name][0](collection, partial / name)
        work = {key: value for part in PARTS for key, value in part.dump(collection).items()}
        write_manifest(collection, partial, written, **work)
    return [folder / name for name in (*written, MANIFEST)]


def export_table(
    collection: Collection, path: StrPath | None, what: str = "documents", *, within: Filters | None = None
) -> None:
    """Write the ``documents``, ``labels``, ``corrections`` or ``judgements`` as one table.

    The extension names the format. With None, documents are printed as JSON Lines and the rest as CSV.
    `within` keeps the rows of some documents.
    """
    if what not in TABLES:
        raise UnknownNameError("unknown.table", what, TABLES)
    if path is not None and str(path) != "-":
        check_outside(Path(path))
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


def _restore_set_aside(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    if waiting := manifest.get("set_aside"):
        here = answers_export.category_ids(collection, manifest)
        for row in (each["row"] for each in waiting if "categories" in each["row"]):
            row["categories"] = json.dumps([here[id_] for id_ in json.loads(row["categories"])])
        SetAside(collection.database).restore(waiting)


def _lacking_set_aside(collection: Collection, manifest: Manifest) -> int:
    return len(SetAside(collection.database).lacking(manifest.get("set_aside", [])))


def _dump_sheets(collection: Collection) -> Manifest:
    return {
        "sheets": Sheets(collection.database).dump(exports.column_names(collection.documents.metadata_keys()))
    }


PARTS = [
    answers_export.PART,
    audits.PART,
    name_edits.PART,
    # Where the documents stood in their owner's tables.
    ExportPart(
        _dump_sheets,
        lambda collection, manifest, ids: Sheets(collection.database).restore(
            manifest.get("sheets", ()), ids
        ),
    ),
    # Answers about texts that have left.
    ExportPart(
        lambda collection: {"set_aside": SetAside(collection.database).rows()},
        _restore_set_aside,
        _lacking_set_aside,
    ),
    # The edits of the thesaurus.
    ExportPart(
        lambda collection: {"thesaurus_edits": EditLog(collection.database).rows()},
        lambda collection, manifest, ids: EditLog(collection.database).restore(
            manifest.get("thesaurus_edits", ())
        ),
        lambda collection, manifest: EditLog(collection.database).lacking(
            manifest.get("thesaurus_edits", ())
        ),
    ),
    # The judges' verdicts and comments, and the reviews.
    ExportPart(
        lambda collection: Judgements(collection.database).rows(),
        lambda collection, manifest, ids: Judgements(collection.database).restore(manifest),
        lambda collection, manifest: Judgements(collection.database).lacking(manifest),
    ),
]
