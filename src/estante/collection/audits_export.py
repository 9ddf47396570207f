"""An audit on its way through an export."""

import json
from collections.abc import Mapping

from estante.collection import Collection
from estante.collection.answers_export import category_ids
from estante.collection.audits import PLAN_SETTING, Audits
from estante.collection.exports import ExportPart, Manifest


def _dump(collection: Collection) -> Manifest:
    audits = Audits(collection)
    if audits.plan is None:
        return {}
    frame = collection.database.query("SELECT id, wave, band, category, priority, drawn FROM audit_frame")
    return {"audit": {**audits.plan, "frame": frame, "answers": audits.answers()}}


def _restore(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    """A collection that has an audit of its own keeps it, and takes only the answers."""
    if not (audit := manifest.get("audit")):
        return
    database, seed = collection.database, int(audit["seed"])
    here = category_ids(collection, manifest) | {0: 0}
    with database.transaction() as connection:
        if Audits(collection).plan is None:
            plan = {
                key: {x: here[y] for x, y in audit.get(key, {}).items()} for key in ("categories", "offered")
            }
            database.set(PLAN_SETTING, {"seed": seed, "waves": int(audit["waves"]), **plan})
            connection.executemany(
                "INSERT OR IGNORE INTO audit_frame SELECT id, ?, ?, ?, ?, ?, ? FROM documents WHERE id = ?",
                (
                    (seed, int(wave), int(band), here[label], float(priority), bool(drawn), ids.get(id_))
                    for id_, wave, band, label, priority, drawn in audit["frame"]
                ),
            )
        connection.executemany(
            "INSERT OR IGNORE INTO audit_answers SELECT NULL, id, ?, ?, ?, ? FROM documents WHERE id = ?",
            (
                (int(seed), json.dumps([here[x] for x in answer]), bool(undecided), time, ids.get(id_))
                for id_, seed, answer, undecided, time in audit["answers"]
            ),
        )


def _lacking(collection: Collection, manifest: Manifest) -> int:
    held = {(id_, seed) for id_, seed, *_ in Audits(collection).answers()}
    return sum((id_, seed) not in held for id_, seed, *_ in manifest.get("audit", {}).get("answers", ()))


PART = ExportPart(_dump, _restore, _lacking)
