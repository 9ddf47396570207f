"""Every kind of people's work that travels in an export's manifest."""

import json
from collections.abc import Mapping

from estante.collection import Collection, answers_export, audits_export, exports
from estante.collection.exports import (
    ExportPart,
    Manifest,
)
from estante.collection.set_aside import SetAside
from estante.collection.sheets import Sheets
from estante.entities.names import edits as name_edits
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.judging.store import Judgements


def _restore_set_aside(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    if waiting := manifest.get("set_aside"):
        here = answers_export.category_ids(collection, manifest)
        for row in (each["row"] for each in waiting if "categories" in each["row"]):
            row["categories"] = json.dumps([here[id_] for id_ in json.loads(row["categories"])])
        SetAside(collection.database).restore(waiting)


def _lacking_set_aside(collection: Collection, manifest: Manifest) -> int:
    return len(SetAside(collection.database).lacking(manifest.get("set_aside", [])))


def _dump_sheets(collection: Collection) -> Manifest:
    renamed = exports.column_names(collection.documents.metadata_keys())
    return {"sheets": Sheets(collection.database).dump(renamed)}


def _restore_sheets(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    Sheets(collection.database).restore(manifest.get("sheets", ()), ids)


def _restore_edits(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    EditLog(collection.database).restore(manifest.get("thesaurus_edits", ()))


def _lacking_edits(collection: Collection, manifest: Manifest) -> int:
    return EditLog(collection.database).lacking(manifest.get("thesaurus_edits", ()))


PARTS = [
    answers_export.PART,
    audits_export.PART,
    name_edits.PART,
    # Where the documents stood in their owner's tables.
    ExportPart(_dump_sheets, _restore_sheets),
    # Answers about texts that have left.
    ExportPart(
        lambda collection: {"set_aside": SetAside(collection.database).rows()},
        _restore_set_aside,
        _lacking_set_aside,
    ),
    # The edits of the thesaurus.
    ExportPart(
        lambda collection: {"thesaurus_edits": EditLog(collection.database).rows()},
        _restore_edits,
        _lacking_edits,
    ),
    # The judges' verdicts and comments, and the reviews.
    ExportPart(
        lambda collection: Judgements(collection.database).rows(),
        lambda collection, manifest, ids: Judgements(collection.database).restore(manifest),
        lambda collection, manifest: Judgements(collection.database).lacking(manifest),
    ),
]
