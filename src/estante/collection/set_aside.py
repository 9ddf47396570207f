"""People's answers about texts that have left the collection. They wait, and return with their text.

A table holds answers about documents if its column `id` is declared ``REFERENCES documents (id)``.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from estante.collection.database import Database

#: Its rows leave and return with their documents as answers do, but are nobody's work.
_FRAME = "audit_frame"


class SetAside:
    """Whatever writes here does so in its caller's transaction. `ids` is a query that selects them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def count_on(self, ids: str, parameters: Sequence[Any] = ()) -> int:
        """The answers that these documents have; one that was changed counts once."""
        # Answers are few and documents many, so each answer is looked up, and the ids are never listed.
        value, among = self._database.value, f"EXISTS (SELECT 1 FROM ({ids}) AS d WHERE d.id = answer.id)"
        return sum(
            value(f"SELECT count(DISTINCT id) FROM {home} AS answer WHERE {among}", parameters)
            for home in self._homes().keys() - {_FRAME}
        )

    def take(self, ids: str, parameters: Sequence[Any] = ()) -> int:
        """Set these documents' answers aside, while their texts are still here, and count them."""
        count = self.count_on(ids, parameters)
        for home, columns in self._homes().items():
            row = ", ".join(f"'{name}', {home}.\"{name}\"" for name in columns)
            self._database.query(
                f"INSERT INTO set_aside SELECT NULL, id, digest, '{home}', json_object({row}) "
                f"FROM {home} JOIN documents USING (id) WHERE id IN ({ids})",
                parameters,
            )
            self._database.query(f"DELETE FROM {home} WHERE id IN ({ids})", parameters)
        return count

    def bring_back(self, arrived: str) -> int:
        """Give the documents that have `arrived` the answers that wait for their texts, and count them.

        Answers go to the id that they had or else, if the text is not blank, to another that has none.
        """
        query, homes, count = self._database.query, self._homes(), 0
        if not self._database.value("SELECT 1 FROM set_aside LIMIT 1"):
            return 0
        waiting: dict[bytes, dict[str, list[Any]]] = {}
        for digest, id_, *answer in query(
            "SELECT digest, id, number, home, row FROM set_aside ORDER BY number"
        ):
            waiting.setdefault(digest, {}).setdefault(id_, []).append(answer)
        sql = f"SELECT id, digest, characters FROM documents WHERE id IN ({arrived}) ORDER BY position"
        found = [row for row in self._database.stream(sql) if row[1] in waiting]
        for id_, digest, characters in sorted(found, key=lambda row: row[0] not in waiting[row[1]]):
            if id_ not in (owners := waiting[digest]) and (
                not characters or self.count_on("SELECT ?1 AS id", [id_])
            ):
                continue
            answers = owners.pop(id_ if id_ in owners else next(iter(owners), ""), [])
            for number, home, stored in answers:
                row = {name: value for name, value in json.loads(stored).items() if name in homes[home]}
                names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
                sql = f"INSERT OR IGNORE INTO {home} ({names}) VALUES ({marks}) RETURNING 1"
                if query(sql, list({**row, "id": id_}.values())):
                    query("DELETE FROM set_aside WHERE number = ?", [number])
            count += len({home for _, home, _ in answers} - {_FRAME})
        return count

    def rows(self) -> list[dict[str, Any]]:
        """The waiting answers as JSON values, oldest first, without the numbers that they had here."""
        sql = "SELECT id, hex(digest), home, json_remove(row, '$.number') FROM set_aside ORDER BY number"
        return [
            {"id": id_, "digest": digest, "home": home, "row": json.loads(row)}
            for id_, digest, home, row in self._database.query(sql)
            if home != _FRAME
        ]

    def lacking(self, rows: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        """Those of an export's `rows` about texts that have no answer here, waiting or not."""
        homes = self._homes().keys() - {_FRAME}
        answered = [f"SELECT hex(digest) FROM {home} JOIN documents USING (id)" for home in homes]
        sql = " UNION ".join(["SELECT hex(digest) FROM set_aside", *answered])
        known = {digest for (digest,) in self._database.query(sql)}
        return [row for row in rows if row["digest"] not in known and row["home"] in homes]

    def restore(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Bring in the `lacking` ones."""
        for row in self.lacking(rows):
            values = [row["id"], bytes.fromhex(row["digest"]), row["home"], json.dumps(row["row"])]
            self._database.query("INSERT INTO set_aside VALUES (NULL, ?, ?, ?, ?)", values)

    def erase(self, ids: str, parameters: Sequence[Any] = ()) -> None:
        """Delete every answer about these ids, present or set aside."""
        for table in (*self._homes(), "set_aside"):
            self._database.query(f"DELETE FROM {table} WHERE id IN ({ids})", parameters)

    def _homes(self) -> dict[str, list[str]]:
        """Each table of answers, with its columns. A waiting answer's `home` is the one that it came from."""
        rows = self._database.query(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_foreign_key_list(t.name) k, "
            "pragma_table_info(t.name) c WHERE t.type = 'table' AND k.\"table\" = 'documents'"
        )
        return {home: [column for table, column in rows if table == home] for home, _ in rows}
