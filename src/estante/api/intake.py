"""Files that were handed over one by one: which can go in, and the prefixes that keep their ids apart."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from estante.collection import Collection
from estante.collection.documents import SHARD_DOCUMENTS
from estante.collection.identity import Clash
from estante.errors import InputError
from estante.formats.document import Skipped
from estante.formats.limits import FILE_BYTES, MIB
from estante.formats.readers import READERS
from estante.formats.readers.containers import is_litter
from estante.formats.tables import is_unicode_text
from estante.formats.text import storable
from estante.messages import Message

_PREFIXES, _KEPT_PREFIXES = "upload_prefixes", 1000


@dataclass(frozen=True, slots=True)
class UploadedFile:
    """A file's name and size as they were announced, and where its bytes go."""

    name: str
    size: int
    path: Path

    @property
    def is_table(self) -> bool:
        by_name = READERS.get(self.path.suffix, "").endswith(":read_records")
        return by_name or (self.path.suffix == ".txt" and is_unicode_text(self.path))

    def check_arrived(self) -> None:
        if not self.path.is_file() or self.path.stat().st_size != self.size:
            raise InputError(self.name, "web.start.not-arrived")


def screen_file(name: str, size: int) -> str | Skipped | None:
    """The id of a file worth sending, or why it is not. A folder's litter is passed over: None."""
    path = PurePosixPath(name := unicodedata.normalize("NFC", storable(name)))
    if any(map(is_litter, path.parts[1:])):
        return None
    if path.suffix and path.suffix.lower() not in READERS:  # without one, the content tells
        return Skipped(name, Message("formats.unread-kind", extension=path.suffix))
    if size > FILE_BYTES:
        return Skipped(name, Message("formats.too-large", limit=FILE_BYTES // MIB))
    return name


def count_labelled(collection: Collection) -> int:
    """How many of the last addition's documents have a category."""
    ids, count = iter(collection.additions.ids()), 0
    while batch := list(islice(ids, SHARD_DOCUMENTS)):
        count += sum(label.category is not None for label in collection.labels.of(batch).values())
    return count


def earlier_prefix(collection: Collection, clash: Clash) -> str | None:
    """A prefix from `note_prefixes` under which a clashing text was kept: its file is being sent again."""
    for prefix in reversed(collection.database.setting(_PREFIXES, [])):
        if (id_ := prefix + clash.id) in collection.documents:
            text = " ".join(collection.documents[id_].text.split())
            if clash.new and clash.new.strip("…") in text:
                return str(prefix)
    return None


def note_prefixes(collection: Collection, prefixes: Iterable[str]) -> None:
    known = dict.fromkeys([*collection.database.setting(_PREFIXES, []), *prefixes])
    collection.database.set(_PREFIXES, list(known)[-_KEPT_PREFIXES:])


def file_prefix(name: str) -> str:
    """What tells one table's ids from another's: ``2024/fev/`` for ``2024/fev.csv``."""
    return f"{name.rpartition('.')[0]}/"
