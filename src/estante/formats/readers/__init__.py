"""One reader for each kind of file that holds documents, imported only when such a file turns up."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any, NamedTuple

from estante.errors import InputError
from estante.formats.document import Document, Origin
from estante.formats.grid import listed
from estante.formats.kinds import kind_of, signature
from estante.formats.tables import JSON, PARQUET, SPREADSHEETS
from estante.formats.text import STDIN, source_name, storable
from estante.messages import Message

#: As the id column, this names each row by its file and position.
NO_ID = "none"


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read, and what the user said about it."""

    path: Path
    #: The path relative to the folder that the user named: the id of a file that is one document.
    name: str
    text_column: str | Sequence[str] | None = None
    id_column: str | None = None
    #: Whether it was found in a folder, and so may hold something other than documents.
    in_folder: bool = False
    #: How its user names a column: by a command's option, or by a function's argument.
    option: str = "--{}-column"
    #: False for a program's rows, none of which is a sheet's total or credit.
    on_disk: bool = True
    #: The text and id columns chosen for some sheets, by name; None leaves a sheet out.
    sheets: Mapping[str, tuple[str | Sequence[str] | None, str | None] | None] = field(default_factory=dict)
    #: That of a text file, if the user named one.
    encoding: str | None = None
    #: What messages call it, if it is a copy that its owner knows by another name.
    shown: str = ""
    #: For an inner file: how many hold it, the bytes that it may unpack to, and the metadata they pass on.
    depth: int = 0
    room: int | None = None
    inherited: Mapping[str, Any] = field(default_factory=dict)

    @property
    def called(self) -> str:
        return self.shown or source_name(self.path)

    def for_sheet(self, sheet: str) -> "Source | None":
        """With the columns chosen for one sheet; None if it is not to be read."""
        columns = self.sheets.get(sheet, (self.text_column, self.id_column))
        return None if columns is None else replace(self, text_column=columns[0], id_column=columns[1])

    def origin(self) -> Origin:
        """That of a document which is the whole file."""
        if not self.on_disk:
            return Origin(str(self.path))
        if self.depth or str(self.path) == STDIN:
            return Origin(self.name)
        return Origin(self.name, storable(os.path.abspath(self.path)))  # noqa: PTH100


class LocatedDocument(NamedTuple):
    """A document and, in a file that holds many, its place."""

    document: Document
    line: int | None = None
    sheet: str = ""


class InnerFile(NamedTuple):
    """A file inside the one being read."""

    name: str
    #: An attachment's bytes; an archive's stream, whose size was checked; or why it cannot be had.
    content: bytes | IO[bytes] | Message
    #: The id of the document that it is attached to, if that is not the whole file.
    parent: str = ""
    metadata: Mapping[str, Any] = {}


class ColumnError(InputError):
    """A readable table in which the text or the id (its `role`) cannot be told without the user's help."""

    def __init__(self, source: str, code: str, /, line: int | None = None, **values: Any) -> None:
        self.role: str = values.pop("role", "id")
        self.columns: Sequence[str] = [name for name in values.pop("columns", ()) if name]
        super().__init__(source, code, line, columns=listed(self.columns), **values)


_SLIDES = (".pptx", ".ppsx", ".ppt", ".pps", ".odp")
_EXTENSIONS = {
    "plain:read_plain": (".txt", ".text", ".md", ".markdown"),
    "html:read_html": (".html", ".htm", ".xhtml"),
    "pdf:read_pdf": (".pdf",),
    "image:read_image": (".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".jp2"),
    "docx:read_docx": (".docx", ".docm", ".dotx"),
    "office_text:read_office_text": (".doc", ".rtf", ".odt", ".epub", *_SLIDES),
    "mail:read_eml": (".eml", ".mht", ".mhtml"),
    "mail:read_mbox": (".mbox", ".mbx"),
    "outlook:read_msg": (".msg",),
    "archive:read_zip": (".zip",),
    "records:read_records": (".csv", ".tsv", *JSON, *SPREADSHEETS, PARQUET),
    "plain:read_analysed": (".conllu", ".conll-u", ".palavras", ".cg", ".ad", ".visl", ".xml", ".sgml"),
}
READERS = {extension: f"{__name__}.{reader}" for reader, group in _EXTENSIONS.items() for extension in group}
#: Files that are text, which Python reads as a stream, however large.
_STREAMED = {*_EXTENSIONS["plain:read_plain"], *_EXTENSIONS["plain:read_analysed"], ".csv", ".tsv", *JSON}
#: Extensions that are also put on web pages, mail and plain text, which Word opens all the same.
_LOOSE = (".doc", ".rtf")


def needs_watching(source: Source) -> bool:
    """Whether reading it may take far more than its size, or run a native library."""
    extension = source.path.suffix.lower()
    packed = extension in READERS and extension not in _STREAMED
    return packed or signature(source.path, _may_be_markup(extension)) is not None


def _may_be_markup(extension: str) -> bool:
    return extension in ("", ".docx", ".odt", ".pdf", ".msg", *_LOOSE)


def reader_for(
    source: Source, is_text: bool = False
) -> Callable[[Source], Iterator[LocatedDocument | InnerFile]]:
    """The reader of what a file is; where its content does not show that, of its extension."""
    extension = source.path.suffix.lower()
    kind = None if is_text else kind_of(source.path, _may_be_markup(extension))
    if kind and kind != ".zip":  # many a program's own files are ZIP archives
        extension = kind
    elif (extension in _LOOSE and not signature(source.path, False)) or not (extension or source.in_folder):
        extension = ".txt"
    if extension not in READERS:
        code = "formats.unread-kind" if extension else "formats.no-extension"
        code = code if source.in_folder else "formats.unread-named-kind"
        raise InputError(source.path, code, extension=extension, known=list(READERS))
    return resolve_name(READERS[extension])


def read_source(source: Source, is_text: bool = False) -> Iterator[LocatedDocument | InnerFile]:
    """A file's documents, each with its origin, and its inner files. `formats.reading` runs this safely.

    `is_text` spares a second look at a file that `needs_watching` has cleared.
    """
    whole = None
    for found in reader_for(source, is_text)(source):
        if isinstance(found, InnerFile) or (found.document.origin is not None and not source.inherited):
            yield found
            continue
        document, line, sheet = found
        whole = whole or source.origin()
        given = not document.id.startswith(f"{source.name}#")
        origin = document.origin or whole._replace(row=line, id_given=given)
        metadata = {**source.inherited, **document.metadata}
        yield LocatedDocument(replace(document, metadata=metadata, origin=origin), line, sheet)
