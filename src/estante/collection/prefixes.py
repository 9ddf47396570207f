"""Ids that say which file a document came from, for sources whose own ids would meet."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from estante.formats.document import Document, Retraction
from estante.formats.text import StrPath, storable

#: As a prefix, it gives each document that of its own file.
AUTO = "auto"


def folder_prefix(folder: StrPath) -> str:
    """A folder's path from the current one, as ``2024/atas/``; of a folder elsewhere, its last two names."""
    path, here = Path(os.path.abspath(folder)), Path.cwd()  # noqa: PTH100 (a link keeps its own name)
    names = path.relative_to(here).parts if path.is_relative_to(here) else path.parts[1:][-2:]
    return unicodedata.normalize("NFC", storable("".join(f"{name}/" for name in names)))


def read_by_file(
    paths: Iterable[StrPath], read: Callable[[Sequence[StrPath]], Iterator[Document | Retraction]]
) -> Iterator[Document | Retraction]:
    """Each source's documents, with its path before their ids."""
    for path in {os.path.realpath(path): Path(path) for path in paths}.values():
        folder = folder_prefix(path if path.is_dir() else path.parent)
        for found in read([path]):
            yield _named(found, folder) if isinstance(found, Document) else found


def _named(document: Document, folder: str) -> Document:
    """An id that does not name its file gets that, and its sheet: ``fev/7``."""
    file, sheet = (document.origin.file, document.origin.sheet) if document.origin else ("", "")
    if document.id.startswith(file):
        return replace(document, id=folder + document.id)
    return replace(document, id=folder + "/".join(filter(None, [file.rsplit(".", 1)[0], sheet, document.id])))
