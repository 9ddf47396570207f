"""One reader for each kind of file that holds documents, imported only when such a file turns up."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.formats.document import Document, Origin
from estante.formats.grid import listed
from estante.formats.tables import JSON, SPREADSHEETS
from estante.formats.text import STDIN, storable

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
    #: How its user names a column: by a command's option, or by a function's argument.
    option: str = "--{}-column"
    #: False for a program's rows, none of which is a sheet's total or credit.
    on_disk: bool = True
    #: The text and id columns chosen for some sheets, by name; None leaves a sheet out.
    sheets: Mapping[str, tuple[str | None, str | None] | None] = field(default_factory=dict)

    def for_sheet(self, sheet: str) -> "Source | None":
        """With the columns chosen for one sheet; None if it is not to be read."""
        columns = self.sheets.get(sheet, (self.text_column, self.id_column))
        return None if columns is None else replace(self, text_column=columns[0], id_column=columns[1])

    def origin(self) -> Origin:
        """That of a document which is the whole file."""
        if not self.on_disk:
            return Origin(str(self.path))
        return Origin(self.name, "" if str(self.path) == STDIN else storable(os.path.abspath(self.path)))  # noqa: PTH100


class LocatedDocument(NamedTuple):
    """A document and, in a file that holds many, its place."""

    document: Document
    line: int | None = None
    sheet: str = ""


class ColumnError(InputError):
    """A readable table in which the text or the id (its `role`) cannot be told without the user's help."""

    def __init__(self, source: str, code: str, /, line: int | None = None, **values: Any) -> None:
        self.role: str = values.pop("role", "id")
        self.columns: Sequence[str] = [name for name in values.pop("columns", ()) if name]
        super().__init__(source, code, line, columns=listed(self.columns), **values)


_EXTENSIONS = {
    "plain:read_plain": (".txt", ".text", ".md", ".markdown"),
    "html:read_html": (".html", ".htm", ".xhtml"),
    "pdf:read_pdf": (".pdf",),
    "image:read_image": (".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".jp2"),
    "docx:read_docx": (".docx",),
    "records:read_records": (".csv", ".tsv", *JSON, *SPREADSHEETS),
    "plain:read_analysed": (".conllu", ".conll-u", ".palavras", ".cg", ".ad", ".visl", ".xml", ".sgml"),
}
READERS = {extension: f"{__name__}.{reader}" for reader, group in _EXTENSIONS.items() for extension in group}


def reader_for(source: Source) -> Callable[[Source], Iterator[LocatedDocument]]:
    """The reader of a file's extension. A named file without one, such as a pipe, goes by its content."""
    extension = source.path.suffix.lower()
    if not extension and not source.in_folder:
        return resolve_name(f"{__name__}.plain:read_plain")
    if extension not in READERS:
        code = "formats.unread-kind" if extension else "formats.no-extension"
        code = code if source.in_folder else "formats.unread-named-kind"
        raise InputError(source.path, code, extension=extension, known=list(READERS))
    return resolve_name(READERS[extension])


def read_source(source: Source) -> Iterator[LocatedDocument]:
    """A file's documents, each with its origin."""
    whole = None
    for found in reader_for(source)(source):
        document, line, sheet = found
        if document.origin is not None:
            yield found
            continue
        whole = whole or source.origin()
        origin = whole._replace(row=line, id_given=not document.id.startswith(f"{source.name}#"))
        yield LocatedDocument(replace(document, origin=origin), line, sheet)
