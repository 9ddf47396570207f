"""Telling Estante's own outputs from the documents that they lie among.

Most show it in their first bytes. Those that a command wrote into one of its source folders are also listed
there, each with its digest, so that one of any format is known, and known to have been edited since.
"""

import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from estante.formats.output import text_output

LIST_FILE = ".estante-outputs"

_EXPORT_MANIFEST = "estante.json"
_OPENING_BYTES = 2**14
#: The kinds of which folders hold thousands, and whose content never shows who wrote it.
_UNMARKED = (".txt", ".md", ".pdf", ".docx")
#: Columns that together only Estante's tables have.
_HEADERS = (
    {"category", "confidence", "runner_up", "runner_up_confidence"},
    {"id", "line", "left", "match", "right", "start", "end"},
    {"id", "group", "kind", "similarity", "excerpt"},
    {"rank", "id", "score", "category", "snippet"},
    {"id", "start", "end", "text", "category", "type", "gender", "number"},
    {"name", "category", "mentions", "documents", "variants"},
    {"term", "related", "rank", "score", "relation", "term_label", "related_label"},
    {"term", "related", "thesauri", "ranks"},
)
_OPENINGS = re.compile(
    rb'<!doctype html>\n<html lang="[\w-]+">\n<head>\n[^\n]*\n<meta name="generator" content="Estante">'
    rb'|<\?xml [^>]*>\n<colHAREM versao="estante"'
    rb'|<\?xml [^>]*>\n<(?:thesaurus method="[\w-]+" xml:lang=|index version="[\d.]+">\n)'
    rb'|\{"id": "[^"\n]*", "version": \d+, "links": \[(?:\], "chains"|\{"anaphor")'
    rb"|PK\x03\x04.{26}model\.json.{0,20}\{\"kind\": \"estante ",
    re.DOTALL,
)
#: Tagged documents: some that have no names, up to the end or to one whose names have Estante's keys.
_NAMES = re.compile(
    rb'(?=\{"id": ")(?:\{"id": ".*", "entities": \[\]\}\n)*+'
    rb'(?:\Z|\{"id": ".*", "entities": \[\{"start": \d+, "end": \d+, "text": ".*", "category": )'
)
#: The date that `xlsx_writer` gives a workbook. Saving it in any program changes it.
_UNSAVED = b">2000-01-01T00:00:00Z</dcterms:modified>"


def is_own_table(header: Iterable[str]) -> bool:
    """Whether these are the columns of one of Estante's tables, perhaps among others."""
    names = set(header)
    return any(own <= names for own in _HEADERS)


def own_files(folder: Path) -> Callable[[str], bool]:
    """What says, of the name of a file in `folder`, whether it is an output and no document."""
    digests, exported = _digests(folder), _exported(folder)

    def is_own(name: str) -> bool:
        if name in exported or (name in digests and digests[name] == _digest(folder / name)):
            return True
        opening = b"" if name.lower().endswith(_UNMARKED) else _opening(folder / name)
        return bool(opening and (_is_marked(folder / name, opening) or _NAMES.match(opening)))

    return is_own


def is_replaceable(path: Path) -> bool:
    """Whether a file is an output in which, as far as can be told, nobody has worked since."""
    if (digest := _digests(path.parent).get(path.name)) is not None:
        return digest == _digest(path)
    return _is_marked(path, _opening(path))


def list_as_own(path: Path) -> None:
    """Note in its folder that a file is an output."""
    digests = {
        name: digest for name, digest in _digests(path.parent).items() if (path.parent / name).exists()
    }
    with text_output(path.parent / LIST_FILE) as stream:
        json.dump(digests | {path.name: _digest(path)}, stream, indent=1)


def _digests(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / LIST_FILE).read_bytes()))
    return {}


def _exported(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        manifest = json.loads((folder / _EXPORT_MANIFEST).read_bytes())
        if "format" in manifest and "settings" in manifest:
            return {_EXPORT_MANIFEST, *(manifest["files"] or os.listdir(folder))}  # noqa: PTH208
    return set()


def _digest(path: Path) -> str:
    from hashlib import file_digest

    with suppress(OSError), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
    return ""


def _opening(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_OPENING_BYTES)
    return b""


def _is_marked(path: Path, opening: bytes) -> bool:
    suffix, first_line = path.suffix.lower(), opening.partition(b"\n")[0].decode("utf-8-sig", "replace")
    if suffix in (".csv", ".tsv"):
        return is_own_table(re.split("[,\t]", first_line.rstrip()))
    if suffix == ".jsonl":
        return is_own_table(re.findall(r'(?:^\{|, )"(\w+)": ', first_line.partition('": [{')[0]))
    if suffix == ".xlsx":
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
            properties = workbook.open("docProps/core.xml").read(_OPENING_BYTES)
            return _UNSAVED in properties and b"<dc:creator>Estante<" in properties
    return _OPENINGS.match(opening) is not None
