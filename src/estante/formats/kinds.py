"""What a file is by its content, whatever its name says. A kind is called by its usual extension."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

#: The extensions of SKOS and OWL files.
RDF_SUFFIXES = (".ttl", ".rdf", ".xml", ".owl", ".nt", ".n3", ".skos", ".jsonld")

_HEAD = 2048
_SIGNATURES = {
    ".pdf": rb"\s*%PDF-\d",
    ".rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    ".zip": rb"PK\x03\x04",
    ".ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\0|MM\0\*",
}
_ANY_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES.values()))
#: Text that is marked up. A text file may quote these, so they only count where the name promises no text.
_MARKUP = {
    ".docx": rb"(?s)(?:\xef\xbb\xbf)?\s*<\?xml.*<w:wordDocument",
    ".html": rb"(?is)(?:\xef\xbb\xbf|\xff\xfe)?(?:\s|<[?!].*?>)*+<(?:html|head|body|meta|table|div|p|h1)\b",
    ".mbox": rb"From \S.*\r?\n[\w-]+: ",
    ".eml": rb"(?i)(?=[\w-]+:)(?:.+\r?\n)*?(?:MIME-Version|Message-ID|Received|Return-Path): ",
}
#: The part or stream by which each kind of package is known.
_PARTS = {"word/": ".docx", "ppt/": ".pptx", "xl/": ".xlsx"}
_MEDIA_TYPES = {b"epub": ".epub", b".text": ".odt", b".presentation": ".odp", b".spreadsheet": ".ods"}
_STREAMS = {"WordDocument": ".doc", "PowerPoint Document": ".ppt", "__properties_version1.0": ".msg"}
_STREAMS |= {"Workbook": ".xls", "Book": ".xls"}


def signature(path: Path, markup: bool) -> str | None:
    """What a regular file's first bytes show. Packages are only ``.zip`` or ``.ole``."""
    head = b""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb", buffering=0) as file:
                head = file.read(_HEAD)
    found = _ANY_SIGNATURE.match(head)
    kind = list(_SIGNATURES)[found.lastindex - 1] if found and found.lastindex else None
    if kind is None and markup:
        head = head.replace(b"\0", b"") if head.startswith(b"\xff\xfe") else head
        kind = next((kind for kind, pattern in _MARKUP.items() if re.match(pattern, head)), None)
    return kind


def kind_of(path: Path, markup: bool) -> str | None:
    """`signature`, with packages told apart; None for one that is damaged or unknown."""
    kind = signature(path, markup)
    try:
        return _zip_kind(path) if kind == ".zip" else _ole_kind(path) if kind == ".ole" else kind
    except Exception:  # the reader of its extension will say that it is damaged
        return None


def _zip_kind(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "mimetype" in names:
            with archive.open("mimetype") as part:
                media_type = part.read(100)
            return next((kind for mark, kind in _MEDIA_TYPES.items() if mark in media_type), ".zip")
    parts = (kind for name in names for start, kind in _PARTS.items() if name.startswith(start))
    return next(parts, ".zip") if "[Content_Types].xml" in names else ".zip"


def _ole_kind(path: Path) -> str | None:
    from olefile import OleFileIO

    with OleFileIO(str(path)) as package:
        return next((kind for stream, kind in _STREAMS.items() if package.exists(stream)), None)
