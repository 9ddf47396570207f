"""Ids that say which file a document came from, for sources whose own ids would meet."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from estante.formats.document import Origin
from estante.formats.readers import LocatedDocument, Source
from estante.formats.text import StrPath, storable

#: As a prefix, it gives each document that of its own file.
AUTO = "auto"


def folder_prefix(folder: StrPath) -> str:
    """A folder's path from the current one, as ``2024/atas/``; of a folder elsewhere, its last two names."""
    path, here = Path(os.path.abspath(folder)), Path.cwd()  # noqa: PTH100 (a link keeps its own name)
    names = path.relative_to(here).parts if path.is_relative_to(here) else path.parts[1:][-2:]
    return unicodedata.normalize("NFC", storable("".join(f"{name}/" for name in names)))


def named_by_file(source: Source, located: Iterable[LocatedDocument]) -> Iterator[LocatedDocument]:
    """A file's documents under its path. An id that does not name the file gets that and its sheet."""
    folder = folder_prefix(source.path.parents[source.name.count("/")])
    for document, line, sheet in located:
        origin = document.origin or Origin(source.name)
        within = [] if document.id.startswith(origin.file) else [origin.file.rsplit(".", 1)[0], origin.sheet]
        id_ = folder + "/".join(filter(None, [*within, document.id]))
        yield LocatedDocument(replace(document, id=id_), line, sheet)
