"""Outlook's MSG files, which keep each property of a message in a stream of a compound file (MS-OXMSG)."""

import codecs
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from email.utils import parsedate_to_datetime

from compressed_rtf import decompress
from olefile import OleFileIO

from estante.formats import limits
from estante.formats.office import opening
from estante.formats.readers import InnerFile, LocatedDocument, Source
from estante.formats.readers.charsets import declared_charset, decoded
from estante.formats.readers.html import html_text
from estante.formats.readers.mail import ORNAMENT_BYTES, Mail, parse_mail
from estante.formats.readers.office_text import text_of
from estante.messages import Message

# The properties' numbers (MS-OXPROPS).
_SUBJECT, _HEADERS, _TO, _SENDER_NAME, _SENDER_SMTP, _SENDER = 0x37, 0x7D, 0xE04, 0xC1A, 0x5D01, 0xC1F
_BODY, _RTF, _HTML, _SUBMITTED, _DELIVERED = 0x1000, 0x1009, 0x1013, 0x39, 0xE06
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_DATA, _MEDIA_TYPE, _CONTENT_ID = 0x3701, 0x370E, 0x3712
_LONG_NAME, _SHORT_NAME, _SHOWN_NAME = 0x3707, 0x3704, 0x3001
_FIXED = "__properties_version1.0"
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


def read_msg(source: Source) -> Iterator[LocatedDocument | InnerFile]:
    """One message, with what is attached to it."""
    with opening(source.path, "message"), OleFileIO(str(source.path)) as file:
        mail = _message(_Storage(file, "", 32), source, 0)
    return mail.contents(source.name)


class _Storage:
    """The properties of a message or an attachment. Those of fixed size follow `header` bytes."""

    def __init__(self, file: OleFileIO, path: str, header: int, charset: str | None = None) -> None:
        self.file, self.path = file, path
        fixed = file.openstream(path + _FIXED).read()[header:]
        rows = struct.iter_unpack("<2xH4xQ", fixed[: len(fixed) // 16 * 16])
        self.numbers: dict[int, int] = dict(rows)
        self.charset = self.code_page(_CODE_PAGE) or charset or self.code_page(_INTERNET_CODE_PAGE)

    def code_page(self, key: int) -> str | None:
        number = self.numbers.get(key, 0) & 0xFFFFFFFF
        with suppress(LookupError):
            return codecs.lookup(
                f"iso8859-{number - 28590}" if 28590 < number < 28606 else f"cp{number}"
            ).name
        return None

    def stream(self, key: int, kind: str = "0102") -> bytes:
        name = f"{self.path}__substg1.0_{key:04X}{kind}"
        return bytes(self.file.openstream(name).read()) if self.file.exists(name) else b""

    def text(self, *keys: int) -> str:
        """The first of these that the storage has, in Unicode or in its code page."""
        for key in keys:
            wide = self.stream(key, "001F").decode("utf-16-le", "replace")
            if text := (wide or decoded(self.stream(key, "001E"), self.charset)).strip("\0").strip():
                return text
        return ""


def _message(storage: _Storage, source: Source, depth: int) -> Mail:
    name, address = storage.text(_SENDER_NAME), storage.text(_SENDER_SMTP, _SENDER)
    sender = f"{name} <{address}>" if "@" in address and name not in ("", address) else name or address
    mail = Mail(sender, storage.text(_TO), _date(storage), storage.text(_SUBJECT), _body(storage, source))
    parents = storage.path.split("/")[:-1]
    entries = (entry for entry in storage.file.listdir(streams=False, storages=True) if entry[:-1] == parents)
    for *_, entry in sorted(entries):
        if not entry.startswith("__attach"):
            continue
        attachment = _Storage(storage.file, f"{storage.path}{entry}/", 8, storage.charset)
        name = (
            attachment.text(_LONG_NAME, _SHORT_NAME, _SHOWN_NAME) or f"attachment-{len(mail.attachments) + 1}"
        )
        content, inner = attachment.stream(_DATA), f"{attachment.path}__substg1.0_{_DATA:04X}000D/"
        if storage.file.exists(inner + _FIXED) and depth < limits.CONTAINER_LEVELS:
            embedded = _Storage(storage.file, inner, 24, storage.charset)
            mail.attachments.append((name, _message(embedded, source, depth + 1)))
        elif attachment.text(_MEDIA_TYPE) == "multipart/signed":  # the whole message, as it was signed
            signed = parse_mail(content, source.path)
            mail.body = mail.body or signed.body
            mail.attachments += signed.attachments
        elif not content:
            mail.attachments.append((name, Message("reading.attachment-absent")))
        elif not (attachment.text(_CONTENT_ID) and _is_picture(name) and len(content) < ORNAMENT_BYTES):
            mail.attachments.append((name, content))
    return mail


def _is_picture(name: str) -> bool:
    return name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".bmp"))


def _date(storage: _Storage) -> datetime | None:
    """In the sender's time zone, as other mail has it, if the message came through the Internet."""
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(HeaderParser().parsestr(storage.text(_HEADERS))["date"])
    with suppress(OverflowError):
        if ticks := storage.numbers.get(_SUBMITTED) or storage.numbers.get(_DELIVERED):
            return _EPOCH + timedelta(seconds=ticks // 10**7)
    return None


def _body(storage: _Storage, source: Source) -> str:
    if plain := storage.text(_BODY):
        return plain
    content = storage.stream(_HTML)
    charset = storage.code_page(_INTERNET_CODE_PAGE) or declared_charset(content)
    if markup := decoded(content, charset) or storage.text(_HTML):
        return html_text(markup, source.path)
    return text_of(decompress(rtf), "rtf") if (rtf := storage.stream(_RTF)) else ""
