"""ZIP archives, which are read as folders are."""

import re
import zipfile
from collections.abc import Iterator, Sequence

from estante.errors import InputError
from estante.formats.readers import InnerFile, Source
from estante.formats.readers.containers import check_room, is_litter
from estante.formats.text import unreadable
from estante.messages import Message

_ENCRYPTED, _UTF_8 = 0x1, 0x800
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_LINK = 0o12
#: Windows writes names in the MS-DOS code page of its country, and some programs in its own.
_CODE_PAGES = ("cp850", "cp1252", "cp860", "cp437")
#: The commoner accented letters of western Europe. The wrong code page makes rarer ones, and signs.
_LATIN_LETTERS = re.compile("[àáâãçéêíóôõúüºª]", re.IGNORECASE)


def read_zip(source: Source) -> Iterator[InnerFile]:
    """Its files in order of name. One that holds too much, or a path outside itself, gives none."""
    try:
        archive = zipfile.ZipFile(source.path)
    except (PermissionError, FileNotFoundError) as error:
        raise unreadable(source.path, error) from error
    except Exception as error:
        raise InputError(source.path, "formats.damaged", kind=Message("formats.kind.archive")) from error
    with archive:
        members = archive.infolist()
        check_room(source, len(members), sum(member.file_size for member in members))
        names = [name.replace("\\", "/") for name in _names(members)]
        if outside := next(filter(_OUTSIDE.search, names), None):
            raise InputError(source.path, "reading.path-outside", path=outside)
        for name, member in sorted(zip(names, members, strict=True), key=lambda pair: pair[0].split("/")):
            if name.endswith("/") or any(map(is_litter, name.split("/"))):
                continue
            if member.flag_bits & _ENCRYPTED:
                yield InnerFile(name, Message("formats.encrypted"))
            elif member.external_attr >> 28 == _LINK:
                yield InnerFile(name, Message("formats.special-file"))
            else:
                try:
                    stream = archive.open(member)
                except Exception as error:
                    yield InnerFile(name, Message("reading.not-unpacked", cause=type(error).__name__))
                    continue
                with stream:
                    yield InnerFile(name, stream)


def _names(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Unmarked names are UTF-8 if they can be, or else in the code page that makes most letters of them."""
    raw = {each: each.orig_filename.encode("cp437") for each in members if not each.flag_bits & _UTF_8}
    joined = b"/".join(raw.values())
    try:
        joined.decode(encoding := "utf-8")
    except UnicodeDecodeError:
        encoding = max(
            _CODE_PAGES, key=lambda page: len(_LATIN_LETTERS.findall(joined.decode(page, "replace")))
        )
    return [raw[each].decode(encoding, "replace") if each in raw else each.filename for each in members]
