"""A collection's groups of copies, as a product: found once, and again when the documents change."""

from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from estante.collection import Collection
from estante.collection.products import BuildStatus, Product
from estante.formats.output import replacing

#: Changes whenever the same documents would be grouped otherwise.
_VERSION, _FILE = 1, "duplicates.npz"


class Members(NamedTuple):
    """A row for each document that has a copy, by group, with each group's first document first."""

    keys: np.ndarray
    groups: np.ndarray
    exact: np.ndarray
    similarities: np.ndarray

    def by_key(self) -> dict[int, int]:
        """Each one's group."""
        return dict(zip(self.keys.tolist(), self.groups.tolist(), strict=True))


class StoredDuplicates(Product):
    def __init__(self, collection: Collection) -> None:
        super().__init__("duplicates", collection.locks)
        self._collection = collection
        self._members = Members(*np.zeros((4, 0), np.int64))

    def status(self) -> BuildStatus:
        """One new document may join or renumber any group, so the backlog is all or nothing."""
        documents = self._collection.documents
        try:
            path = self._collection.derived(_FILE, to_write=False)
            with path.open("rb") as file, np.load(file) as stored:
                version, revision = stored["state"].tolist()
                if (version, revision) == (_VERSION, documents.revision):
                    self._members = Members(*(stored[name] for name in Members._fields))
                    return BuildStatus(True)
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, BadZipFile):
            version = None
        return BuildStatus(version == _VERSION, documents.shards())

    def read(self) -> Members:
        self.build()
        return self._members

    def _update(self, status: BuildStatus) -> None:
        from estante.text.grouping import group_copies

        state = [_VERSION, self._collection.documents.revision]
        self._members = Members(*group_copies(self._collection))
        with replacing(self._collection.derived(_FILE)) as draft, draft.open("wb") as file:
            np.savez(file, state=state, **self._members._asdict())
