"""Removing documents so that no file of the collection keeps a trace of their text.

The deletion is one transaction, which also notes that the erasing is owed. Whoever next opens the
collection finishes it if the process is killed.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from estante.collection.database import Database
from estante.collection.documents import Documents
from estante.collection.labels import Labels
from estante.collection.locks import Locks
from estante.collection.parts import Parts
from estante.errors import BusyError, EstanteError
from estante.progress import log, track

_OWED = "erasing"
_LOCK = "removal"


@dataclass(frozen=True, slots=True)
class Eraser:
    database: Database
    documents: Documents
    labels: Labels
    locks: Locks

    @property
    def owed(self) -> bool:
        """Whether documents were deleted whose text may still be in a file."""
        return bool(self.database.setting(_OWED))

    def remove(self, ids: Iterable[str]) -> int:
        """Delete these documents and erase them. If another command is building, nothing is changed."""
        with self.locks.hold(_LOCK):
            with self._builders_kept_out():
                keys = self.documents.keys_of(ids)
                terms = self._terms_only_in(keys)
                with self.database.transaction():
                    self._withdraw(terms)
                    self.labels.forget(keys)
                    self.documents.delete(list(keys))
                    self.database.set(_OWED, True)
            self._erase()
        return len(keys)

    def resume(self) -> None:
        """Finish an interrupted removal, unless it is still running. The collection is usable either way."""
        with suppress(BusyError), self.locks.hold(_LOCK, wait=False):
            try:
                if self.owed:
                    log.info("Finishing a removal that was interrupted.")
                    self._erase()
            except EstanteError as error:
                log.warning("%s", error)

    @contextmanager
    def _builders_kept_out(self) -> Iterator[None]:
        with ExitStack() as stack:
            for name in sorted({*Parts(self.database).layers(), *self.locks.names()} - {_LOCK}):
                stack.enter_context(self.locks.hold(name))
            yield

    def _erase(self) -> None:
        """The locks are listed afresh: a first build that had already read the text has one by now."""
        try:
            with self._builders_kept_out(), track("Erasing"):
                for product in list(self.database.path.parent.glob("derived/*")):
                    (shutil.rmtree if product.is_dir() else Path.unlink)(product)
                self._purge_layers()
                self.database.rewrite()
        except (EstanteError, OSError) as error:
            raise EstanteError(
                "The documents are removed, but their text is not yet erased from every file; the next "
                f"command on the collection will finish that. {error}"
            ) from error
        self.database.set(_OWED, False)

    def _purge_layers(self) -> None:
        parts = Parts(self.database)
        revisions = {shard.number: shard.revision for shard in self.documents.shards()}
        for layer in parts.layers():
            from estante.collection import parquet

            for shard, part in parts.of_layer(layer).items():
                if part.revision < revisions[shard] and (data := parts.load(part)) is not None:
                    remaining = parquet.purged(parquet.decode(data), self.documents.keys(shard))
                    parts.save(part, parquet.encode(remaining))
            parts.sweep(layer)

    def _terms_only_in(self, keys: Mapping[str, int]) -> set[str]:
        """The terms put before judges that are written in these documents and in no other."""
        sql = "SELECT term_label FROM proposals UNION SELECT related_label FROM proposals"
        labels = {label: _plain(label) for (label,) in self.database.query(sql)}
        terms: set[str] = set()
        for id_ in keys if labels else ():
            text = _plain(self.documents[id_].text)
            terms.update(label for label, plain in labels.items() if plain in text)
        for shard in self.documents.shards():
            if terms:
                others = (each.text for each in self.documents.in_shard(shard.number) if each.id not in keys)
                text = "\n".join(map(_plain, others))
                terms = {label for label in terms if labels[label] not in text}
        return terms

    def _withdraw(self, terms: set[str]) -> None:
        """Take the terms out of the judging study, except where that would discard a verdict."""
        listed, among = [json.dumps(sorted(terms))], "IN (SELECT value FROM json_each(?1))"
        named = f"(term_label {among} OR related_label {among})"
        judged = "(term, related) IN (SELECT term, related FROM judgements)"
        self.database.query(f"DELETE FROM proposals WHERE {named} AND NOT {judged}", listed)
        rows = self.database.query(f"SELECT term_label, related_label FROM proposals WHERE {named}", listed)
        if kept := sorted(terms & {label for row in rows for label in row}):
            log.warning("These terms of the removed text stay, as they have verdicts: %s.", ", ".join(kept))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
