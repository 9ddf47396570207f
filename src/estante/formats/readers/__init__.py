"""One reader for each kind of file that holds documents, imported only when such a file turns up."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.tables import JSON, SPREADSHEETS

#: As the id column, this names each row by its file and position.
NO_ID = "none"


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read, and what the user said about it."""

    path: Path
    #: The path relative to the folder that the user named: the id of a file that is one document.
    name: str
    text_column: str | None = None
    id_column: str | None = None
    #: Whether it was found in a folder, and so may hold something other than documents.
    in_folder: bool = False


class Found(NamedTuple):
    """A document and, in a file that holds many, its place."""

    document: Document
    line: int | None = None
    sheet: str = ""


class Reader(Protocol):
    def __call__(self, source: Source) -> Iterator[Found]: ...


class ColumnError(InputError):
    """A readable table in which the text or the id cannot be told without the user's help."""


_EXTENSIONS = {
    "plain:read_plain": (".txt", ".text", ".md", ".markdown"),
    "html:read_html": (".html", ".htm", ".xhtml"),
    "pdf:read_pdf": (".pdf",),
    "docx:read_docx": (".docx",),
    "records:read_records": (".csv", ".tsv", *JSON, *SPREADSHEETS),
    "plain:read_analysed": (".conllu", ".conll-u", ".palavras", ".cg", ".ad", ".visl"),
    "plain:read_markup": (".xml", ".sgml"),
}
READERS = {extension: f"{__name__}.{reader}" for reader, group in _EXTENSIONS.items() for extension in group}


def reader_for(source: Source) -> Reader:
    """The reader of a file's extension. A named file without one, such as a pipe, goes by its content."""
    extension = source.path.suffix.lower()
    if not extension and not source.in_folder:
        return resolve_name(f"{__name__}.plain:read_unnamed")
    if extension not in READERS:
        kind = f"{extension} files" if extension else "files without an extension"
        advice = "" if source.in_folder else f" Save it as one of: {', '.join(READERS)}."
        raise InputError(source.path, f"Estante does not read {kind}.{advice}")
    return resolve_name(READERS[extension])
